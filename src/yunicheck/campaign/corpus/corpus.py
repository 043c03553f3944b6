"""What earlier runs learned: which files still add something, and what this run has to add to them.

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
_DAMAGED_NAMED = 50
# As long as the fuzzer lets its own grow.
_LONGEST_GROWN = 120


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
        self._misfits: dict[str, list[Path]] = {}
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
        """The screen has replayed the others."""
        left = deque(file for file in self._waiting if file.text in wanted)
        self._counts["replayed"] += len(self._waiting) - len(left)
        self._waiting = left

    def next_files(self) -> list[str]:
        """Give the result of replaying them to `take`, in the same order."""
        files = [self._waiting.popleft() for _ in range(min(FILES_PER_BATCH, len(self._waiting)))]
        self._handed_out.append(files)
        return [file.text for file in files]

    def take(self, batch_result: BatchResult) -> list[CorpusEntry]:
        """Prunes the files that add nothing to those before them, and returns those worth growing."""
        entries = []
        for file, reach in zip(self._handed_out.popleft(), batch_result.reaches, strict=False):
            if reach.damage:
                self._damaged.append(f"{file.path}: {reach.damage}")
            elif reach.misfit:
                self._misfits.setdefault(reach.misfit, []).append(file.path)
            elif self._weigh(file, reach) and _can_grow(reach.sound):
                world = universe_of(reach.sound, self._scope, self._pick)
                entries.append(CorpusEntry(world, reach.sound, reach.states))
        return entries

    def _weigh(self, file: File, reach: FileReplay) -> bool:
        """Whether to grow it: for a new state, as in the search, or because a person wrote it."""
        self._counts["replayed"] += 1
        if self._folder.category_of(file) == "findings":
            self._reported |= reach.signatures
        new_state = not reach.states <= self._features
        # One that was cut short may be the victim of a bug that is gone tomorrow.
        if not self._adds(reach.states | reach.signatures, reach.blocks) and reach.whole and self._writing:
            with self._surviving_failure():
                self._counts["pruned"] += self._folder.prune(file)
        return new_state or not file.untouched

    def _adds(self, reached: Iterable[int | Signature], blocks: frozenset[int] = frozenset()) -> bool:
        before = len(self._features) + len(self._blocks)
        self._features.update(reached)
        self._blocks |= blocks
        return len(self._features) + len(self._blocks) > before

    def keep(self, batch_result: BatchResult) -> None:
        """Saves each sequence of a search that reached a new signature, abstract state or statement."""
        new: dict[Category, list[Scenario]] = {
            "signatures": [
                each.scenario for each in batch_result.raw_findings.values() if self._adds([each.signature])
            ],
            "statements": [scenario for scenario, blocks in batch_result.witnesses if self._adds((), blocks)],
            "states": [each.scenario for each in batch_result.entries if self._adds(each.features)],
        }
        saved: list[Scenario] = []
        for category, scenarios in new.items():
            for scenario in scenarios:
                if scenario not in saved:
                    saved.append(scenario)
                    self._add(scenario, category)

    def keep_findings(self, findings: Iterable[Finding]) -> None:
        """For those that are shrunk. The catalogue has the known ones."""
        for finding in findings:
            if finding.found_in_steps and not finding.bug and finding.signature not in self._reported:
                self._reported.add(finding.signature)
                self._add(finding.scenario, "findings")

    def _add(self, scenario: Scenario, category: Category) -> None:
        if self._writing and scenario.steps:
            with self._surviving_failure():
                self._folder.add(replace(scenario, shim=self._plan.profile == "shim" or None), category)
                self._counts["added"] += 1

    @contextmanager
    def _surviving_failure(self) -> Iterator[None]:
        """A full disk is no reason to give up a night's search."""
        try:
            yield
        except (CannotRun, OSError) as error:
            self._writing = False
            self._result.inconclusive.append(f"The corpus lacks part of what this run learned. {error}")

    def sum_up(self) -> None:
        result, counts, damaged = self._result, self._counts, sorted(self._damaged)
        unfit = sum(map(len, self._misfits.values()))
        use = result.corpus = CorpusUse(**counts, damaged=len(damaged), unfit=unfit)
        told = f"replayed {use.replayed:,} of {use.files:,} files" if use.files else "it had no scenario file"
        if self._plan.verb == "fuzz":
            told += f", pruned {use.pruned:,}, added {use.added:,}"
        result.notes.append(f"Corpus {self._folder.path}: {told}.")
        if left := use.files - use.replayed - use.damaged - use.unfit:
            result.notes.append(f"The run ended before it got to {left:,} of the corpus's files.")
        result.notes += [f"Skipped the damaged file {each}" for each in damaged[:_DAMAGED_NAMED]]
        if len(damaged) > _DAMAGED_NAMED:
            result.notes.append(f"Skipped {len(damaged) - _DAMAGED_NAMED:,} more damaged files.")
        for reason, (first, *rest) in self._misfits.items():
            result.notes.append(f"Skipped {first}{f' and {len(rest):,} more' * bool(rest)}: {reason}.")


def _can_grow(scenario: Scenario) -> bool:
    # Added steps could fill a shortened channel by accident.
    return 0 < len(scenario.steps) <= _LONGEST_GROWN and scenario.setup.channel_capacity is None
