"""The explorer's speed and memory as it grows, and what symmetry saves.

    python benchmarks/explore.py growth [STATES]
    python benchmarks/explore.py symmetry

Rates are per second of processor time. The bare rate is that of the model's step function alone, on a sample
of the very transitions that the search took in the same stretch.
"""

import sys
import time

from yunicheck.model import machine
from yunicheck.verify.explore.bfs import Search
from yunicheck.verify.explore.bounds import SCOPES, chosen
from yunicheck.verify.explore.limits import peak_bytes
from yunicheck.verify.explore.safety import SafetySearch
from yunicheck.verify.explore.space import ModelSpace

SAMPLE_ONE_IN = 20


def bare_steps(safety: SafetySearch) -> tuple[int, float]:
    """How many steps the next state in line has, and how long the model alone takes for them."""
    search = safety.search
    world = search.state(search.expanded)
    successors = [search.space.apply(world, op) for op in search.space.actions(world)]
    requests = [after.arrival[0].op for after in successors if after.arrival]
    began = time.process_time()
    for request in requests:
        machine.step(world.model, request)
    return len(requests), time.process_time() - began


def growth(most: int) -> None:
    (bounds,) = chosen(["allocations"], nodes=3, apps=3)
    safety = SafetySearch(bounds, frozenset(), symmetry=False)
    search, floor = safety.search, peak_bytes()
    print(f"{'states':>10} {'transitions/s':>14} {'bare steps/s':>13} {'ratio':>6} {'bytes/state':>12}")
    for mark in (most // 10, most // 4, most // 2, most):
        before, spent, sampled, bare = search.transitions, 0.0, 0, 0.0
        while search.states < mark and not search.complete:
            steps, seconds = bare_steps(safety)
            sampled, bare = sampled + steps, bare + seconds
            began = time.process_time()
            for _ in range(min(SAMPLE_ONE_IN, search.states - search.expanded)):
                safety.expand()
            spent += time.process_time() - began
        rate, bare_rate = (search.transitions - before) / spent, sampled / bare
        size = (peak_bytes() - floor) / search.states
        print(
            f"{search.states:>10,} {rate:>14,.0f} {bare_rate:>13,.0f} {rate / bare_rate:>6.2f} {size:>12.0f}",
            flush=True,
        )
    if safety.counterexample:
        sys.exit(f"A property fails: {safety.counterexample}")


def states(bounds) -> tuple[int, int]:
    """Without symmetry and with it. The first is the number of distinct renamings of the second."""
    space = ModelSpace(bounds, frozenset(), symmetry=True)
    search, sizes = Search(space), [space.stands_for(space.initial())]
    while not search.complete:
        search.expand(
            lambda before, op, after, number, is_new: is_new and sizes.append(space.stands_for(after))
        )
    return sum(sizes), search.states


def symmetry() -> None:
    print(f"{'scope':<12} {'without':>9} {'with':>8} {'ratio':>6}")
    totals = [0, 0]
    for bounds in SCOPES:
        counts = states(bounds)
        totals = [total + count for total, count in zip(totals, counts, strict=True)]
        print(f"{bounds.name:<12} {counts[0]:>9,} {counts[1]:>8,} {counts[0] / counts[1]:>6.1f}", flush=True)
    print(f"{'all':<12} {totals[0]:>9,} {totals[1]:>8,} {totals[0] / totals[1]:>6.1f}")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["growth", *size]:
            growth(int(size[0]) if size else 1_000_000)
        case ["symmetry"]:
            symmetry()
        case _:
            sys.exit(__doc__)
