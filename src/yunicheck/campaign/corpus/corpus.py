"""The corpus during a run: which of its files still add something, and which sequences to add to it.

Nothing but scenarios is stored. What each one reaches is found anew by replaying it, so a corpus holds
nothing that another revision of YuniKorn, or of yunicheck, could make untrue.
"""

from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random

from msgspec.structs import replace

from ...results.result import CorpusUse, Finding, Result
from ...run.violation import Signature
from ...scenario.errors import CannotRun
from ...scenario.scenario import Scenario
from ...search.batch import BatchResult, CorpusEntry, FileReplay
from ...search.plan import Plan
from ...strategies.choice import at_random
from ...strategies.inference import universe_of
from ...strategies.swarm import Scope
from .folder import Category, CorpusFolder, File

# About as long as a batch of search takes.
FILES_PER_BATCH = 40
_MOST_DAMAGED_NAMED = 50
# In steps. The fuzzer has the same limit for its own sequences.
_LONGEST_EXTENDED = 120


class Corpus:
    """Only `fuzz` changes it. A gate must not alter what the next gate starts from."""

    def __init__(self, path: Path, plan: Plan, scope: Scope, result: Result) -> None:
        self._plan, self._scope, self._result = plan, scope, result
        self._folder = CorpusFolder(path, plan)
        self._writing = plan.verb == "fuzz"
        self._pick = at_random(Random(plan.seed))
        files, self._damaged = self._folder.read()
        self._waiting = deque(files)
        self._handed_out: deque[list[File]] = deque()
        self._skipped: dict[str, list[Path]] = {}
        self._features: set[int | Signature] = set()
        self._blocks: set[int] = set()
        self._reported: set[Signature] = set()
        self._counts = Counter(files=len(files) + len(self._damaged))

    @property
    def witnessed(self) -> frozenset[int] | None:
        return frozenset(self._blocks) if self._writing else None

    @property
    def replayed_share(self) -> float:
        return 1 - len(self._waiting) / max(self._counts["files"], 1)

    @property
    def texts(self) -> list[str]:
        return [file.text for file in self._waiting]

    def narrow(self, wanted: Collection[str]) -> None:
        """Keeps only the files with these texts waiting. The screen has already replayed the others."""
        left = deque(file for file in self._waiting if file.text in wanted)
        self._counts["replayed"] += len(self._waiting) - len(left)
        self._waiting = left

    def next_files(self) -> list[str]:
        """Give the result of replaying them to `take`, in the same order."""
        files = [self._waiting.popleft() for _ in range(min(FILES_PER_BATCH, len(self._waiting)))]
        if files:
            self._handed_out.append(files)
        return [file.text for file in files]

    def take(self, batch_result: BatchResult) -> list[CorpusEntry]:
        """Prunes the files that add nothing to those before them, and returns those worth extending."""
        entries, files = [], self._handed_out.popleft()
        self._waiting.extendleft(reversed(files[len(batch_result.reaches) :]))
        for file, replay in zip(files, batch_result.reaches, strict=False):
            if replay.damage:
                self._damaged.append(f"{file.path}: {replay.damage}")
            elif replay.misfit:
                self._skipped.setdefault(replay.misfit, []).append(file.path)
            elif self._prune_or_extend(file, replay) and _can_extend(replay.sound):
                world = universe_of(replay.sound, self._scope, self._pick)
                entries.append(CorpusEntry(world, replay.sound, replay.states))
        return entries

    def _prune_or_extend(self, file: File, replay: FileReplay) -> bool:
        """Prunes it if it adds nothing. True if it is worth extending: it has a new state, or a person wrote it."""
        self._counts["replayed"] += 1
        if self._folder.category_of(file) == "findings":
            self._reported |= replay.signatures
        new_state = not replay.states <= self._features
        # Keep a file whose replay a bug cut short: it may reach more once that bug is fixed.
        if (
            not self._add_if_new(replay.states | replay.signatures, replay.blocks)
            and replay.whole
            and self._writing
        ):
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
        new: dict[Category, list[Scenario]] = {
            "signatures": [
                each.scenario
                for each in batch_result.raw_findings.values()
                if self._add_if_new([each.signature])
            ],
            "statements": [
                scenario for scenario, blocks in batch_result.witnesses if self._add_if_new((), blocks)
            ],
            "states": [each.scenario for each in batch_result.entries if self._add_if_new(each.features)],
        }
        saved: list[Scenario] = []
        for category, scenarios in new.items():
            for scenario in scenarios:
                if scenario not in saved:
                    saved.append(scenario)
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


def _can_extend(scenario: Scenario) -> bool:
    # Added steps could fill a shortened channel by accident.
    return 0 < len(scenario.steps) <= _LONGEST_EXTENDED and scenario.setup.channel_capacity is None
