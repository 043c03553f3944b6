"""Steps per CPU second, Python's and the driver's together. The last line is JSON.

core_alone replays the very requests of the fuzz run, parsed beforehand, with no snapshots and no Python.
"""

import argparse
import json
import subprocess
from unittest import mock

from harness import search_here

from yunicheck.campaign.workers import tasks
from yunicheck.search import hypothesis_search  # noqa: F401 - its import is not part of a step
from yunicheck.search.batch import Batch
from yunicheck.search.plan import Plan
from yunicheck.targets.driver import process
from yunicheck.targets.spec import TargetSpec, choose_target

RESET = b'{"op":"reset"'


def search(target: TargetSpec, steps: int, /, **changes: object) -> tuple[float, list[Batch]]:
    total, batches, seconds = search_here(Plan(verb="fuzz", target=target), steps, **changes)
    return total.steps / seconds, batches


def recorded(batches: list[Batch]) -> list[bytes]:
    """Runs the units again, and keeps what each driver process was sent."""
    sent: dict[process.Process, bytearray] = {}
    send = process.Process.send

    def keep(self: process.Process, lines: bytes) -> None:
        sent.setdefault(self, bytearray()).extend(b"" if lines.endswith(b'coverage"}\n') else lines)
        send(self, lines)

    with mock.patch.object(process.Process, "send", keep):
        for batch in batches:
            tasks.search(batch)
    tasks.close_targets()
    # A process may die in its last sequence, or while tearing it down. One that only starts schedulers is
    # there for the reload property, which is our cost and not the core's.
    streams = [RESET.join(bytes(stream).split(RESET)[:-2]) for stream in sent.values()]
    return [stream for stream in streams if stream.count(b"\n") > stream.count(RESET)]


def core_alone(target: TargetSpec, streams: list[bytes]) -> float:
    assert target.driver
    steps, seconds = 0, 0.0
    for stream in streams:
        done = subprocess.run(
            [target.driver.program, "bare", "1"],
            input=stream,
            env=process.environment(),
            capture_output=True,
            check=True,
        )
        seconds += float(done.stdout.split()[-1])
        steps += stream.count(b"\n") - stream.count(RESET)
    return steps / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--core", default="v1.8.0")
    parser.add_argument("--steps", type=int, default=60_000)
    options = parser.parse_args()
    target = choose_target(options.core)
    # Interleaving replays steps without judging them, which would flatter the figure.
    fuzz, batches = search(target, options.steps, engine="fuzz")
    alone = core_alone(target, recorded(batches))
    hypothesis, _ = search(target, options.steps // 10, engine="hypothesis", steps=500)
    print(f"fuzz reaches {fuzz / alone:.2f} of the core alone")
    print(json.dumps({"core_alone": round(alone), "fuzz": round(fuzz), "hypothesis": round(hypothesis)}))


if __name__ == "__main__":
    main()
