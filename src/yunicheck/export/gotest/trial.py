"""Running a test on a stock core with the stock runtime, to see that it fails, and why."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ...results.result import Finding
from ...targets.driver.source import Source
from ...targets.driver.toolchain import GoFailed, find_toolchain
from ...targets.driver.workspace import module_manifest
from . import race
from .checks import NO_CRASH, WRONG_OUTCOME
from .literals import Inexpressible
from .source import NEW_TIMERS, GoTest, write_test

# A goroutine that is paused while it holds a lock may block the other for ever.
_PATIENCE_WITH_A_PAUSE_S = 3
_ASSERTION = re.compile(
    rf"^ +\w+_test\.go:(\d+): (?:assertion failed|{WRONG_OUTCOME}):(.*(?:\n {{8}}.*)*)", re.MULTILINE
)
_PANIC = re.compile(r"^(?:panic|fatal error): .*", re.MULTILINE)


@contextmanager
def built(tests: Iterable[GoTest], core: Source) -> Iterator[Path]:
    """One binary for tests of one package."""
    toolchain = find_toolchain()
    with tempfile.TemporaryDirectory(prefix="yunicheck-") as scratch:
        # Named as the module, since gotest.tools looks there for the assertion that failed.
        folder = Path(scratch) / "yunicheck"
        folder.mkdir()
        (folder / "go.mod").write_text(module_manifest(core, toolchain)[0], "utf-8")
        if (core.folder / "go.sum").exists():
            shutil.copyfile(core.folder / "go.sum", folder / "go.sum")
        for test in tests:
            # This module has the new timers anyway, and only one file of a package may have that line.
            source = test.source.replace(f"\n{NEW_TIMERS}\npackage", "\n\npackage", 1)
            (folder / f"{test.function}_exported_test.go").write_text(source, "utf-8")
        try:
            toolchain.run(
                "test", "-c", "-vet=off", "-trimpath", "-ldflags=-s -w", "-o", "../tests", cwd=folder
            )
        except GoFailed as error:
            raise Inexpressible(f"its test does not build on core {core.label}:\n{error}") from error
        yield Path(scratch) / "tests"


def run(test: GoTest, binary: Path, *flags: str, **environment: str) -> str | None:
    """What it printed if it failed, and None if it passed."""
    # With -v a failed check is printed at once, and not lost if the wrong state then leads to a panic.
    command = [str(binary), "-test.v", f"-test.run=^{test.function}$", *flags]
    done = subprocess.run(
        command, cwd=binary.parent, env=os.environ | environment, capture_output=True, check=False
    )
    # The core logs to stderr from any goroutine, which on one pipe would cut into an assertion's lines.
    return (done.stdout + done.stderr).decode(errors="replace") if done.returncode else None


def stated_reason(test: GoTest, finding: Finding, output: str) -> str | None:
    """What a failed run says about the finding, if it failed for that."""
    signature = finding.signature
    if failed := _ASSERTION.search(output):
        reason = " ".join(failed[2].split())
        return reason if int(failed[1]) >= test.check_line else None
    panic = _PANIC.search(output)
    if not panic or "test timed out" in panic[0]:
        return None
    # A second goroutine that wants the held lock stops virtual time before the check is reached.
    is_stuck = signature.property == "no-lock-across-rm" and "the scheduler is stuck" in panic[0]
    is_there = all(function in output[panic.start() :] for function in signature.where[:1])
    return panic[0] if is_there and (signature.property == NO_CRASH or is_stuck) else None


def verdict(test: GoTest, finding: Finding, output: str | None, core: Source) -> str:
    """Why the test fails. Raises unless that is for the finding's own reason."""
    if output is None:
        raise Inexpressible(
            f"its test passes on core {core.label} with the stock runtime. Either it needs an order of "
            "goroutines or maps that a plain test does not get, or it is a false alarm: please report it."
        )
    reason = stated_reason(test, finding, output)
    if reason is None:
        other = _ASSERTION.search(output) or _PANIC.search(output)
        printed = other[0].strip() if other else output[-500:]
        raise Inexpressible(f"its test fails on core {core.label} for another reason: {printed}")
    return reason


def confirm(test: GoTest, finding: Finding, core: Source) -> str:
    with built([test], core) as binary:
        return verdict(test, finding, run(test, binary), core)


def place_to_pause(finding: Finding, core: Source) -> race.LogLine:
    """Tries each line that the core logs after the `pause` step."""
    probe = write_test(finding, pause_at=race.any_line(core))
    with built([probe], core) as binary:
        # With no line named nothing is paused, so this run fails.
        for logger, message in race.logged_after_the_pause(run(probe, binary, LOGGER="", MESSAGE="") or ""):
            limit = f"-test.timeout={_PATIENCE_WITH_A_PAUSE_S}s"
            output = run(probe, binary, limit, LOGGER=logger, MESSAGE=message)
            if output and stated_reason(probe, finding, output):
                return race.line_at(core, logger, message)
    raise Inexpressible(
        "a test can pause a goroutine only where the core logs, and no such place shows this race."
    )
