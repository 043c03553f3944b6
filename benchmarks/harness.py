"""What the benchmarks share."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from yunicheck.campaign.workers import tasks
from yunicheck.run.run import Run
from yunicheck.search.batch import Batch, BatchResult
from yunicheck.search.fuzzer import Fuzzer
from yunicheck.search.plan import Plan
from yunicheck.search.recorder import Recorder
from yunicheck.search.state import SearchState
from yunicheck.strategies.swarm import Scope
from yunicheck.targets.spec import TargetSpec, choose_target

RELEASE = "v1.9.0"


def cpu_seconds() -> float:
    """The CPU time of this process, and of the drivers that it has closed."""
    return sum(os.times()[:4])


def yunicheck(
    *arguments: object, out: Path | None = None, through: Path | None = None, **environment: object
) -> dict[str, Any]:
    """Runs the command, or a script in its place, and returns its result.json with `status` and `wall_s` added."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = out or Path(scratch)
        program = [str(through)] if through else ["-m", "yunicheck"]
        command = [sys.executable, *program, *map(str, arguments), "--out", str(folder)]
        began = time.monotonic()
        variables = os.environ | {name: str(value) for name, value in environment.items()}
        done = subprocess.run(command, env=variables, capture_output=True, text=True, check=False)
        if not (folder / "result.json").exists():
            sys.exit(done.stderr)
        result: dict[str, Any] = json.loads((folder / "result.json").read_text("utf-8"))
    return result | {"status": done.returncode, "wall_s": time.monotonic() - began}


def edited(tree: Path, edits: list[tuple[str, str, str]], project: str = "core") -> Path:
    """A copy of the released module. An edit is a file beneath pkg/scheduler or pkg/cache, the old text and the new."""
    driver = (choose_target(None, shim=RELEASE) if project == "shim" else choose_target(RELEASE)).driver
    assert driver
    shutil.copytree(driver.source.folder, tree, copy_function=shutil.copyfile)
    subprocess.run(["chmod", "-R", "u+w", tree], check=True)
    for name, old, new in edits:
        file = tree / "pkg" / ("cache" if project == "shim" else "scheduler") / name
        assert old in file.read_text(), old
        file.write_text(file.read_text().replace(old, new))
    return tree


def search_here(plan: Plan, steps: int, /, **changes: object) -> tuple[BatchResult, list[Batch], float]:
    """Searches in this process. Returns the summed result, the batches and the CPU seconds."""
    with plan.target.open() as opened:
        memory = SearchState(plan, Scope(opened.abilities))
    batches = []
    began = cpu_seconds()
    while memory.total.steps < steps:
        batches.append(replace(memory.next_batch(steps - memory.total.steps, None), **changes))
        memory.absorb(tasks.search(batches[-1]))
    tasks.close_targets()
    return memory.total, batches, cpu_seconds() - began


def generated_runs(spec: TargetSpec, count: int) -> list[Run]:
    """The first sequences that the fuzzer makes from seed 1."""
    runs: list[Run] = []

    class Keeping(Recorder):
        def steps_left(self) -> int:
            return 1000 if len(runs) < count else 0

        def finish(self, run: Run) -> list[int]:
            runs.append(run)
            return []

    with spec.open() as target:
        batch = Batch(engine="fuzz", target=spec, scope=Scope(target.abilities), seed=1, steps=0)
        Fuzzer(batch, target, Keeping(batch, target, None)).search()
    return runs
