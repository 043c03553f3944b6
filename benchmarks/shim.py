"""The shim's figures: its speed beside the core's, its cold build, what its search finds, and its fake's fidelity."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import cpu_seconds, search_here

from yunicheck.catalogue.entries import look_up
from yunicheck.search.plan import Plan
from yunicheck.targets.spec import choose_target

VERSION = "v1.9.0"
OPEN_IN_IT = ("3230", "3382", "3464")


def speed(options: argparse.Namespace) -> None:
    """Steps per CPU second, Python's and the driver's together. Neither search pauses goroutines."""
    rates = {}
    for name, target in (("core", choose_target(VERSION)), ("shim", choose_target(None, shim=VERSION))):
        total, _, seconds = search_here(Plan(verb="fuzz", target=target), options.steps, engine="fuzz")
        rates[name] = total.steps / seconds
        print(f"{name}: {rates[name]:,.0f} steps a CPU second")
    print(f"the shim reaches {rates['shim'] / rates['core']:.2f} of the core")


def build(options: argparse.Namespace) -> None:
    """With empty Go and driver caches. The modules are downloaded beforehand."""
    choose_target(None, shim=VERSION)
    with tempfile.TemporaryDirectory() as scratch:
        empty = {"GOCACHE": f"{scratch}/go", "YUNICHECK_CACHE": f"{scratch}/drivers"}
        script = f"from yunicheck.targets.spec import choose_target; choose_target(None, shim={VERSION!r})"
        began, used = time.monotonic(), cpu_seconds()
        subprocess.run([sys.executable, "-c", script], env=os.environ | empty, check=True)
        print(f"cold build: {time.monotonic() - began:.0f} s, {cpu_seconds() - used:.0f} CPU seconds")


def reports(options: argparse.Namespace) -> None:
    """The search of `check --no-catalogue`, without its shrinking. A report counts by its own signature only."""
    target = choose_target(None, shim=VERSION)
    for seed in range(1, options.seeds + 1):
        total = search_here(Plan(verb="check", target=target, seed=seed), options.steps)[0]
        seen = {str(raw.signature) for raw in total.raw_findings.values()}
        found = [bug for bug in OPEN_IN_IT if look_up(bug)[0].scenario.shows[0] in seen]
        print(f"seed {seed}: {', '.join(found) or 'none'}", flush=True)


def real_api(options: argparse.Namespace) -> None:
    """It needs kube-apiserver and etcd on PATH."""
    sys.path.append(str(Path(__file__).parents[1] / "tests" / "support"))
    from api_journals import Comparison, generated_journals
    from real_api_server import real_api_server

    journals, alike = generated_journals(choose_target(None, shim=VERSION), options.sequences), 0
    with real_api_server() as server:
        for number, journal in enumerate(journals, 1):
            differences = Comparison(server, journal).differences()
            alike += not differences
            for each in differences:
                print(f"sequence {number}: {each}", flush=True)
    calls = [call for journal in journals for call in journal["calls"]]
    refused, events = (
        sum(bool(call["refusal"]) for call in calls),
        sum(len(each["events"]) for each in journals),
    )
    print(
        f"{alike} of {len(journals)} sequences agree: {len(calls):,} calls, {refused:,} refused, {events:,} events"
    )


def main() -> None:
    measures = {each.__name__.replace("_", "-"): each for each in (speed, build, reports, real_api)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--steps", type=int, default=40_000, help="for speed and reports")
    parser.add_argument("--seeds", type=int, default=5, help="for reports")
    parser.add_argument("--sequences", type=int, default=200, help="for real-api")
    options = parser.parse_args()
    measures[options.measure](options)


if __name__ == "__main__":
    main()
