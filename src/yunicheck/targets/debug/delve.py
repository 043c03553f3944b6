"""Delve's terminal on a driver that reads its requests from a file.

Nothing waits for a reply, so there is no hang timer, and Delve's `restart` plays the scenario again.
"""

import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import msgspec

from ...scenario.errors import CannotRun
from ..driver.build import Driver
from ..driver.overlay import GO_SOURCE
from ..driver.process import environment
from ..driver.toolchain import find_toolchain
from ..shim.build import GO_FILES

_HOW_TO_GET_DELVE = (
    "Get the latest with `go install github.com/go-delve/delve/cmd/dlv@latest`, "
    "and put `$(go env GOPATH)/bin` on PATH."
)
# The driver inherits Delve's environment, so that has only what Delve's terminal reads.
_FOR_DELVE = ("HOME", "XDG_CONFIG_HOME", "PATH", "TERM", "EDITOR", "DELVE_EDITOR", "PAGER", "DELVE_PAGER")


def find_delve() -> str:
    delve = shutil.which("dlv")
    if delve is None:
        raise CannotRun(f"--debug needs Delve, and there is no `dlv` on PATH. {_HOW_TO_GET_DELVE}")
    return delve


def before_step(number: int, step: str) -> bytes:
    """The request at which Delve can stop."""
    return msgspec.json.encode({"op": "before-step", "number": number, "step": step}) + b"\n"


def run_delve(driver: Driver, requests: bytes, first_stop: int, log_level: str) -> None:
    """Runs until the user leaves Delve. It stops at each `before_step` from the number `first_stop` on."""
    commands = [
        *(
            f"config substitute-path {_quoted(start)} {_quoted(str(folder))}"
            for start, folder in _source_folders(driver).items()
            if "\n" not in str(folder)
        ),
        "break step yunicheck/driver.beforeStep",
        f"condition step number >= {first_stop}",
        "on step print step",
        "continue",
    ]
    variables = environment() | {name: os.environ[name] for name in _FOR_DELVE if name in os.environ}
    # Delve needs its garbage collector, and the driver turns its own off.
    del variables["GOGC"]
    with tempfile.TemporaryDirectory(prefix="yunicheck-") as scratch:
        init, stdin = Path(scratch, "init"), Path(scratch, "requests")
        init.write_text("\n".join(commands) + "\n", "utf-8", "surrogateescape")
        stdin.write_bytes(requests)
        flags = [f"--init={init}", f"--redirect=stdin:{stdin}", "--allow-non-terminal-interactive"]
        command = [find_delve(), "exec", *flags, str(driver.program), "--", "serve", "nowhere", log_level]
        # Ctrl-C is how Delve is told to halt the scheduler.
        usual = signal.signal(signal.SIGINT, lambda *_: None)
        try:
            status = subprocess.run(command, env=variables, check=False).returncode
        except OSError as error:
            raise CannotRun(f"Cannot run {command[0]}: {error.strerror}. {_HOW_TO_GET_DELVE}") from error
        finally:
            signal.signal(signal.SIGINT, usual)
    if status != 0:
        raise CannotRun(
            f"Delve ended with status {status}. It may be too old for your Go. {_HOW_TO_GET_DELVE}"
        )


def _source_folders(driver: Driver) -> dict[str, Path]:
    """The folder for each prefix of the program's file names, which -trimpath has made names of modules.

    The first prefix that matches counts.
    """
    toolchain, folders = find_toolchain(), {}
    info = toolchain.run("version", "-m", "-json", str(driver.program), cwd=driver.program.parent)
    # A driver is kept by content, so it may have been built from a copy of the tree.
    chosen = {source.project.module: source.folder for source in driver.sources}
    for module in json.loads(info)["Deps"]:
        used = module.get("Replace") or module
        if used["Path"].startswith((".", "/")):
            folder = GO_SOURCE / used["Path"]
        else:
            escaped = re.sub("[A-Z]", lambda capital: f"!{capital[0].lower()}", _versioned(used))
            folder = toolchain.module_cache / escaped
        folders[_versioned(module)] = chosen.get(module["Path"], folder)
    own = {f"yunicheck/driver/{file.name}": file for file in GO_FILES} | {"yunicheck": GO_SOURCE}
    return folders | own | {"": toolchain.root / "src"}


def _versioned(module: dict[str, str]) -> str:
    return f"{module['Path']}@{module.get('Version', '')}"


def _quoted(word: str) -> str:
    return '"' + word.replace("\\", "\\\\").replace('"', '\\"') + '"'
