"""Building the driver for one core, once."""

import hashlib
import os
import subprocess
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

import msgspec
from msgspec import Struct

from ...scenario.errors import CannotRun
from ...scenario.operations import OPERATIONS
from ..target import Abilities, Block
from .cache import cache_folder, exclusively
from .source import MODULE, OLDEST, Source, digest, find_source
from .toolchain import GoFailed, Toolchain, find_toolchain
from .workspace import workspace

Announce = Callable[[str], AbstractContextManager[object]]
"""Shows a line of progress for as long as its context lasts."""

_EVERY_CORE_HAS = frozenset({"acls", "app-limits", "placement-rules", "preemption-policy", "reservations"})
# Each is about 25 MB, and every edit of a working tree makes a new one.
_DRIVERS_KEPT = 40


class Description(Struct):
    """What `driver describe` prints, and our notes from the build."""

    missing: list[str]
    has: dict[str, bool]
    blocks: list[Block]
    notes: tuple[str, ...] = ()

    def abilities(self) -> Abilities:
        lacks = {name for name, present in self.has.items() if not present}
        features = _EVERY_CORE_HAS | (self.has.keys() - lacks - OPERATIONS.keys())
        return Abilities(frozenset(OPERATIONS.keys() - lacks), features)


class Driver(Struct, frozen=True):
    source: Source
    program: Path

    def description(self) -> Description:
        return msgspec.json.decode(self.program.with_suffix(".json").read_bytes(), type=Description)


def build_driver(name: str, *, beside: Path | None = None, announce: Announce = nullcontext) -> Driver:
    toolchain = find_toolchain()
    source = find_source(name, toolchain, beside)
    driver = Driver(source, cache_folder() / f"driver-{_key(source, toolchain)}")
    with exclusively(driver.program):
        if not (driver.program.exists() and driver.program.with_suffix(".json").exists()):
            with announce(f"Building the driver for core {source.label} with {toolchain.version}"):
                _build(driver, toolchain)
            _evict_oldest()
        driver.program.touch()
    return driver


def _key(source: Source, toolchain: Toolchain) -> str:
    here = Path(__file__).parent
    recipe = [here / name for name in ("build.py", "overlay.py", "workspace.py")]
    ours = digest(here, [*recipe, *(file for file in (here / "go").rglob("*") if file.is_file())])
    identity = f"{ours} {toolchain.version} {os.uname().machine} {source.fingerprint()}"
    return hashlib.sha256(identity.encode()).hexdigest()[:20]


def _build(driver: Driver, toolchain: Toolchain) -> None:
    source, partial = driver.source, driver.program.with_suffix(".partial")
    before = source.fingerprint()
    covered = ",".join(["yunicheck/command", f"{MODULE}/pkg/..."])
    try:
        with workspace(source, toolchain) as space:
            flags = ["-cover", "-covermode=set", f"-coverpkg={covered}", "-ldflags=-checklinkname=0 -s -w"]
            toolchain.run("build", *space.flags, *flags, "-o", str(partial), "./command", cwd=space.folder)
    except GoFailed as error:
        hint = f"\nThe driver does not fit this core. {OLDEST}" if "yunicheck/driver" in str(error) else ""
        raise CannotRun(f"Core {source.label} does not build:\n{error}{hint}") from error
    description = _describe(partial, source)
    if source.fingerprint() != before:
        raise CannotRun(f"{source.label} changed while it was being built. Run again.")
    description.notes = space.notes
    driver.program.with_suffix(".json").write_bytes(msgspec.json.encode(description))
    partial.replace(driver.program)


def _describe(program: Path, source: Source) -> Description:
    done = subprocess.run([program, "describe"], capture_output=True, check=False)
    if done.returncode != 0:
        cause = done.stderr.decode(errors="replace")[:2000]
        raise CannotRun(f"Core {source.label} fails before it can be started:\n{cause}")
    description = msgspec.json.decode(done.stdout, type=Description)
    if description.missing:
        missing = "; ".join(description.missing)
        raise CannotRun(f"The driver cannot read the state of core {source.label}: {missing}. {OLDEST}")
    return description


def _evict_oldest() -> None:
    programs = [file for file in cache_folder().glob("driver-*") if not file.suffix]
    for program in sorted(programs, key=lambda file: file.stat().st_mtime)[:-_DRIVERS_KEPT]:
        program.unlink(missing_ok=True)
        program.with_suffix(".json").unlink(missing_ok=True)
