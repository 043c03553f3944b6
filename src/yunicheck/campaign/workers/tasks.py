"""What a worker does. Each task takes and returns plain data."""

import gc
from collections.abc import Callable, Sequence
from typing import TypeVar

from ...catalogue.stored import Stored
from ...search.aim import Aim
from ...search.batch import Batch, BatchResult
from ...search.data_races import RacingRecorder
from ...search.fuzzer import Fuzzer
from ...search.races.interleaver import Interleaver
from ...search.recorder import Recorder
from ...strategies.swarm import Scope
from ...targets.driver.build import Driver
from ...targets.race.runner import FreeRunner
from ...targets.spec import TargetSpec
from ...targets.target import Target
from ..corpus.file_replay import replay_files
from ..screening.sifting import OnBase, Sifted, on_base, sift

T = TypeVar("T")

_open: dict[tuple[str, TargetSpec], Target] = {}
_free_runners: dict[Driver, FreeRunner] = {}


def _target(role: str, spec: TargetSpec) -> Target:
    """Kept between tasks. A change and a base that are the same core still get a process each."""
    if (role, spec) not in _open:
        _open[role, spec] = spec.open()
    return _open[role, spec]


def close_targets() -> None:
    for kept in (_free_runners, _open):
        while kept:
            kept.popitem()[1].close()


def search(batch: Batch) -> BatchResult:
    target = _target("change", batch.target)
    # Which coverage counts as new must not depend on which batches this worker had before.
    target.forget_coverage()
    base = _target("base", batch.base) if batch.base else None
    target.watch(sorted(batch.changed.union(goal for goal in batch.aimed.goals if goal >= 0)))
    runner = _free_runners.setdefault(batch.race, FreeRunner(batch.race)) if batch.race else None
    recorder = RacingRecorder(batch, target, base, runner) if runner else Recorder(batch, target, base)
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


def on_both(task: Callable[..., T], change: TargetSpec, base: TargetSpec | None, *arguments: object) -> T:
    """Calls it with the open targets as its first two arguments."""
    return task(_target("change", change), _target("base", base) if base else None, *arguments)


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
