"""`export`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from ..export import jira
from ..export.finding import finding_to_export
from ..export.gotest import source, trial
from ..replay.scenarios import NamedScenario, target_for
from ..reports.progress import announce
from ..reports.terminal import tell
from ..scenario.errors import BadInput
from ..scenario.files import refuse_as_output, write_whole
from ..suspects.pointing import with_suspects
from ..targets.spec import TargetSpec
from . import common, options
from .scenarios import OneScenario, one_scenario


class Format(StrEnum):
    JIRA = "jira"
    GO = "go"
    GO_SHORT = "go-short"


_FORMATS = (
    "JIRA markup, or a Go test for yunikorn-core: go for a folder of its own, go-short for pkg/scheduler."
)


def export(
    scenario: OneScenario,
    form: Annotated[Format, Option("--format", help=_FORMATS)],
    core: options.Core = None,
    shim: options.Shim = None,
    defects: options.Defects = None,
    properties: options.Properties = None,
    output: Annotated[Path | None, Option(metavar="FILE", help="Default: standard output.")] = None,
) -> None:
    """Write a scenario's finding for a JIRA, or as a Go test. With --core, the test is run first and must fail."""
    named = one_scenario(scenario, shim)
    if shim and form is not Format.JIRA:
        raise BadInput("A Go test can be written only for the core. With --shim, use --format jira.")
    if output:
        refuse_as_output("--output", output)
    target = target_for(named, common.target_from(core, defects, shim=shim, properties=properties))
    if form is Format.JIRA:
        text = jira.render(with_suspects(finding_to_export(named, target)))
    else:
        text = _go_test(named, target, own_folder=form is Format.GO)
    if output:
        write_whole(output, text)
    else:
        sys.stdout.buffer.write(text.encode("utf-8", "backslashreplace"))
        sys.stdout.flush()


def _go_test(named: NamedScenario, target: TargetSpec, *, own_folder: bool) -> str:
    finding, pause_at = source.finding_to_test(named, target), None
    core = target.driver.source if target.driver else None
    if core and source.is_race(finding):
        with announce("Looking for a place at which the test can pause a goroutine"):
            pause_at = trial.place_to_pause(finding, core)
    test = source.write_test(finding, own_folder=own_folder, pause_at=pause_at)
    if core:
        with announce(f"Running the test on {target.label} with the stock runtime"):
            reason = trial.confirm(test, finding, core)
        tell(f"It fails there, as it should: {reason}")
    else:
        tell("The test was not run, since this is the model's finding. Give --core to run it.", "yellow")
    tell(f"In yunikorn-core, it belongs in {test.path}")
    return test.source
