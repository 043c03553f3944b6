"""Building the driver again, with the race detector and without the stepping."""

import json
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from msgspec.structs import replace

from ...scenario.errors import CannotRun
from ..driver.build import Announce, Driver, build_once, program_for
from ..driver.cache import cache_folder
from ..driver.process import environment
from ..driver.source import SHIM, Source
from ..driver.toolchain import Toolchain, find_toolchain
from ..driver.workspace import LOCKS, Workspace, workspace
from ..shim.build import FOLDER as SHIM_FOLDER
from ..shim.build import shim_workspace
from .detector import races_in

_GO_SOURCE = Path(__file__).parent / "go"


def build_race_driver(stepped: Driver, *, announce: Announce = nullcontext) -> Driver:
    """For the same core or shim. It lives in the cache as any other driver does."""
    toolchain, source = find_toolchain(), stepped.source
    own = [_GO_SOURCE.parent, *[SHIM_FOLDER] * (source.project == SHIM)]
    driver = replace(stepped, program=program_for(stepped.sources, toolchain, *own))
    doing = announce(f"Building {source.project.noun} {source.label} with the race detector")
    space = race_workspace(source, toolchain, stepped.core)
    build_once(driver, toolchain, space, doing, stepped.description())
    # A core that cannot start is a finding, and nothing will run free.
    if not driver.description().crash:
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
def race_workspace(source: Source, toolchain: Toolchain, core: Source | None = None) -> Iterator[Workspace]:
    _require_c_compiler(toolchain)
    is_shim = source.project == SHIM
    with shim_workspace(source, core, toolchain) if is_shim else workspace(source, toolchain) as space:
        folder = space.folder
        # The stepped driver's code is reused, so its locks must still compile. The core never calls them.
        (folder / "locks" / "go.mod").rename(folder / "locks.mod")
        (folder / "locks").rename(folder / "notes")
        for file in (folder / "driver").glob("*.go"):
            file.write_bytes(file.read_bytes().replace(f'"{LOCKS}"'.encode(), b'"yunicheck/notes"'))
        for part in ("command", "driver", "locks"):
            shutil.copytree(_GO_SOURCE / part, folder / part, dirs_exist_ok=True)
        if is_shim:
            shutil.copytree(_GO_SOURCE / "shim", folder / "driver", dirs_exist_ok=True)
        (folder / "locks.mod").rename(folder / "locks" / "go.mod")
        index = folder / "overlay" / "overlay.json"
        overlay = json.loads(index.read_bytes())
        added = toolchain.root / "src" / "runtime" / "yunicheck_timers.go"
        overlay["Replace"][str(added)] = str(_GO_SOURCE / "overlay" / "timers.go.in")
        index.write_text(json.dumps(overlay), "utf-8")
        yield replace(space, kind="race")


def _probe(program: Path) -> None:
    """The detector does not start on every kernel, and its silence must mean something."""
    done = subprocess.run([program, "probe"], capture_output=True, env=environment(), check=False)
    said = done.stderr.decode(errors="replace")
    if not races_in(said):
        raise CannotRun(f"Go's race detector missed a race made on purpose. {said[:2000]}".strip())
