"""`export`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from ..export import jira
from ..export.finding import finding_to_export
from ..export.gotest.source import finding_to_test, write_test
from ..export.gotest.trial import confirm
from ..replay.scenarios import NamedScenario, target_for
from ..reports.terminal import new_console, say
from ..scenario.errors import BadInput
from ..scenario.files import write_whole
from ..suspects.pointing import with_suspects
from ..targets.spec import TargetSpec
from . import common, options
from .scenarios import OneScenario, one_scenario, refuse_without_shim


class Format(StrEnum):
    JIRA = "jira"
    GO = "go"


def export(
    scenario: OneScenario,
    form: Annotated[Format, Option("--format", help="JIRA markup, or a plain Go test for yunikorn-core.")],
    core: options.Core = None,
    shim: options.Shim = None,
    defects: options.Defects = None,
    properties: options.Properties = None,
    output: Annotated[Path | None, Option(metavar="FILE", help="Unless set, standard output.")] = None,
) -> None:
    """Write a scenario's finding for a JIRA, or as a Go test. With --core, that test is seen to fail first."""
    named = one_scenario(scenario)
    if shim and form is Format.GO:
        raise BadInput("A Go test can be written only for the core. With --shim, use --format jira.")
    refuse_without_shim([named], shim)
    if output and output.exists() and not output.is_file():
        raise BadInput(f"--output {output} is not a plain file. Name the file to write.")
    target = target_for(named, common.target_from(core, defects, shim=shim, properties=properties))
    text = (
        _go_test(named, target)
        if form is Format.GO
        else jira.render(with_suspects(finding_to_export(named, target)))
    )
    if output:
        write_whole(output, text)
    else:
        sys.stdout.buffer.write(text.encode("utf-8", "backslashreplace"))
        sys.stdout.flush()


def _go_test(named: NamedScenario, target: TargetSpec) -> str:
    console = new_console(stderr=True)
    finding = finding_to_test(named, target)
    test = write_test(finding)
    if target.driver:
        with common.announced(f"Running the test on {target.label} with the stock runtime"):
            reason = confirm(test, finding, target.driver.source)
        say(console, f"It fails there, as it should: {reason}")
    else:
        say(console, "The finding is the model's, and the test was not run. With --core it is.", "yellow")
    say(console, f"In yunikorn-core, it belongs in {test.path}")
    return test.source
