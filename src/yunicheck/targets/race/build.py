"""Building the driver again, with the race detector and without the stepping."""

import json
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from ...scenario.errors import CannotRun
from ..driver.build import Announce, Driver, build_once, driver_for
from ..driver.cache import cache_folder
from ..driver.process import environment
from ..driver.source import SHIM
from ..driver.toolchain import Toolchain, find_toolchain
from ..driver.workspace import Workspace
from ..shim.build import workspace_of
from .detector import races_in

_GO_SOURCE = Path(__file__).parent / "go"


def build_race_driver(stepped: Driver, *, announce: Announce = nullcontext) -> Driver:
    """For the same core or shim. It lives in the cache as any other driver does."""
    toolchain, source = find_toolchain(), stepped.source
    driver = driver_for(toolchain, source, stepped.core, "race")
    doing = announce(f"Building {source.project.noun} {source.label} with the race detector")
    build_once(driver, toolchain, race_workspace(driver, toolchain), doing, stepped.description())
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
def race_workspace(driver: Driver, toolchain: Toolchain) -> Iterator[Workspace]:
    _require_c_compiler(toolchain)
    with workspace_of(driver, toolchain) as space:
        for part in ("command", "driver", "locks"):
            shutil.copytree(_GO_SOURCE / part, space.folder / part, dirs_exist_ok=True)
        if driver.source.project == SHIM:
            shutil.copytree(_GO_SOURCE / "shim", space.folder / "driver", dirs_exist_ok=True)
        index = space.folder / "overlay" / "overlay.json"
        overlay = json.loads(index.read_bytes())
        added = toolchain.root / "src" / "runtime" / "yunicheck_timers.go"
        overlay["Replace"][str(added)] = str(_GO_SOURCE / "overlay" / "timers.go.in")
        index.write_text(json.dumps(overlay), "utf-8")
        yield space


def _probe(program: Path) -> None:
    """The detector does not start on every kernel, and its silence must mean something."""
    done = subprocess.run([program, "probe"], capture_output=True, env=environment(), check=False)
    said = done.stderr.decode(errors="replace")
    if not races_in(said):
        raise CannotRun(f"Go's race detector missed a race made on purpose. {said[:2000]}".strip())
