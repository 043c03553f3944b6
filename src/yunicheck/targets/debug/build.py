"""Building a driver again, with symbols and with YuniKorn's code unoptimised."""

from contextlib import nullcontext

from ..driver.build import Announce, Driver, build_once, driver_for
from ..driver.toolchain import find_toolchain
from ..shim.build import workspace_of


def build_debug_driver(stepped: Driver, *, announce: Announce = nullcontext) -> Driver:
    """For the same core or shim. It lives in the cache as any other driver does."""
    toolchain, source = find_toolchain(), stepped.source
    driver = driver_for(toolchain, source, stepped.core, "debug")
    doing = announce(f"Building {source.project.noun} {source.label} for the debugger")
    return build_once(driver, toolchain, workspace_of(driver, toolchain), doing, stepped.description())
