"""What a worker does. Each task takes and returns plain data."""

import gc
from collections.abc import Mapping, Sequence

from ...catalogue.stored import Stored
from ...results.differences import Difference
from ...results.progress import RawFinding
from ...results.result import Finding
from ...search.aim import Aim
from ...search.batch import Batch, BatchResult
from ...search.data_races import RacingRecorder, close_runners
from ...search.fuzzer import Fuzzer
from ...search.races.interleaver import Interleaver
from ...search.recorder import Recorder
from ...strategies.swarm import Scope
from ...targets.spec import TargetSpec
from ...targets.target import Target
from ...triage.differences import shortest
from ...triage.settling import asked, settled
from ...triage.slowdowns import AtSize, at_size
from ..corpus.file_replay import replay_files
from ..screening.sifting import OnBase, Sifted, on_base, sift

_open: dict[tuple[str, TargetSpec], Target] = {}


def _target(role: str, spec: TargetSpec) -> Target:
    """Kept between tasks. A change and a base that are the same core still get a process each."""
    if (role, spec) not in _open:
        _open[role, spec] = spec.open()
    return _open[role, spec]


def close_targets() -> None:
    close_runners()
    while _open:
        _open.popitem()[1].close()


def search(batch: Batch) -> BatchResult:
    target = _target("change", batch.target)
    # Which coverage counts as new must not depend on which batches this worker had before.
    target.forget_coverage()
    kind = RacingRecorder if batch.race else Recorder
    base = _target("base", batch.base) if batch.base else None
    target.watch(sorted(batch.changed.union(goal for goal in batch.aimed.goals if goal >= 0)))
    recorder = kind(batch, target, base)
    if batch.engine in ("fuzz", "interleave"):
        # Steps make many small tables and no cycles, so collecting meanwhile is wasted.
        gc.disable()
        try:
            (Fuzzer if batch.engine == "fuzz" else Interleaver)(batch, target, recorder).search()
        finally:
            gc.enable()
    elif batch.engine == "corpus":
        replay_files(batch, recorder)
    else:
        # Importing Hypothesis takes longer than many a replay.
        from ...search.hypothesis_search import search_with_hypothesis

        search_with_hypothesis(batch, target, recorder)
    return recorder.result


def ask_the_base(raw: RawFinding, target: TargetSpec, base: TargetSpec) -> RawFinding | None:
    return asked(raw, _target("change", target), _target("base", base))


def settle(seen: Finding, base: TargetSpec | None, tries: int) -> Finding | None:
    return settled(seen, _target("change", seen.target), _target("base", base) if base else None, tries)


def screen(
    change: TargetSpec | None,
    base: TargetSpec,
    scope: Scope,
    aim: Aim | None,
    known: Sequence[tuple[Stored, OnBase | None]],
) -> tuple[list[OnBase | None], list[Sifted]]:
    """Returns the base's results that were not known yet, and how each sequence compares on the change."""
    whole = [(each, fact or on_base(_target("base", base), each, scope)) for each, fact in known]
    learned = [None if old else new for (_, old), (_, new) in zip(known, whole, strict=True)]
    return learned, list(sift(_target("change", change), whole, aim)) if change else []


def shortest_difference(
    target: TargetSpec, base: TargetSpec, seen: Difference, changed: frozenset[int], quiet: Mapping[int, int]
) -> Difference | None:
    return shortest(_target("change", target), _target("base", base), seen, changed, quiet)


def compare_work(target: TargetSpec, base: TargetSpec, changed: frozenset[int]) -> AtSize:
    return at_size(_target("change", target), _target("base", base), changed)
