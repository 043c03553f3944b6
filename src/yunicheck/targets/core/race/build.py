"""Building the driver again, with the race detector and without the stepping."""

import hashlib
import json
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from msgspec.structs import replace

from ....scenario.errors import CannotRun
from ..build import Announce, Driver
from ..cache import cache_folder, exclusively
from ..process import environment
from ..source import Source, digest
from ..toolchain import GoFailed, Toolchain, find_toolchain
from ..workspace import LOCKS, Workspace, workspace
from .detector import races_in

_GO_SOURCE = Path(__file__).parent / "go"


def build_race_driver(stepped: Driver, *, announce: Announce = nullcontext) -> Driver:
    """For the same core. It lives in the cache as any other driver does."""
    files = [Path(__file__), *(file for file in _GO_SOURCE.rglob("*") if file.is_file())]
    identity = f"{stepped.program.name} {digest(_GO_SOURCE.parent, files)} {stepped.source.fingerprint()}"
    key = hashlib.sha256(identity.encode()).hexdigest()[:20]
    driver = replace(stepped, program=cache_folder() / f"driver-{key}")
    with exclusively(driver.program):
        if not driver.program.exists():
            toolchain = find_toolchain()
            _require_c_compiler(toolchain)
            with announce(f"Building core {driver.source.label} with the race detector"):
                _build(driver, toolchain)
        shutil.copyfile(stepped.program.with_suffix(".json"), driver.program.with_suffix(".json"))
        driver.program.touch()
    _probe(driver.program)
    return driver


def _require_c_compiler(toolchain: Toolchain) -> None:
    if sys.platform == "darwin":
        return
    compiler = toolchain.run("env", "CC", cwd=cache_folder(), cgo=True).strip()
    if not shutil.which(shlex.split(compiler)[0]):
        raise CannotRun(
            f"Go's race detector needs a C compiler, and there is no `{compiler}` on PATH. "
            "Install gcc or clang, or name one in CC."
        )


@contextmanager
def race_workspace(source: Source, toolchain: Toolchain) -> Iterator[Workspace]:
    with workspace(source, toolchain) as space:
        folder = space.folder
        # The stepped driver's code is reused, so its locks must still compile. The core never calls them.
        (folder / "locks" / "go.mod").rename(folder / "locks.mod")
        (folder / "locks").rename(folder / "notes")
        for file in (folder / "driver").glob("*.go"):
            file.write_bytes(file.read_bytes().replace(f'"{LOCKS}"'.encode(), b'"yunicheck/notes"'))
        for part in ("command", "driver", "locks"):
            shutil.copytree(_GO_SOURCE / part, folder / part, dirs_exist_ok=True)
        (folder / "locks.mod").rename(folder / "locks" / "go.mod")
        index = folder / "overlay" / "overlay.json"
        overlay = json.loads(index.read_bytes())
        added = toolchain.root / "src" / "runtime" / "yunicheck_timers.go"
        overlay["Replace"][str(added)] = str(_GO_SOURCE / "overlay" / "timers.go.in")
        index.write_text(json.dumps(overlay), "utf-8")
        yield replace(space, flags=(*space.flags, "-race"))


def _build(driver: Driver, toolchain: Toolchain) -> None:
    source, partial = driver.source, driver.program.with_suffix(".partial")
    before = source.fingerprint()
    try:
        with race_workspace(source, toolchain) as space:
            flags = [*space.flags, "-ldflags=-checklinkname=0 -s -w", "-o", str(partial)]
            toolchain.run("build", *flags, "./command", cwd=space.folder, cgo=True)
    except GoFailed as error:
        raise CannotRun(f"Core {source.label} does not build with the race detector:\n{error}") from error
    if source.fingerprint() != before:
        raise CannotRun(f"{source.label} changed while it was being built. Run again.")
    partial.replace(driver.program)


def _probe(program: Path) -> None:
    """The detector does not start on every kernel, and its silence must mean something."""
    done = subprocess.run([program, "probe"], capture_output=True, env=environment(), check=False)
    said = done.stderr.decode(errors="replace")
    if not races_in(said):
        raise CannotRun(f"Go's race detector missed a race made on purpose. {said[:2000]}".strip())
