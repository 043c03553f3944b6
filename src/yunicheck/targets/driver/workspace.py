"""A throw-away Go module in which the driver depends on one yunikorn-core."""

import json
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from msgspec import Struct

from ...scenario.errors import CannotRun
from ...scenario.queue_settings import ROWS, QueueSettings, Row
from .overlay import GO_SOURCE, write_overlay
from .renames import BUILD_TAG, Renames
from .source import Source, download
from .toolchain import GoFailed, Toolchain

INTERFACE = "github.com/apache/yunikorn-scheduler-interface"
LOCKS = "github.com/sasha-s/go-deadlock"

# A tag of each series, with the last month in which its master was still alike.
_RELEASES = {"v1.6.0-1": "202409", "v1.7.0": "202506", "v1.8.0": "202601", "v1.9.0": "202607"}


class Workspace(Struct, frozen=True):
    folder: Path
    core: Source
    flags: tuple[str, ...]
    """For `go build` and `go vet`."""
    notes: tuple[str, ...]


class Module(Struct, frozen=True):
    Path: str
    Version: str = ""


class GoMod(Struct, frozen=True):
    """The go.mod of a core or a shim."""

    folder: Path
    required: dict[str, str]
    """The version of each module."""
    replaced: dict[str, Module]

    @staticmethod
    def read(source: Source, toolchain: Toolchain) -> "GoMod":
        edit = json.loads(toolchain.run("mod", "edit", "-json", "go.mod", cwd=source.folder))
        required = {each["Path"]: each["Version"] for each in edit.get("Require") or ()}
        replaced = {each["Old"]["Path"]: Module(**each["New"]) for each in edit.get("Replace") or ()}
        return GoMod(source.folder, required, replaced)

    def replacement(self, module: str) -> str:
        """Its `replace` line, for a go.mod in another folder."""
        new = self.replaced[module]
        target = f"{new.Path} {new.Version}" if new.Version else _quoted((self.folder / new.Path).resolve())
        return f"replace {module} => {target}"


@contextmanager
def workspace(source: Source, toolchain: Toolchain, shim: GoMod | None = None) -> Iterator[Workspace]:
    with tempfile.TemporaryDirectory(prefix="yunicheck-") as scratch:
        folder = Path(scratch)
        for part in ("command", "driver", "locks"):
            shutil.copytree(GO_SOURCE / part, folder / part)
        _fill_in(folder / "driver" / "checkout.go", source)
        (folder / "locks" / "go.mod").write_text(f"module {LOCKS}\n\ngo 1.25\n", "utf-8")
        manifest, notes = module_manifest(source, toolchain, shim)
        (folder / "go.mod").write_text(f"{manifest}replace {LOCKS} => ./locks\n", "utf-8")
        if (source.folder / "go.sum").exists():
            shutil.copyfile(source.folder / "go.sum", folder / "go.sum")
        overlay = write_overlay(toolchain, folder / "overlay")
        tags = BUILD_TAG + ",prefilter" * _declares(source, "mock", ") PreFilterPredicates")
        yield Workspace(folder, source, ("-trimpath", f"-overlay={overlay}", f"-tags={tags}"), notes)


def module_manifest(
    source: Source, toolchain: Toolchain, shim: GoMod | None = None
) -> tuple[str, tuple[str, ...]]:
    """A go.mod that depends on this core, and what the user should know about it."""
    interface, notes = _interface([GoMod.read(source, toolchain), *filter(None, [shim])], toolchain)
    return "\n".join(["module yunicheck", "go 1.25.0", *depend_on(source), interface, ""]), notes


def _interface(users: list[GoMod], toolchain: Toolchain) -> tuple[str, tuple[str, ...]]:
    """Its `replace` line, with notes. Replacements are not inherited, and only this one affects what the core does."""
    if replacing := [each for each in users if INTERFACE in each.replaced]:
        return replacing[0].replacement(INTERFACE), ()
    core, *others = (each.required.get(INTERFACE, "") for each in users)
    stand_ins = {core: nearest_release(INTERFACE, core, toolchain)}
    # If the shim's cannot be had, it may still build with the core's.
    with suppress(CannotRun):
        stand_ins |= {pin: nearest_release(INTERFACE, pin, toolchain) for pin in others}
    # Go would take the higher version, but master's commits are all v0.0.0, which is lower than any release.
    pinned = max(stand_ins, key=lambda pin: _date(stand_ins[pin], toolchain))
    available = stand_ins[pinned]
    note = f"The scheduler interface {pinned} could not be downloaded; {available} stands in."
    return f"replace {INTERFACE} => {INTERFACE} {available}", (note,) * (available != pinned)


def _date(interface: str, toolchain: Toolchain) -> str:
    return str(json.loads(Path(download(toolchain, INTERFACE, interface).Info).read_bytes()).get("Time", ""))


def depend_on(source: Source) -> list[str]:
    module = source.project.module
    in_tree = [] if source.version else [f"replace {module} => {_quoted(source.folder)}"]
    return [f"require {module} {source.version or 'v0.0.0'}", *in_tree]


def _quoted(folder: Path) -> str:
    return json.dumps(str(folder), ensure_ascii=False)


def nearest_release(module: str, pinned: str, toolchain: Toolchain) -> str:
    """YuniKorn pins pre-releases and commits of its own modules, and some module proxies serve only releases."""
    commit_month = re.search(r"[-.](\d{6})\d{8}-", pinned)
    if commit_month:
        later = [name for name, month in _RELEASES.items() if month >= commit_month[1]]
    else:
        release = pinned.partition("-")[0]
        later = [release, *(name for name in _RELEASES if _series(name) >= _series(release))]
    causes = []
    for version in dict.fromkeys([pinned, *later]):
        try:
            download(toolchain, module, version)
        except GoFailed as error:
            causes.append(str(error))
        else:
            return version
    needed = "scheduler interface that this core" if module == INTERFACE else "core that this shim"
    raise CannotRun(f"Cannot get the {needed} needs: {causes[0]}")


def _series(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:2]]


def _declares(core: Source, package: str, head: str) -> bool:
    files = (core.folder / "pkg" / package).glob("*.go")
    return any(f"{head}(".encode() in file.read_bytes() for file in files)


def has_quota_loop(core: Source) -> bool:
    name = "triggerQuotaPreemption"
    return _declares(core, "scheduler", f") {name}") or f"scheduler.Scheduler.{name}" in Renames([core]).names


def _fill_in(file: Path, core: Source) -> None:
    columns = ", ".join(map(_column, ROWS.values()))
    go = file.read_text("utf-8").replace("recordOf(queueType)", f"recordOf(queueType, {columns})")
    if has_quota_loop(core):
        go = go.replace("hasQuotaLoop = false", "hasQuotaLoop = true")
    if _declares(core, "webservice", "func compressResponse"):
        go = go.replace("hasCompression = false", "hasCompression = true")
    file.write_text(go, "utf-8")


def _column(row: Row) -> str:
    """In Go. The usual value is left out, so that a core without the field gives the same digests."""
    name, kind = row.go.split()
    column = "column" if row.in_every_core else "optionalColumn"
    other = "int64(value)" if "int" in kind else "value.String()"
    value = {"bool": "value", "time.Duration": "value.Milliseconds()"}.get(kind, other)
    write = f"writeUnless({json.dumps(getattr(QueueSettings(), row.field))}, out, name, {value})"
    return f'{column}("{row.field}", "{name}", func(out *encoder, name string, value {kind}) {{ {write} }})'
