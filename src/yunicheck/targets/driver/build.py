"""Building the driver for a core, a shim or the race detector, once."""

import hashlib
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ...scenario.defaults import RELEASED, Defaults
from ...scenario.errors import BadInput, CannotRun
from ...scenario.operations import CORE_OPERATIONS
from ...scenario.queue_settings import ROWS
from ...scenario.snapshot import Crash
from ..target import Abilities, Block
from .cache import Seal, cache_folder, exclusively
from .defaults import DECLARED, Declarations, on_a_plain_start
from .process import ANSWER_LIMIT_S, Died, Process, retry_if_killed
from .renames import REMOVED, Misfit, Renames, undefined_in
from .settings import FILE_NAME
from .source import CORE, SHIM, Source, digest, find_source
from .toolchain import GoFailed, Toolchain, find_toolchain
from .workspace import Workspace, workspace

Kind = Literal["stepped", "race", "debug"]
Announce = Callable[[str], AbstractContextManager[object]]
"""Shows a line of progress for as long as its context lasts."""

_EVERY_CORE_HAS = frozenset(
    {"acls", "app-limits", "outside", "placement-rules", "policies", "preemption-policy", "reservations"}
)
# Each is about 25 MB, or 70 with a shim, and every edit of a working tree makes a new one.
_DRIVERS_KEPT = 40
_BUILT_FROM = ("driver/*.py", "*/build.py", "*/go/**/*.go*")
_UNREADABLE = "is no constant or variable with a fixed value"


class Description(Struct):
    """What `driver describe` prints, and our notes from the build."""

    misfits: tuple[Misfit, ...] = ()
    fields: dict[str, bool] = {}
    """Whether each that the driver looks for is there."""
    has: dict[str, bool] = {}
    routes: tuple[str, ...] = RELEASED.routes
    defaults: Defaults = RELEASED
    blocks: list[Block] = []
    notes: tuple[str, ...] = ()
    crash: Crash | None = None
    """Of a package's `init`, which leaves all else unknown."""

    def abilities(self) -> Abilities:
        lacks = {name for name, present in self.has.items() if not present}
        features = _EVERY_CORE_HAS | (self.has.keys() - lacks - CORE_OPERATIONS)
        return Abilities(CORE_OPERATIONS - lacks, features, defaults=self.defaults)


class Driver(Struct, frozen=True):
    source: Source
    program: Path
    core: Source | None = None
    """Behind a shim, the one that the user chose."""
    kind: Kind = "stepped"

    @property
    def sources(self) -> list[Source]:
        return [self.source, self.core] if self.core else [self.source]

    def description(self) -> Description:
        return msgspec.json.decode(self.program.with_suffix(".json").read_bytes(), type=Description)


def build_driver(name: str, *, beside: Path | None = None, announce: Announce = nullcontext) -> Driver:
    """For a core alone."""
    toolchain = find_toolchain()
    source = find_source(name, toolchain, beside)
    doing = announce(f"Building the driver for core {source.label} with {toolchain.version}")
    return build_once(driver_for(toolchain, source), toolchain, workspace(source, toolchain), doing)


def driver_for(
    toolchain: Toolchain, source: Source, core: Source | None = None, kind: Kind = "stepped"
) -> Driver:
    """Not yet built. Its program's name stands for all that goes into it."""
    targets = Path(__file__).parents[1]
    ours = digest(targets, (file for pattern in _BUILT_FROM for file in targets.glob(pattern)))
    theirs = _fingerprints([source, core] if core else [source])
    identity = f"{kind} {source.project.noun} {ours} {theirs} {toolchain.version} {os.uname().machine} {ROWS}"
    name = f"driver-{hashlib.sha256(identity.encode()).hexdigest()[:20]}"
    return Driver(source, cache_folder() / name, core, kind)


def _fingerprints(sources: Sequence[Source]) -> list[str]:
    return [*(source.fingerprint() for source in sources), Renames(sources).go_map()]


def build_once(
    driver: Driver,
    toolchain: Toolchain,
    space: AbstractContextManager[Workspace],
    doing: AbstractContextManager[object],
    description: Description | None = None,
) -> Driver:
    """The two contexts are entered only if it has to be built. One that cannot describe itself gets `description`."""
    seal = Seal(driver.program, lambda: (driver.program, driver.program.with_suffix(".json")))
    with exclusively(driver.program):
        if not seal.holds():
            with doing:
                _build(driver, toolchain, space, description)
            # A hang may have been the machine's, and must not be remembered.
            crash = driver.description().crash
            if not (crash and crash.kind == "hang"):
                seal.write()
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
    before, renames = _fingerprints(driver.sources), Renames(driver.sources)
    try:
        with fresh as space:
            renames.apply(space.folder / "driver")
            flags = [*space.flags, *_flags(driver), "-o", str(partial)]
            toolchain.run("build", *flags, "./command", cwd=space.folder, cgo=driver.kind == "race")
    except GoFailed as error:
        renames.refuse(undefined_in(str(error), renames.names))
        unfit = "yunicheck/driver" in str(error)
        hint = f"\nThe driver does not fit this {project.noun}. {project.oldest}" if unfit else ""
        raise CannotRun(
            f"{project.noun.title()} {driver.source.label} does not build:\n{error}{hint}"
        ) from error
    declarations = Declarations(space.core.folder)
    declared = declarations.defaults(renames.names)
    try:
        description = description or retry_if_killed(_describe, partial, driver.source, declared)
        if not description.crash:
            renames.refuse_unknown(description.fields)
        unread = [key for key in DECLARED if key not in declared and key not in renames.removed]
        misnamed = [
            Misfit(key, f"{renames.names[key]} {_UNREADABLE}") for key in unread if key in renames.names
        ]
        renames.refuse([*description.misfits, *misnamed])
    except (BadInput, CannotRun):
        partial.unlink()
        raise
    if _fingerprints(driver.sources) != before:
        raise CannotRun(f"{driver.source.label} changed while it was being built. Run again.")
    description.defaults = declarations.with_words(description.defaults)
    # An old release simply lacks some.
    description.notes = (*space.notes, *(_assumed(key) for key in unread if not space.core.version))
    driver.program.with_suffix(".json").write_bytes(msgspec.json.encode(description))
    partial.replace(driver.program)


def _assumed(key: str) -> str:
    return (
        f"{key} {_UNREADABLE}, so the releases' value is assumed. If the value is now in another, add "
        f"`{key}: NEW_NAME` to {FILE_NAME}, or `{key}: {REMOVED}` if it is gone."
    )


def _flags(driver: Driver) -> list[str]:
    link, project = "-ldflags=-checklinkname=0", driver.source.project
    if driver.kind == "debug":
        # The rest stays optimised, and so comes from Go's build cache.
        plain = (CORE.module, SHIM.module, "yunicheck")
        return [link, *(f"-gcflags={module}/...=-N -l" for module in plain)]
    cover = ["-cover", "-covermode=count", f"-coverpkg=yunicheck/command,{project.module}/pkg/..."]
    # The counters would be races themselves.
    return [f"{link} -s -w", *(["-race"] if driver.kind == "race" else cover)]


def _describe(program: Path, source: Source, declared: Mapping[str, int | str]) -> Description:
    with closing(Process(program, "describe")) as process:
        try:
            told = msgspec.json.decode(process.receive(ANSWER_LIMIT_S), type=Description)
        except Died as death:
            if death.crash.kind == "panic" and not death.crash.stacks:
                # None of YuniKorn's code was running.
                raise CannotRun(f"The driver fails on {source.label}: {death.crash.text}") from None
            return Description(crash=death.crash)
    started = Defaults(*on_a_plain_start(program), told.routes)
    told.defaults = replace(started, **{DECLARED[key]: value for key, value in declared.items()})
    told.fields |= {key: key in declared for key in DECLARED}
    return told


def _evict_oldest() -> None:
    programs = [file for file in cache_folder().glob("driver-*") if not file.suffix]
    for program in sorted(programs, key=lambda file: file.stat().st_mtime)[:-_DRIVERS_KEPT]:
        for suffix in ("", ".json", ".sum", ".facts", ".digests"):
            program.with_suffix(suffix).unlink(missing_ok=True)
