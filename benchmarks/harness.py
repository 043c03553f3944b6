"""What the benchmarks share."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any


def cpu_seconds() -> float:
    """Of this process, and of the drivers that it has closed."""
    return sum(os.times()[:4])


def yunicheck(*arguments: object, out: Path | None = None) -> dict[str, Any]:
    """Runs the command, and returns its result.json with `status` and `wall_s` added."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = out or Path(scratch)
        command = [sys.executable, "-m", "yunicheck", *map(str, arguments), "--out", str(folder)]
        began = time.monotonic()
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if not (folder / "result.json").exists():
            sys.exit(done.stderr)
        result: dict[str, Any] = json.loads((folder / "result.json").read_text("utf-8"))
    return result | {"status": done.returncode, "wall_s": time.monotonic() - began}
