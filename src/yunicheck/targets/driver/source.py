"""Which core or shim to build: a module version, a working tree, or a git revision of a working tree."""

import hashlib
import io
import os
import re
import subprocess
import tarfile
from collections.abc import Iterable
from pathlib import Path

import msgspec
from msgspec import Struct

from ...scenario.errors import BadInput, CannotRun
from ...scenario.operations import Front
from .cache import cache_folder, cached_folder
from .revisions import base_revision
from .settings import FILE_NAME, files_named
from .toolchain import GoFailed, Toolchain


class Project(Struct, frozen=True):
    noun: Front
    """Also the name of its flag."""
    repository: str
    first_series: tuple[int, int]
    oldest: str
    """A sentence that names the oldest supported versions."""
    packages: tuple[str, ...]
    """The packages whose statements make up the main coverage figure."""
    gate_steps: int
    other_packages: tuple[str, ...] = ()
    """Their coverage is reported beside it."""

    @property
    def module(self) -> str:
        return f"github.com/apache/{self.repository}"


CORE = Project(
    "core",
    "yunikorn-core",
    (1, 6),
    "The oldest supported are v1.6.0 and master commit 1ee27745 (August 2024).",
    ("pkg/scheduler", "pkg/scheduler/objects", "pkg/scheduler/ugm"),
    400_000,
    (
        "pkg/scheduler/placement",
        "pkg/webservice",
        "pkg/events",
        "pkg/metrics",
        "pkg/rmproxy",
        "pkg/common/configs",
    ),
)
SHIM = Project(
    "shim",
    "yunikorn-k8shim",
    (1, 8),
    "The oldest supported shim is v1.8.0.",
    ("pkg/cache", "pkg/cache/external", "pkg/dispatcher"),
    60_000,
)
MODULE = CORE.module

_RELEASE = re.compile(r"v?(\d+)\.(\d+)\.\d+(-[\w.]+)?", re.IGNORECASE)
_COMMIT = re.compile(r"[0-9a-f]{7,40}")
# A change to the interface is developed with `replace` pointing at a checkout of it.
_LOCAL_INTERFACE = re.compile(
    r'^[^/\n]*/apache/yunikorn-scheduler-interface\b.*=>\s*"?([./][^"\n]*?)"?\s*$', re.M
)


class Source(Struct, frozen=True):
    label: str
    """As the user named it."""
    folder: Path
    version: str | None
    """The module version. None for a tree."""
    project: Project = CORE
    notes: tuple[str, ...] = ()
    """How the name was understood, where that could surprise."""

    def fingerprint(self) -> str:
        return self.version or self.contents()

    def contents(self) -> str:
        """A digest of all that is built."""
        manifest = self.folder / "go.mod"
        beside = _LOCAL_INTERFACE.findall(manifest.read_text("utf-8", "replace"))
        interfaces = (digest(self.folder / each, (self.folder / each).rglob("*.go")) for each in beside)
        return " ".join([digest(self.folder, [manifest, *_built_files(self.folder)]), *interfaces])


def digest(root: Path, files: Iterable[Path]) -> str:
    summary = hashlib.sha256()
    for file in sorted(files):
        summary.update(bytes(file.relative_to(root)) + b"\0" + hashlib.sha256(file.read_bytes()).digest())
    return summary.hexdigest()


def _built_files(tree: Path) -> list[Path]:
    return [
        file for file in (tree / "pkg").rglob("*") if file.is_file() and not file.name.endswith("_test.go")
    ]


def find_source(
    name: str, toolchain: Toolchain, beside: Path | None = None, project: Project = CORE
) -> Source:
    """`beside` is a working tree whose git revisions `name` may also stand for."""
    path = Path(os.path.expanduser(name))  # noqa: PTH111 - pathlib's raises for an unknown user
    if beside and not (path / "go.mod").exists() and (revision := base_revision(beside, name)):
        return Source(revision.label, _export(beside, revision.commit), None, project, revision.notes)
    if path.is_dir() and name:
        return _tree(name, path.resolve(), project)
    if not name or name.startswith((".", "/", "~")) or path.exists():
        raise BadInput(
            f"{name!r} is not a folder. Give a checkout of {project.repository}, a tag or a commit."
        )
    if beside and (beside / ".git").exists() and not (_RELEASE.fullmatch(name) or _COMMIT.fullmatch(name)):
        # Upstream's branch of that name is not what was meant.
        raise BadInput(f"{beside} has no revision {name!r}. In a shallow clone, fetch it first.")
    return find_module(name, toolchain, project)


def _tree(name: str, folder: Path, project: Project) -> Source:
    manifest = folder / "go.mod"
    text = manifest.read_text("utf-8", "replace") if manifest.is_file() else ""
    if not re.search(rf"^module\s+{re.escape(project.module)}\s*$", text, re.MULTILINE):
        raise BadInput(
            f"{name} is not a checkout of {project.repository}: it has no go.mod for {project.module}."
        )
    return Source(name, folder, None, project)


def find_module(name: str, toolchain: Toolchain, project: Project = CORE) -> Source:
    release = _RELEASE.fullmatch(name)
    query = "v" + name.lower().removeprefix("v") if release else name
    if release and (0, 0) < (int(release[1]), int(release[2])) < project.first_series:
        raise CannotRun(f"{project.repository} {query} is too old. {project.oldest}")
    try:
        found = download(toolchain, project.module, query)
    except GoFailed as error:
        raise CannotRun(
            f"Cannot get {project.repository} {name} as a Go module: {error}\n"
            "Check the tag or commit, or give a checkout of it instead."
        ) from error
    return Source(query, Path(found.Dir), found.Version, project)


class Download(Struct):
    Version: str = ""
    Dir: str = ""
    Info: str = ""
    Error: str = ""


def download(toolchain: Toolchain, module: str, query: str) -> Download:
    try:
        answer = toolchain.run("mod", "download", "-json", f"{module}@{query}", cwd=cache_folder())
    except GoFailed as error:
        # With -json, most causes come as JSON too.
        if not str(error).startswith("{"):
            raise
        raise GoFailed(" ".join(msgspec.json.decode(str(error), type=Download).Error.split())) from error
    return msgspec.json.decode(answer, type=Download)


def _export(tree: Path, commit: str) -> Path:
    """Unpacks a commit into the cache, which touches neither the tree nor its .git."""

    def git(*arguments: str) -> bytes:
        done = subprocess.run(["git", *arguments], cwd=tree, capture_output=True, check=False)
        if done.returncode != 0:
            raise CannotRun(f"Cannot read commit {commit[:12]}: {done.stderr.decode(errors='replace')}")
        return done.stdout

    def extract(folder: Path, *paths: str) -> None:
        """Skips the paths that the commit lacks."""
        there = (
            git("ls-tree", "-z", "--name-only", commit, "--", *paths).decode().split("\0")[:-1]
            if paths
            else []
        )
        if there:
            with tarfile.open(fileobj=io.BytesIO(git("archive", commit, "--", *there))) as archive:
                # Python has filters only from 3.11.4, and warns without one from 3.12.
                archive.extraction_filter = getattr(tarfile, "data_filter", None)
                archive.extractall(folder)

    def unpack(folder: Path) -> None:
        folder.mkdir()
        extract(folder, "go.mod", "go.sum", "pkg", FILE_NAME)
        extract(folder, *files_named(folder))

    return cached_folder(f"revision-{commit}", unpack)
