"""Steps per CPU second, Python's and the driver's together. The last line is JSON.

core_alone replays the very requests of the fuzz run, parsed beforehand, with no snapshots and no Python.
core_and_reads adds the core's own work for the costly properties: its REST handlers, and the second scheduler.
screen compares the shipped sequences with a base whose digests are kept, as for a change that all of them run.
"""

import argparse
import json
import pickle
import re
import subprocess
from unittest import mock

from harness import cpu_seconds, search_here

from yunicheck.campaign.screening.screen import PER_TASK
from yunicheck.campaign.workers import tasks
from yunicheck.catalogue.stored import shipped
from yunicheck.search import hypothesis_search  # noqa: F401 - its import is not part of a step
from yunicheck.search.batch import Batch
from yunicheck.search.plan import Plan
from yunicheck.strategies.swarm import Scope
from yunicheck.targets.driver import process
from yunicheck.targets.spec import TargetSpec, choose_target

SCREENED = 1000
RESET = b'{"op":"reset"'


def search(target: TargetSpec, steps: int, /, **changes: object) -> tuple[float, list[Batch]]:
    total, batches, seconds = search_here(Plan(verb="fuzz", target=target), steps, **changes)
    return total.steps / seconds, batches


def recorded(batches: list[Batch]) -> tuple[list[bytes], list[bytes]]:
    """Runs the batches again. Gives what each driver process of the search was sent, and each of a second scheduler."""
    sent: dict[process.Process, bytearray] = {}
    send = process.Process.send

    def keep(self: process.Process, lines: bytes) -> None:
        sent.setdefault(self, bytearray()).extend(lines)
        send(self, lines)

    with mock.patch.object(process.Process, "send", keep):
        for batch in batches:
            tasks.search(batch)
    tasks.close_targets()
    own, twins = [], []
    for stream in sent.values():
        # A process may die in its last sequence, or while tearing it down.
        whole = RESET.join(bytes(stream).split(RESET)[:-2])
        (own if b'"coverage"}' in stream else twins).append(re.sub(rb'.*coverage"}\n', b"", whole))
    return [*filter(None, own)], [*filter(None, twins)]


def bare_seconds(target: TargetSpec, streams: list[bytes]) -> float:
    assert target.driver
    command = [str(target.driver.program), "bare", "1"]
    runs = (
        subprocess.run(command, input=stream, env=process.environment(), capture_output=True, check=True)
        for stream in streams
    )
    return sum(float(done.stdout.split()[-1]) for done in runs)


def screen(target: TargetSpec) -> float:
    """The base's driver has its turn once for each base, and is not counted."""
    with target.open() as opened:
        scope = Scope(opened.abilities)
    stored = [each for each in shipped() if each.needs <= scope.operations | scope.abilities.features][
        :SCREENED
    ]
    known = list(
        zip(
            stored, tasks.screen(None, target, scope, None, [(each, None) for each in stored])[0], strict=True
        )
    )
    tasks.close_targets()
    began, sifted = cpu_seconds(), []
    for first in range(0, len(known), PER_TASK):
        sifted += tasks.screen(
            target, target, scope, None, pickle.loads(pickle.dumps(known[first : first + PER_TASK]))
        )[1]
    tasks.close_targets()
    return sum(each.steps for each in sifted if each.outcome == "alike") / (cpu_seconds() - began)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--core", default="v1.8.0")
    parser.add_argument("--steps", type=int, default=60_000)
    options = parser.parse_args()
    target = choose_target(options.core)
    # Interleaving replays steps without judging them, which would flatter the figure.
    fuzz, batches = search(target, options.steps, engine="fuzz")
    own, twins = recorded(batches)
    requests = [re.sub(rb'{"op":"(look|idle)".*\n', b"", stream) for stream in own]
    steps = sum(stream.count(b"\n") - stream.count(RESET) for stream in requests)
    alone, with_reads = (steps / bare_seconds(target, streams) for streams in (requests, own + twins))
    hypothesis, _ = search(target, options.steps // 10, engine="hypothesis", steps=500)
    print(f"fuzz reaches {fuzz / alone:.2f} of the core alone, and {fuzz / with_reads:.2f} with its reads")
    rates = {"core_alone": alone, "core_and_reads": with_reads, "fuzz": fuzz, "hypothesis": hypothesis}
    rates["screen"] = screen(target)
    print(f"the screen reaches {rates['screen'] / alone:.2f} of the core alone")
    print(json.dumps({name: round(rate) for name, rate in rates.items()}))


if __name__ == "__main__":
    main()
