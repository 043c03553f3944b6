"""Two Dask workers on loopback against two local ones on the same units, and what coordinating them costs."""

import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from unittest.mock import patch

import psutil
from harness import family_cpu_seconds

from yunicheck.catalogue.entries import built_in
from yunicheck.search import cluster_worker
from yunicheck.search.campaign import run_campaign
from yunicheck.search.cluster import connect
from yunicheck.search.plan import Listener, Plan, Pulse
from yunicheck.targets.spec import choose_target

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from dask_cluster import DaskCluster

CORE, WORKERS, ROUNDS = "v1.9.0", 2, 2
WARM_UP, STEPS = 20_000, 100_000

traffic: Counter[str] = Counter()


class Meter(Listener):
    """What was spent between the warm-up and `STEPS`, where it ends the run."""

    def __init__(
        self, workers: Sequence[psutil.Process] = (), scheduler: psutil.Process | None = None
    ) -> None:
        self._workers, self._scheduler = workers, scheduler
        self._first: dict[str, float] = {}
        self.spent: Counter[str] = Counter()

    def pulse(self, doing: str, fraction: float, pulse: Pulse) -> None:
        if not self._first and pulse.now.steps >= WARM_UP:
            self._first = self._read(pulse)
        if pulse.now.steps >= STEPS:
            self.spent.update({name: now - self._first[name] for name, now in self._read(pulse).items()})
            raise KeyboardInterrupt

    def _read(self, pulse: Pulse) -> dict[str, float]:
        return {
            "steps": pulse.now.steps,
            "wall": time.monotonic(),
            "coordinator": time.process_time(),
            "scheduler": family_cpu_seconds(self._scheduler) if self._scheduler else 0,
            "workers": sum(map(family_cpu_seconds, self._workers or psutil.Process().children())),
            "bytes": traffic.total(),
        }


def on_cluster(plan: Plan) -> Counter[str]:
    errand, unpack = cluster_worker.errand, cluster_worker.unpack

    def sending(*arguments):
        packed = errand(*arguments)
        traffic["sent"] += len(packed)
        return packed

    def receiving(packed):
        traffic["received"] += len(packed)
        return unpack(packed)

    with tempfile.TemporaryDirectory() as scratch, DaskCluster(Path(scratch)) as cluster:
        meter = Meter([cluster.add_worker() for _ in range(WORKERS)], cluster.scheduler)
        with (
            patch.multiple(cluster_worker, errand=sending, unpack=receiving),
            connect(cluster.address, WORKERS, lambda _: None) as hire,
        ):
            run_campaign(plan, meter, hire)
    return meter.spent


def show(name: str, spent: Counter[str]) -> tuple[float, float]:
    """Gives the steps for each second, and for each CPU second of all processes."""
    cpu = spent["coordinator"] + spent["scheduler"] + spent["workers"]
    rates = spent["steps"] / spent["wall"], spent["steps"] / cpu
    print(f"{name}: {rates[0]:,.0f} steps a second, {rates[1]:,.0f} a CPU second", flush=True)
    return rates


def main() -> None:
    local: Counter[str] = Counter()
    remote: Counter[str] = Counter()
    for seed in range(1, ROUNDS + 1):
        plan = Plan(verb="fuzz", target=choose_target(CORE), catalogue=built_in(), seed=seed, workers=WORKERS)
        meter = Meter()
        run_campaign(plan, meter)
        spent = on_cluster(plan)
        show(f"seed {seed}, local", meter.spent)
        show(f"seed {seed}, cluster", spent)
        local.update(meter.spent)
        remote.update(spent)
    ours, theirs = show("local", local), show("cluster", remote)
    print(f"cluster over local: {theirs[0] / ours[0]:.2f} by the clock, {theirs[1] / ours[1]:.2f} by CPU")
    for part in ("coordinator", "scheduler"):
        share = remote[part] / remote["workers"]
        print(f"{part}: {share:.1%} of a core for each busy worker, so one core serves {1 / share:.0f}")
    print(
        f"tasks and results: {remote['bytes'] / remote['workers'] / 1000:.0f} kB for each second of a worker"
    )


if __name__ == "__main__":
    main()
