"""report.html: one file that needs no network."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from msgspec.structs import replace

from ...results.result import Finding, Result
from ...scenario.quantities import show_resources
from ...scenario.resources import subtract
from ...scenario.writer import dump_scenario
from .. import text, wording
from ..story import FRAMES_SHOWN, difference_lines
from . import lock_graph, plot, sequence, svg

# Steps drawn in the whole page, shared out among its findings.
_STEPS_IN_ALL = 1500
_STEPS_AT_LEAST, _STEPS_AT_MOST = 25, 200
# A longer scenario is left to its own file.
_STEPS_LISTED = 200


def render(result: Result, out: Path) -> str:
    share = _STEPS_IN_ALL // max(1, len(result.findings))
    return (
        _templates()
        .get_template("report.html")
        .render(result=result, out=out, most_steps=min(max(share, _STEPS_AT_LEAST), _STEPS_AT_MOST))
    )


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_as_text,
    )
    environment.globals |= {"wording": wording, "text": text, "sequence": sequence, "subtract": subtract}
    environment.globals |= {"svg": svg, "plot": plot, "lock_graph": lock_graph, "FRAMES_SHOWN": FRAMES_SHOWN}
    environment.globals["difference_lines"] = difference_lines
    environment.filters |= {"resources": show_resources, "listing": _listing, "grouped": "{:,}".format}
    return environment


def _as_text(value: object) -> object:
    return text.visible(value, "\n") if isinstance(value, str) and not isinstance(value, Markup) else value


def _listing(finding: Finding) -> str:
    steps = finding.scenario.steps
    rest = len(steps) - _STEPS_LISTED
    listed = dump_scenario(replace(finding.scenario, steps=steps[:_STEPS_LISTED]))
    return listed + f"# and {rest:,} more steps, in {finding.file}\n" * (rest > 0)
