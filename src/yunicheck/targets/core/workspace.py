"""A throw-away Go module in which the driver depends on one yunikorn-core."""

import json
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from msgspec import Struct

from ...scenario.errors import CannotRun
from .overlay import GO_SOURCE, write_overlay
from .source import MODULE, Source, download
from .toolchain import GoFailed, Toolchain

INTERFACE = "github.com/apache/yunikorn-scheduler-interface"
LOCKS = "github.com/sasha-s/go-deadlock"

# A tag of each series of the interface, with the last month in which its master was still alike.
_INTERFACE_RELEASES = {"v1.6.0-1": "202409", "v1.7.0": "202506", "v1.8.0": "202601", "v1.9.0": "202607"}


class Workspace(Struct, frozen=True):
    folder: Path
    flags: tuple[str, ...]
    """For `go build` and `go vet`."""
    notes: tuple[str, ...]


@contextmanager
def workspace(source: Source, toolchain: Toolchain) -> Iterator[Workspace]:
    with tempfile.TemporaryDirectory(prefix="yunicheck-") as scratch:
        folder = Path(scratch)
        for part in ("command", "driver", "locks"):
            shutil.copytree(GO_SOURCE / part, folder / part)
        (folder / "locks" / "go.mod").write_text(f"module {LOCKS}\n\ngo 1.25\n", "utf-8")
        manifest, notes = module_manifest(source, toolchain)
        (folder / "go.mod").write_text(f"{manifest}replace {LOCKS} => ./locks\n", "utf-8")
        if (source.folder / "go.sum").exists():
            shutil.copyfile(source.folder / "go.sum", folder / "go.sum")
        overlay = write_overlay(toolchain, folder / "overlay")
        yield Workspace(folder, ("-trimpath", f"-overlay={overlay}", f"-tags={_tags(source)}"), notes)


def module_manifest(source: Source, toolchain: Toolchain) -> tuple[str, tuple[str, ...]]:
    """A go.mod that depends on this core, and what the user should know about it."""
    theirs = json.loads(toolchain.run("mod", "edit", "-json", "go.mod", cwd=source.folder))
    lines = ["module yunicheck", "go 1.25.0", f"require {MODULE} {source.version or 'v0.0.0'}"]
    if source.version is None:
        lines.append(f"replace {MODULE} => {json.dumps(str(source.folder), ensure_ascii=False)}")
    notes: tuple[str, ...] = ()
    # Replacements are not inherited. Only the interface's affects what the core does.
    replaced = {each["Old"]["Path"]: each["New"] for each in theirs.get("Replace") or ()}
    if INTERFACE in replaced:
        lines.append(f"replace {INTERFACE} => {_replacement(replaced[INTERFACE], source.folder)}")
    else:
        pinned = next((each["Version"] for each in theirs["Require"] if each["Path"] == INTERFACE), "")
        available = _available_interface(pinned, toolchain)
        if available != pinned:
            lines.append(f"replace {INTERFACE} => {INTERFACE} {available}")
            notes = (f"The scheduler interface {pinned} could not be downloaded; {available} stands in.",)
    return "\n".join(lines) + "\n", notes


def _replacement(new: dict[str, Any], tree: Path) -> str:
    if "Version" in new:
        return f"{new['Path']} {new['Version']}"
    return json.dumps(str((tree / new["Path"]).resolve()), ensure_ascii=False)


def _available_interface(pinned: str, toolchain: Toolchain) -> str:
    """The core pins pre-releases and commits of the interface, and some module proxies serve only releases."""
    commit_month = re.search(r"[-.](\d{6})\d{8}-", pinned)
    if commit_month:
        later = [name for name, month in _INTERFACE_RELEASES.items() if month >= commit_month[1]]
    else:
        release = pinned.partition("-")[0]
        later = [release, *(name for name in _INTERFACE_RELEASES if _series(name) >= _series(release))]
    causes = []
    for version in dict.fromkeys([pinned, *later]):
        try:
            download(toolchain, INTERFACE, version)
        except GoFailed as error:
            causes.append(str(error))
        else:
            return version
    raise CannotRun(f"Cannot get the scheduler interface that this core needs: {causes[0]}")


def _series(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:2]]


def _tags(source: Source) -> str:
    files = (source.folder / "pkg" / "scheduler").glob("*.go")
    return "quotaloop" if any(b") triggerQuotaPreemption()" in file.read_bytes() for file in files) else ""
