"""Building the driver for one core."""

from contextlib import nullcontext
from pathlib import Path

from ..driver.build import Announce, Driver, build_once, program_for
from ..driver.source import find_source
from ..driver.toolchain import find_toolchain
from ..driver.workspace import workspace


def build_driver(name: str, *, beside: Path | None = None, announce: Announce = nullcontext) -> Driver:
    toolchain = find_toolchain()
    source = find_source(name, toolchain, beside)
    driver = Driver(source, program_for([source], toolchain))
    doing = announce(f"Building the driver for core {source.label} with {toolchain.version}")
    return build_once(driver, toolchain, workspace(source, toolchain), doing)
