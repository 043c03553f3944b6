"""Writes catalogue/sequences.xz again, from a long search. It takes about ten minutes on two cores.

A sequence is kept if it runs a block, or reaches a situation, that too few of those before it do. A fault shows in
only some of the sequences that run it, so one for each block would not do.
"""

import argparse
import lzma
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import cache

import msgspec
from msgspec.structs import replace

from yunicheck.campaign.screening.sifting import transcribed
from yunicheck.catalogue.stored import FILE, Stored
from yunicheck.invariants.situations import BY_OPERATION
from yunicheck.run.run import Run
from yunicheck.scenario.operations import name_of
from yunicheck.scenario.reader import can_be_saved
from yunicheck.scenario.scenario import Scenario
from yunicheck.scenario.writer import dump_scenario
from yunicheck.search.batch import Batch, BatchResult
from yunicheck.search.features import abstract_state
from yunicheck.search.fuzzer import Fuzzer
from yunicheck.search.plan import Plan
from yunicheck.search.races.interleaver import Interleaver
from yunicheck.search.recorder import Recorder
from yunicheck.search.state import SearchState
from yunicheck.strategies.inference import features_of
from yunicheck.strategies.swarm import Scope
from yunicheck.targets.spec import TargetSpec, choose_target

CORE = "v1.9.0"
MOST_BYTES = 2_000_000
Candidate = tuple[Scenario, set[int | str], set[int]]
"""With its blocks and situations, and its abstract states."""

opened = cache(TargetSpec.open)


class Collector(Recorder):
    def __init__(self, batch: Batch) -> None:
        super().__init__(batch, opened(batch.target), None)
        self.candidates: list[Candidate] = []

    def finish(self, run: Run) -> list[int]:
        self._target.forget_coverage()
        reached: set[int | str] = {*super().finish(run)}
        steps = run.history[1:]
        reached |= {each.name for step in steps for each in BY_OPERATION[type(step.op)] if each.reached(step)}
        # A crash cannot be screened, and the catalogue has those.
        if not any(step.crash for step in steps) and can_be_saved(run.scenario().steps):
            self.candidates.append(
                (run.scenario(), reached, {abstract_state(s) for s in steps if s.messages})
            )
        return []


def search(batch: Batch) -> tuple[BatchResult, list[Candidate]]:
    collector = Collector(batch)
    (Fuzzer if batch.engine == "fuzz" else Interleaver)(batch, opened(batch.target), collector).search()
    return collector.result, collector.candidates


def packed(spec: TargetSpec, scenario: Scenario, is_first: bool) -> Stored:
    target = opened(spec)
    stored = transcribed(target, dump_scenario(scenario), Scope(target.abilities))
    needs = features_of(scenario) | set(map(name_of, scenario.steps))
    return replace(stored, needs=frozenset(needs), is_first=is_first)


def chosen(candidates: list[Candidate], each_block: int, most_steps: int) -> list[tuple[Scenario, bool]]:
    """In rounds, so that any beginning of the list is as good as one of that length can be."""
    rarity = Counter(goal for _, reached, _ in candidates for goal in reached)
    left = sorted(candidates, key=lambda each: -sum(1 / rarity[goal] for goal in each[1]))
    counts, states = Counter[int | str](), set[int]()
    kept: list[tuple[Scenario, bool]] = []
    for wanted in [1, 2, 4, *range(8, each_block + 1, 4), 0]:
        rest = []
        for scenario, reached, own in left:
            is_new = any(counts[goal] < wanted for goal in reached) if wanted else not own <= states
            if is_new and most_steps > 0:
                kept.append((scenario, wanted == 1))
                counts.update(reached)
                states |= own
                most_steps -= len(scenario.steps)
            else:
                rest.append((scenario, reached, own))
        left = rest
    return kept


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=400_000)
    parser.add_argument("--each-block", type=int, default=32, help="how many sequences are to run it")
    parser.add_argument("--kept-steps", type=int, default=100_000, help="without the teardowns")
    options = parser.parse_args()
    spec = choose_target(CORE)
    with spec.open() as target:
        memory = SearchState(Plan(verb="fuzz", target=spec, seed=7), Scope(target.abilities))
    candidates: list[Candidate] = []
    with ProcessPoolExecutor() as pool:
        while memory.total.steps < options.steps:
            for result, found in pool.map(search, [memory.next_batch(None, None) for _ in range(10)]):
                memory.absorb(result)
                candidates += found
        kept = chosen(candidates, options.each_block, options.kept_steps)
        stored = [
            each for each in pool.map(packed, [spec] * len(kept), *zip(*kept, strict=True)) if each.steps
        ]
    content = lzma.compress(msgspec.msgpack.encode(stored, order="deterministic"))
    steps = sum(each.steps for each in stored)
    print(f"{len(stored):,} of {len(candidates):,} sequences, {steps:,} steps, {len(content):,} bytes")
    assert len(content) <= MOST_BYTES
    FILE.write_bytes(content)


if __name__ == "__main__":
    main()
