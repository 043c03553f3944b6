"""`replay --log`, `--dump` and `--debug`."""

import re
from collections.abc import Sequence
from contextlib import suppress
from enum import StrEnum
from itertools import compress, product
from pathlib import Path
from typing import Annotated

from msgspec import Struct
from typer import Option

from ..replay.inside import Recording, record, state_dump
from ..replay.scenarios import NamedScenario
from ..reports.progress import announce
from ..reports.terminal import new_console, say
from ..run.run import LacksOperation
from ..scenario.errors import BadInput, ConfigRejected
from ..scenario.files import refuse_as_output, write_whole
from ..targets.debug.build import build_debug_driver
from ..targets.debug.delve import find_delve, run_delve
from ..targets.driver.process import QUIET
from ..targets.spec import TargetSpec
from ..targets.target import NoDump

_LOG_LINE = re.compile(r"\d\d:\d\d:\d\d\.\d{3} ([A-Z]+) ")
_STYLES = {"DEBUG": "dim", "INFO": "", "WARN": "yellow"}


class Level(StrEnum):
    DEBUG = "debug"
    INFO = "info"
    WARN = "warn"
    ERROR = "error"


Log = Annotated[
    bool, Option("--log", help="Show the core's and the shim's own log and prints under each step.")
]
LogLevel = Annotated[Level | None, Option(help="As --log, from this level on. Default: debug.")]
DumpFile = Annotated[
    Path | None,
    Option("--dump", metavar="FILE", help="Write YuniKorn's full state dump, as it is after the last step."),
]
Debug = Annotated[bool, Option("--debug", help="Run under Delve, stopped before the failing step.")]


class DebugFlags(Struct, frozen=True):
    log_level: str | None
    dump: Path | None
    debug: bool

    def refuse_misuse(self, scenarios: Sequence[NamedScenario], real_targets: int) -> None:
        """Before any time is spent on a build."""
        for flag in compress(("--dump", "--debug", "--log"), (self.dump, self.debug, self.log_level)):
            if not real_targets:
                raise BadInput(f"{flag} looks inside the real scheduler, so it needs --core or --shim too.")
            if flag != "--log" and real_targets > 1:
                raise BadInput(f"{flag} is for one version at a time, and there are {real_targets}.")
            if flag != "--log" and len(scenarios) > 1:
                names = ", ".join(each.name for each in scenarios[:8]) + ", ..." * (len(scenarios) > 8)
                raise BadInput(f"{flag} is for one scenario at a time. Name one of {names}.")
        if self.dump:
            refuse_as_output("--dump", self.dump)
        if self.debug:
            find_delve()

    def run(self, scenarios: Sequence[NamedScenario], targets: Sequence[TargetSpec]) -> list[str]:
        """Returns notes. If a scenario cannot run, the replay that follows says why."""
        notes = []
        for target, named in product(targets, scenarios):
            with suppress(LacksOperation):
                if self.dump:
                    notes += _write_dump(self.dump, named, target)
                if self.log_level or self.debug:
                    notes += self._log_or_debug(named, target)
        return notes

    def _log_or_debug(self, named: NamedScenario, target: TargetSpec) -> list[str]:
        level, heading = self.log_level or QUIET, f"{named.name} on {target.label}"
        recording = record(named.scenario, target, level)
        if self.debug:
            _debug(recording, target, level)
        else:
            _print_log(heading, recording)
        note = f"{heading} ran differently with the log on, since logging can wait for a lock."
        return [] if recording.repeats else [f"{note} The verdict is that of the run without the log."]


def _print_log(heading: str, recording: Recording) -> None:
    """YuniKorn's own log and prints, under the step that caused them."""
    console = new_console()
    say(console, f"Log of {heading}", "bold")
    width = len(str(len(recording.passages) - 1))
    indent = " " * (width + 6)
    for each in recording.passages:
        mark, style = (">", "bold red") if each.number == recording.failing else (" ", "bold")
        say(console, f"{mark} {each.number:>{width}}  {each.action}", style)
        for line in each.output.removesuffix("\n").split("\n") if each.output else ():
            logged = _LOG_LINE.match(line)
            # A print is what the user is looking for.
            say(console, indent + line.expandtabs(4), _STYLES.get(logged[1], "red") if logged else "magenta")
        for sentence in each.waiting:
            say(console, indent + sentence, "cyan")
    say(console)


def _debug(recording: Recording, target: TargetSpec, log_level: str) -> None:
    assert target.driver
    driver = build_debug_driver(target.driver, announce=announce)
    console, stop, failure = new_console(), recording.stop, recording.failure
    say(console, f"Step {recording.failing} fails: {failure}" if failure else "No step fails.")
    say(console, f"Stopping before step {stop.number} ({stop.action}) and each later one.", "bold")
    say(console, "Try `break Application.tryAllocate`, then `continue`. `exit` leaves Delve.")
    run_delve(driver, recording.for_debugger(), stop.number, log_level)


def _write_dump(file: Path, named: NamedScenario, target: TargetSpec) -> list[str]:
    try:
        dump = state_dump(named.scenario, target)
    except ConfigRejected:
        return []
    except NoDump as error:
        return [f"{file} was not written. There is no state dump, not even of the start: {error}."]
    write_whole(file, dump.text)
    if not dump.why_earlier:
        return [f"{file} has the state dump after the last step."]
    when = f"after step {dump.steps}" if dump.steps else "of the start"
    return [f"{file} has the state dump {when}. There is no later one: {dump.why_earlier}."]
