"""Where the source of a driver is. It is built with -trimpath, so it names modules and not folders."""

import re
from pathlib import Path

import msgspec
from msgspec import Struct

from ..driver.build import Driver
from ..driver.overlay import GO_SOURCE
from ..driver.toolchain import Toolchain
from ..shim.build import GO_FILES


class _Module(Struct):
    Path: str
    Version: str = ""
    Replace: "_Module | None" = None


class _BuildInfo(Struct):
    Deps: list[_Module]


def source_folders(driver: Driver, toolchain: Toolchain) -> dict[str, Path]:
    """The folder for each prefix of the file names in the program. The first prefix that matches counts."""
    answer = toolchain.run("version", "-m", "-json", str(driver.program), cwd=driver.program.parent)
    # A driver is kept by content, so it may have been built from a copy of the tree.
    chosen = {source.project.module: source.folder for source in driver.sources}
    modules = {
        f"{each.Path}@{each.Version}": chosen.get(each.Path) or _folder(each.Replace or each, toolchain)
        for each in msgspec.json.decode(answer, type=_BuildInfo).Deps
    }
    own = {f"yunicheck/driver/{file.name}": file for file in GO_FILES} | {"yunicheck": GO_SOURCE}
    return modules | own | {"": toolchain.root / "src"}


def _folder(module: _Module, toolchain: Toolchain) -> Path:
    if module.Path.startswith((".", "/")):
        return GO_SOURCE / module.Path
    name = f"{module.Path}@{module.Version}"
    return toolchain.module_cache / re.sub("[A-Z]", lambda capital: f"!{capital[0].lower()}", name)
