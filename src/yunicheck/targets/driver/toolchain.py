"""Finding a Go toolchain whose runtime the overlay knows, and running it."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import msgspec
from msgspec import Struct

from ...scenario.errors import CannotRun
from .cache import cache_folder, cached_folder

SUPPORTED = ("1.25", "1.26", "1.27")
HOW_TO_GET_GO = (
    f"yunicheck supports Go {', '.join(SUPPORTED)}. Install one from https://go.dev/dl/, or have any Go from "
    "1.21 on fetch one: export GOTOOLCHAIN=go1.26.8"
)


class GoFailed(CannotRun):
    """A go command failed. The message is what it printed."""


class Toolchain(Struct, frozen=True):
    root: Path
    version: str
    module_cache: Path

    def run(self, *arguments: str, cwd: Path, cgo: bool = False) -> str:
        settings = {
            "GOROOT": str(self.root),
            "GOTOOLCHAIN": "local",
            "GOWORK": "off",
            # The user's own flags could vendor, instrument or cross-compile the driver.
            "GOFLAGS": "-mod=mod -buildvcs=false",
            "GOOS": "",
            "GOARCH": "",
            "GOEXPERIMENT": "",
            "CGO_ENABLED": str(int(cgo)),
            "GIT_TERMINAL_PROMPT": "0",
        }
        return _run([str(self.root / "bin" / "go"), *arguments], cwd, os.environ | settings)


def find_toolchain() -> Toolchain:
    go = shutil.which("go")
    if go is None:
        raise CannotRun(f"The real core needs Go, and there is no `go` on PATH. {HOW_TO_GET_GO}")
    try:
        # Outside any module, whose go.mod could ask for another toolchain.
        answer = _run([go, "env", "-json", "GOROOT", "GOVERSION", "GOMODCACHE"], cache_folder(), None)
        found = msgspec.json.decode(answer, type=dict[str, str])
    except (GoFailed, msgspec.DecodeError) as error:
        raise CannotRun(f"{go} does not work: {error}\n{HOW_TO_GET_GO}") from error
    version = found.get("GOVERSION") or "an unknown version"
    release = re.match(r"go(\d+\.\d+)", version)
    if release is None or release[1] not in SUPPORTED:
        raise CannotRun(f"{go} is {version}. {HOW_TO_GET_GO}")
    root, module_cache = Path(found["GOROOT"]), Path(found["GOMODCACHE"])
    if root.is_relative_to(module_cache):
        root = _copy_out(root)
    return Toolchain(root, version.split()[0], module_cache)


def _copy_out(root: Path) -> Path:
    """Go refuses overlays beneath its module cache, where downloaded toolchains live."""

    def copy(to: Path) -> None:
        shutil.copytree(root, to)
        # The module cache is read-only, and the user must be able to delete this one.
        for folder, _, _ in os.walk(to):
            Path(folder).chmod(0o755)

    return cached_folder(root.name, copy, by_size=True)


def _run(command: list[str], cwd: Path, environment: dict[str, str] | None) -> str:
    done = subprocess.run(
        command,
        cwd=cwd,
        env=environment,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if done.returncode != 0:
        lines = [line for line in done.stderr.splitlines() if not line.startswith("go: downloading")]
        raise GoFailed("\n".join(lines[:20]) or done.stdout.strip())
    return done.stdout
