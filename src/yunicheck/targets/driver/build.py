"""Building the driver for a core, a shim or the race detector, once."""

import hashlib
import os
import subprocess
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

import msgspec
from msgspec import Struct

from ...scenario.errors import CannotRun
from ...scenario.operations import CORE_OPERATIONS
from ..target import Abilities, Block
from .cache import cache_folder, exclusively
from .process import environment
from .source import Source, digest
from .toolchain import GoFailed, Toolchain
from .workspace import Workspace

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

    @property
    def sources(self) -> list[Source]:
        return [self.source, self.core] if self.core else [self.source]

    def description(self) -> Description:
        return msgspec.json.decode(self.program.with_suffix(".json").read_bytes(), type=Description)


def program_for(sources: Sequence[Source], toolchain: Toolchain, own: Path | None = None) -> Path:
    """Its name stands for all that goes into it. `own` is a folder with a further `build.py` and `go`."""
    here = Path(__file__).parent
    files = [here / "overlay.py", here / "workspace.py"]
    for folder in filter(None, (here, own)):
        files += [folder / "build.py", *filter(Path.is_file, (folder / "go").rglob("*"))]
    identity = (
        f"{digest(here.parent, files)} {toolchain.version} {os.uname().machine} {_fingerprints(sources)}"
    )
    return cache_folder() / f"driver-{hashlib.sha256(identity.encode()).hexdigest()[:20]}"


def _fingerprints(sources: Sequence[Source]) -> list[str]:
    return [source.fingerprint() for source in sources]


def build_once(
    driver: Driver,
    toolchain: Toolchain,
    space: AbstractContextManager[Workspace],
    doing: AbstractContextManager[object],
    description: Description | None = None,
) -> Driver:
    """The two contexts are entered only if it has to be built. One that cannot describe itself gets `description`."""
    with exclusively(driver.program):
        if not (driver.program.exists() and driver.program.with_suffix(".json").exists()):
            with doing:
                _build(driver, toolchain, space, description)
            _evict_oldest()
        driver.program.touch()
    return driver


def _build(
    driver: Driver,
    toolchain: Toolchain,
    fresh: AbstractContextManager[Workspace],
    description: Description | None,
) -> None:
    project, partial = driver.source.project, driver.program.with_suffix(".partial")
    before = _fingerprints(driver.sources)
    cover = ["-cover", "-covermode=set", f"-coverpkg=yunicheck/command,{project.module}/pkg/..."]
    try:
        with fresh as space:
            # The counters would be races themselves.
            flags = [*space.flags, *(["-race"] if space.race else cover), "-ldflags=-checklinkname=0 -s -w"]
            toolchain.run("build", *flags, "-o", str(partial), "./command", cwd=space.folder, cgo=space.race)
    except GoFailed as error:
        unfit = "yunicheck/driver" in str(error) or "relocation target" in str(error)
        hint = f"\nThe driver does not fit this {project.noun}. {project.oldest}" if unfit else ""
        raise CannotRun(
            f"{project.noun.title()} {driver.source.label} does not build:\n{error}{hint}"
        ) from error
    description = description or _describe(partial, driver.source)
    if _fingerprints(driver.sources) != before:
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
