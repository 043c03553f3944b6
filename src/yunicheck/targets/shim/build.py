"""Building the driver for one shim and the core behind it. Only this downloads and compiles Kubernetes."""

import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from msgspec.structs import replace

from ...scenario.errors import CannotRun
from ..driver.build import Announce, Driver, build_once, driver_for
from ..driver.source import MODULE, SHIM, Source, find_module, find_source
from ..driver.toolchain import Toolchain, find_toolchain
from ..driver.workspace import INTERFACE, LOCKS, GoMod, Workspace, depend_on, nearest_release, workspace

GO_FILES = sorted((Path(__file__).parent / "go").glob("*.go"))
# Kubernetes is most of a cold build and little of a run, and is compiled sooner like this.
_QUICKLY = "-gcflags=k8s.io/...=-l -dwarf=false"


def build_shim_driver(
    name: str, core: str | None = None, *, beside: Path | None = None, announce: Announce = nullcontext
) -> Driver:
    """Without `core`, on the one that the shim's go.mod names."""
    toolchain = find_toolchain()
    shim = find_source(name, toolchain, beside, SHIM)
    other = find_source(core, toolchain) if core else _replaced_core(shim, toolchain)
    driver = driver_for(toolchain, shim, other)
    doing = f"Building the driver for shim {shim.label} with {toolchain.version} (the first takes minutes)"
    return build_once(driver, toolchain, shim_workspace(shim, other, toolchain), announce(doing))


def _replaced_core(shim: Source, toolchain: Toolchain) -> Source | None:
    """A shim is often developed with `replace` pointing at a checkout of the core."""
    new = None if shim.version else GoMod.read(shim, toolchain).replaced.get(MODULE)
    if new is None:
        return None
    if new.Version and new.Path != MODULE:
        raise CannotRun(
            f"{shim.label} replaces the core with {new.Path}. Give a checkout of that with --core."
        )
    if new.Version:
        return find_module(new.Version, toolchain)
    return find_source(str((shim.folder / new.Path).resolve()), toolchain)


def workspace_of(driver: Driver, toolchain: Toolchain) -> AbstractContextManager[Workspace]:
    """With or without a shim."""
    if driver.source.project == SHIM:
        return shim_workspace(driver.source, driver.core, toolchain)
    return workspace(driver.source, toolchain)


@contextmanager
def shim_workspace(shim: Source, core: Source | None, toolchain: Toolchain) -> Iterator[Workspace]:
    theirs = GoMod.read(shim, toolchain)
    notes: tuple[str, ...] = ()
    if core is None:
        core, notes = _pinned_core(theirs.required.get(MODULE, ""), toolchain)
    with workspace(core, toolchain, theirs) as space:
        for file in GO_FILES:
            shutil.copy(file, space.folder / "driver")
        # Replacements are not inherited, and Kubernetes' modules cannot be used without theirs.
        lines = [
            *depend_on(shim),
            *([f"replace {MODULE} => {MODULE} {core.version}"] if core.version else []),
            *(theirs.replacement(old) for old in theirs.replaced if old not in (MODULE, INTERFACE, LOCKS)),
        ]
        with (space.folder / "go.mod").open("a", encoding="utf-8") as manifest:
            manifest.write("\n".join(lines) + "\n")
        if (shim.folder / "go.sum").exists():
            with (space.folder / "go.sum").open("ab") as sums:
                sums.write((shim.folder / "go.sum").read_bytes())
        yield replace(space, flags=(*space.flags, _QUICKLY), notes=notes + space.notes)


def _pinned_core(pinned: str, toolchain: Toolchain) -> tuple[Source, tuple[str, ...]]:
    try:
        version = nearest_release(MODULE, pinned, toolchain)
    except CannotRun as error:
        raise CannotRun(f"{error}\nGive a checkout of yunikorn-core with --core.") from error
    note = f"The core {pinned} that the shim names could not be downloaded; {version} stands in."
    return find_module(version, toolchain), () if version == pinned else (note,)
