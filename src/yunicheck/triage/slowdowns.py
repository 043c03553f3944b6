"""Where a change makes the scheduler do much more work. Statements are counted, so there is no noise of timing."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from math import log2

from msgspec import Struct
from msgspec.structs import replace

from ..results.differences import Slowdown
from ..results.progress import RawFinding
from ..results.result import first_of_each
from ..run.playing import play
from ..scenario import operations as ops
from ..scenario.errors import ConfigRejected
from ..scenario.scenario import Scenario
from ..targets.target import Target
from .large_clusters import CLUSTERS, Cluster

Function = tuple[str, str]
"""Its file and its name."""
Work = Counter[Function]

_SIZES = (40, 80, 160)
"""Each is twice the one before."""
_SEVERAL_TIMES = 3
# Sorting, against a plain pass, is about a fifth of an order higher at these sizes.
_HIGHER_ORDER = 0.7
_NOTICEABLE_SHARE, _NOTICEABLE_STATEMENTS = 0.25, 1000


class AtSize(Struct, frozen=True):
    slowdowns: list[Slowdown] = []
    """The worst case of each function, the worst first."""
    crashes: list[RawFinding] = []
    doubts: list[str] = []


def _work(target: Target, cluster: Cluster) -> tuple[dict[str, Work], Scenario | None]:
    """As far as it gets, and the steps of which it died, if it did."""
    setup, requests = cluster
    blocks, work = target.blocks(), dict[str, Work]()
    try:
        if target.reset(setup).crash:
            return work, Scenario((), setup)
    except ConfigRejected:
        return work, None
    for sent, (name, request) in enumerate(requests, 1):
        if target.apply(request).crash:
            steps = (op.requests if isinstance(op, ops.Together) else (op,) for _, op in requests[:sent])
            return work, Scenario(tuple(chain.from_iterable(steps)), setup)
        counts = target.just_run()
        for at, count in counts.items() if name else ():
            block = blocks[at]
            work.setdefault(name, Work())[block.file, block.name] += count * block.statements
    return work, None


def _order(counts: Sequence[int]) -> float:
    """1 for linear growth and 2 for quadratic, whatever constant is added."""
    early, late = counts[1] - counts[0], counts[2] - counts[1]
    return max(log2(late / early), 0) if early > 0 and late > 0 else 0


def _slower(
    dimension: str, sides: list[list[dict[str, Work]]], changed: Collection[Function]
) -> Iterator[Slowdown]:
    for name in [name for name in sides[0][0] if all(name in work for side in sides for work in side)]:
        ours, theirs = ([work[name].total() for work in side] for side in sides)
        extra = [one - other for one, other in zip(ours, theirs, strict=True)]
        if extra[-1] < max(_NOTICEABLE_SHARE * theirs[-1], _NOTICEABLE_STATEMENTS):
            continue
        grows_faster = _order(extra) >= _order(theirs) + _HIGHER_ORDER
        if grows_faster or ours[-1] >= _SEVERAL_TIMES * theirs[-1]:
            gains = sides[0][-1][name] - sides[1][-1][name]
            # What a new loop calls may run more statements than the loop itself.
            file, function = max(gains, key=lambda each: (each in changed, gains[each]))
            counts = _SIZES, tuple(ours), tuple(theirs)
            yield Slowdown(function, file, name, dimension, *counts, grows_faster)


def _crashes(change: Target, death: Scenario) -> list[RawFinding]:
    """The search makes no cluster this large, so it would not meet them."""
    run = play(change, death, teardown=False)
    errors = [each for each in run.violations if each.leads and not each.mismatch.warning]
    return [RawFinding((replace(each, on_base="otherwise"),), run.scenario(each)) for each in errors]


def at_size(change: Target, base: Target, changed_blocks: Collection[int] = ()) -> AtSize:
    blocks = change.blocks()
    changed = {(blocks[at].file, blocks[at].name) for at in changed_blocks}
    slower: list[Slowdown] = []
    seen = AtSize()
    for dimension, cluster in CLUSTERS:
        sides = [[_work(target, cluster(dimension, size)) for size in _SIZES] for target in (change, base)]
        slower += _slower(dimension, [[work for work, _ in side] for side in sides], changed)
        deaths = (ours for (_, ours), (_, theirs) in zip(*sides, strict=True) if ours and not theirs)
        if death := next(deaths, None):
            seen.crashes.extend(crashes := _crashes(change, death))
            if not crashes:
                seen.doubts.append(f"The scheduler died once with many {dimension}, but not on replay.")
    slower.sort(key=lambda each: each.base[-1] / each.change[-1])
    return replace(seen, slowdowns=first_of_each(slower, lambda each: each.function))
