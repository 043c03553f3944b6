"""Building a driver again, with symbols and with YuniKorn's code unoptimised."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from msgspec.structs import replace

from ..driver.build import Announce, Driver, build_once, program_for
from ..driver.source import SHIM
from ..driver.toolchain import Toolchain, find_toolchain
from ..driver.workspace import Workspace, workspace
from ..shim.build import FOLDER, shim_workspace


def build_debug_driver(stepped: Driver, *, announce: Announce = nullcontext) -> Driver:
    """For the same core or shim. It lives in the cache as any other driver does."""
    toolchain, source = find_toolchain(), stepped.source
    usual = program_for(stepped.sources, toolchain, *[FOLDER] * (source.project == SHIM))
    driver = replace(stepped, program=usual.with_name(f"{usual.name}-debug"))
    doing = announce(f"Building {source.project.noun} {source.label} for the debugger")
    return build_once(driver, toolchain, _workspace(driver, toolchain), doing, stepped.description())


@contextmanager
def _workspace(driver: Driver, toolchain: Toolchain) -> Iterator[Workspace]:
    source = driver.source
    with (
        shim_workspace(source, driver.core, toolchain)
        if source.project == SHIM
        else workspace(source, toolchain)
    ) as space:
        yield replace(space, kind="debug")
