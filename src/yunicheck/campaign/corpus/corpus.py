"""The corpus during a run: which of its files still add something, and which sequences to add to it.

Nothing but scenarios is stored. What each one reaches is found anew by replaying it, so a corpus holds
nothing that another revision of YuniKorn, or of yunicheck, could make untrue.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from random import Random

from msgspec.structs import replace

from ...results.result import CorpusUse, Finding, Result
from ...run.violation import Signature
from ...scenario.errors import CannotRun
from ...scenario.scenario import Scenario
from ...search.batch import USUAL_LENGTH, BatchResult, CorpusEntry, FileReplay
from ...search.plan import Plan
from ...strategies.choice import at_random
from ...strategies.inference import universe_of
from ...strategies.swarm import Scope
from .folder import Category, CorpusFolder, File

_MOST_DAMAGED_NAMED = 50
# In steps. The fuzzer has the same limit for its own sequences.
_LONGEST_EXTENDED = 2 * USUAL_LENGTH


class Corpus:
    """Only `fuzz` changes it. A gate must not alter what the next gate starts from."""

    def __init__(self, path: Path, plan: Plan, scope: Scope, result: Result) -> None:
        self._plan, self._scope, self._result = plan, scope, result
        self._folder = CorpusFolder(path, plan)
        self._writing = plan.verb == "fuzz"
        self._pick = at_random(Random(plan.seed))
        files, self._damaged = self._folder.read()
        self.texts = [file.text for file in files]
        """Those to replay, in this order."""
        self._files: dict[str, list[File]] = {}
        for file in files:
            self._files.setdefault(file.text, []).append(file)
        self._skipped: dict[str, list[Path]] = {}
        self._features: set[int | Signature] = set()
        self._blocks: set[int] = set()
        self._reported: set[Signature] = set()
        self._counts = Counter(files=len(files) + len(self._damaged))

    def narrow(self, wanted: Collection[str]) -> None:
        """The screen has already replayed the others."""
        self._counts["replayed"] += sum(text not in wanted for text in self.texts)
        self.texts = [text for text in self.texts if text in wanted]

    def take(self, texts: Sequence[str], replays: Sequence[FileReplay]) -> list[CorpusEntry]:
        """Prunes the files that add nothing to those before them, and returns those worth extending."""
        entries = []
        for text, replay in zip(texts, replays, strict=False):
            file = self._files[text].pop(0)
            if replay.damage:
                self._damaged.append(f"{file.path}: {replay.damage}")
            elif replay.misfit:
                self._skipped.setdefault(replay.misfit, []).append(file.path)
            elif self._prune_or_extend(file, replay) and 0 < len(replay.sound.steps) <= _LONGEST_EXTENDED:
                world = universe_of(replay.sound, self._scope, self._pick)
                entries.append(CorpusEntry(world, replay.sound, replay.states))
        return entries

    def _prune_or_extend(self, file: File, replay: FileReplay) -> bool:
        """Prunes it if it adds nothing. True if it is worth extending: it has a new state, or a person wrote it."""
        self._counts["replayed"] += 1
        if file.category == "findings":
            self._reported |= replay.signatures
        new_state = not replay.states <= self._features
        adds = self._add_if_new(replay.states | replay.signatures, replay.blocks)
        # Keep a file whose replay a bug cut short: it may reach more once that bug is fixed.
        if self._writing and replay.whole and not adds:
            with self._tolerating_write_errors():
                self._counts["pruned"] += self._folder.prune(file)
        return new_state or not file.untouched

    def _add_if_new(self, reached: Iterable[int | Signature], blocks: frozenset[int] = frozenset()) -> bool:
        before = len(self._features) + len(self._blocks)
        self._features.update(reached)
        self._blocks |= blocks
        return len(self._features) + len(self._blocks) > before

    def keep(self, batch_result: BatchResult) -> None:
        """Saves each sequence of a search that reached a new signature, abstract state or statement."""
        new: list[tuple[Scenario, Category]] = []
        for raw in batch_result.raw_findings.values():
            if self._add_if_new([raw.signature]):
                new.append((raw.scenario, "signatures"))
        new += [(each, "statements") for each, ran in batch_result.witnesses if self._add_if_new((), ran)]
        new += [(each.scenario, "states") for each in batch_result.entries if self._add_if_new(each.features)]
        for at, (scenario, category) in enumerate(new):
            if all(scenario != earlier for earlier, _ in new[:at]):
                self._add(scenario, category)

    def keep_findings(self, findings: Iterable[Finding]) -> None:
        """Saves the shrunk findings, except catalogued bugs, whose scenarios the catalogue has."""
        for finding in findings:
            if finding.found_in_steps and not finding.bug and finding.signature not in self._reported:
                self._reported.add(finding.signature)
                self._add(finding.scenario, "findings")

    def _add(self, scenario: Scenario, category: Category) -> None:
        if self._writing and scenario.steps:
            with self._tolerating_write_errors():
                self._folder.add(replace(scenario, shim=self._plan.profile == "shim" or None), category)
                self._counts["added"] += 1

    @contextmanager
    def _tolerating_write_errors(self) -> Iterator[None]:
        """A full disk is no reason to give up a night's search."""
        try:
            yield
        except (CannotRun, OSError) as error:
            self._writing = False
            self._result.inconclusive.append(f"Could not save everything in the corpus. {error}")

    def sum_up(self) -> None:
        result, counts, damaged = self._result, self._counts, sorted(self._damaged)
        unfit = sum(map(len, self._skipped.values()))
        use = result.corpus = CorpusUse(**counts, damaged=len(damaged), unfit=unfit)
        told = f"replayed {use.replayed:,} of {use.files:,} files" if use.files else "it had no scenario file"
        if self._plan.verb == "fuzz":
            told += f", pruned {use.pruned:,}, added {use.added:,}"
        result.notes.append(f"Corpus {self._folder.path}: {told}.")
        if left := use.files - use.replayed - use.damaged - use.unfit:
            result.notes.append(f"The run ended before it got to {left:,} of the corpus's files.")
        result.notes += [f"Skipped the damaged file {each}" for each in damaged[:_MOST_DAMAGED_NAMED]]
        if len(damaged) > _MOST_DAMAGED_NAMED:
            result.notes.append(f"Skipped {len(damaged) - _MOST_DAMAGED_NAMED:,} more damaged files.")
        for reason, (first, *rest) in self._skipped.items():
            result.notes.append(f"Skipped {first}{f' and {len(rest):,} more' * bool(rest)}: {reason}.")
