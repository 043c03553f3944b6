"""Building the driver for one core, once."""

import hashlib
import os
import subprocess
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

import msgspec
from msgspec import Struct

from ...scenario.errors import CannotRun
from ...scenario.operations import CORE_OPERATIONS
from ..target import Abilities, Block
from .cache import cache_folder, exclusively
from .process import environment
from .source import Source, digest, find_source
from .toolchain import GoFailed, Toolchain, find_toolchain
from .workspace import Workspace, workspace

Announce = Callable[[str], AbstractContextManager[object]]
"""Shows a line of progress for as long as its context lasts."""

_EVERY_CORE_HAS = frozenset({"acls", "app-limits", "placement-rules", "preemption-policy", "reservations"})
# Each is about 25 MB, or 70 with a shim, and every edit of a working tree makes a new one.
_DRIVERS_KEPT = 40


class Description(Struct):
    """What `driver describe` prints, and our notes from the build."""

    missing: list[str]
    has: dict[str, bool]
    blocks: list[Block]
    notes: tuple[str, ...] = ()

    def abilities(self) -> Abilities:
        lacks = {name for name, present in self.has.items() if not present}
        features = _EVERY_CORE_HAS | (self.has.keys() - lacks - CORE_OPERATIONS)
        return Abilities(CORE_OPERATIONS - lacks, features)


class Driver(Struct, frozen=True):
    source: Source
    program: Path
    core: Source | None = None
    """Behind a shim, the one that the user chose."""

    def description(self) -> Description:
        return msgspec.json.decode(self.program.with_suffix(".json").read_bytes(), type=Description)


def build_driver(name: str, *, beside: Path | None = None, announce: Announce = nullcontext) -> Driver:
    toolchain = find_toolchain()
    source = find_source(name, toolchain, beside)
    driver = Driver(source, program_for([source], toolchain))
    doing = announce(f"Building the driver for core {source.label} with {toolchain.version}")
    return build_once(driver, [source], toolchain, workspace(source, toolchain), doing)


def program_for(sources: Sequence[Source], toolchain: Toolchain, more: str = "") -> Path:
    """Its name stands for all that goes into it."""
    here = Path(__file__).parent
    recipe = [here / name for name in ("build.py", "overlay.py", "workspace.py")]
    ours = digest(here, [*recipe, *(file for file in (here / "go").rglob("*") if file.is_file())])
    identity = f"{ours} {more} {toolchain.version} {os.uname().machine} {_fingerprints(sources)}"
    return cache_folder() / f"driver-{hashlib.sha256(identity.encode()).hexdigest()[:20]}"


def _fingerprints(sources: Sequence[Source]) -> list[str]:
    return [source.fingerprint() for source in sources]


def build_once(
    driver: Driver,
    sources: Sequence[Source],
    toolchain: Toolchain,
    space: AbstractContextManager[Workspace],
    doing: AbstractContextManager[object],
) -> Driver:
    """The two contexts are entered only if the driver has to be built."""
    with exclusively(driver.program):
        if not (driver.program.exists() and driver.program.with_suffix(".json").exists()):
            with doing:
                _build(driver, sources, toolchain, space)
            _evict_oldest()
        driver.program.touch()
    return driver


def _build(
    driver: Driver, sources: Sequence[Source], toolchain: Toolchain, fresh: AbstractContextManager[Workspace]
) -> None:
    project, partial = driver.source.project, driver.program.with_suffix(".partial")
    before = _fingerprints(sources)
    covered = ",".join(["yunicheck/command", f"{project.module}/pkg/..."])
    try:
        with fresh as space:
            flags = ["-cover", "-covermode=set", f"-coverpkg={covered}", "-ldflags=-checklinkname=0 -s -w"]
            toolchain.run("build", *space.flags, *flags, "-o", str(partial), "./command", cwd=space.folder)
    except GoFailed as error:
        unfit = "yunicheck/driver" in str(error) or "relocation target" in str(error)
        hint = f"\nThe driver does not fit this {project.noun}. {project.oldest}" if unfit else ""
        raise CannotRun(
            f"{project.noun.title()} {driver.source.label} does not build:\n{error}{hint}"
        ) from error
    description = _describe(partial, driver.source)
    if _fingerprints(sources) != before:
        raise CannotRun(f"{driver.source.label} changed while it was being built. Run again.")
    description.notes = space.notes
    driver.program.with_suffix(".json").write_bytes(msgspec.json.encode(description))
    partial.replace(driver.program)


def _describe(program: Path, source: Source) -> Description:
    noun = source.project.noun
    done = subprocess.run([program, "describe"], capture_output=True, env=environment(), check=False)
    if done.returncode != 0:
        cause = done.stderr.decode(errors="replace")[:2000]
        raise CannotRun(f"{noun.title()} {source.label} fails before it can be started:\n{cause}")
    description = msgspec.json.decode(done.stdout, type=Description)
    if description.missing:
        missing = "; ".join(description.missing)
        raise CannotRun(
            f"The driver cannot read the state of {noun} {source.label}: {missing}. {source.project.oldest}"
        )
    return description


def _evict_oldest() -> None:
    programs = [file for file in cache_folder().glob("driver-*") if not file.suffix]
    for program in sorted(programs, key=lambda file: file.stat().st_mtime)[:-_DRIVERS_KEPT]:
        program.unlink(missing_ok=True)
        program.with_suffix(".json").unlink(missing_ok=True)
