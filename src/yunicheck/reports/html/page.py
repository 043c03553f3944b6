"""report.html: one file that needs no network."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ...results.result import Result
from ...scenario.quantities import show_resources
from ...scenario.resources import subtract
from .. import audit, cards, commands, rightness, sides, story, suspects, text, wording
from . import glossary, lock_graph, marks, plot, sequence, svg

# The modules that the templates call.
_WORDS = (audit, cards, commands, glossary, rightness, sides, story, suspects, text, wording)
_DRAWINGS = (lock_graph, plot, sequence, svg)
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
    environment.globals |= {each.__name__.rpartition(".")[2]: each for each in (*_WORDS, *_DRAWINGS)}
    environment.globals |= {"subtract": subtract, "STEPS_LISTED": _STEPS_LISTED}
    environment.filters |= {"resources": show_resources, "grouped": "{:,}".format}
    environment.filters |= {"linked": marks.linked, "unlike": marks.unlike}
    return environment


def _as_text(value: object) -> object:
    return text.visible(value, "\n") if isinstance(value, str) and not isinstance(value, Markup) else value
