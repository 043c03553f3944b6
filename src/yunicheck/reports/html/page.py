"""report.html: one file that needs no network."""

import re
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from ...results.result import Result
from ...scenario.quantities import show_resources
from ...scenario.resources import subtract
from .. import audit, cards, changes, commands, contents, rightness, sides, wording
from . import plot, sequence, svg

# The modules that the templates call.
_MODULES = (audit, cards, changes, commands, contents, plot, rightness, sequence, sides, svg, wording)
# Steps drawn in the whole page, shared out among its findings.
_STEPS_IN_ALL = 1500
_STEPS_AT_LEAST, _STEPS_AT_MOST = 25, 200
# A longer scenario is left to its own file.
_STEPS_LISTED = 200


def render(result: Result, out: Path) -> str:
    share = _STEPS_IN_ALL // max(1, len(result.findings))
    most_steps = min(max(share, _STEPS_AT_LEAST), _STEPS_AT_MOST)
    return _templates().get_template("report.html").render(result=result, out=out, most_steps=most_steps)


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
    environment.globals |= {each.__name__.rpartition(".")[2]: each for each in _MODULES}
    environment.globals |= {"subtract": subtract, "STEPS_LISTED": _STEPS_LISTED}
    environment.filters |= {"resources": show_resources, "grouped": "{:,}".format}
    environment.filters |= {"linked": _linked, "unlike": _unlike}
    return environment


def _as_text(value: object) -> object:
    is_plain = isinstance(value, str) and not isinstance(value, Markup)
    return wording.visible(str(value), "\n") if is_plain else value


def _linked(text: str) -> Markup:
    """Escaped, with a link on each JIRA id."""
    link = rf'<a href="{wording.JIRA_ADDRESS}\g<0>" rel="noreferrer">\g<0></a>'
    return Markup(re.sub(wording.JIRA_ID, link, str(escape(wording.visible(text, "\n")))))


def _unlike(text: str, other: str) -> Markup:
    """Escaped, with marks on the words that `other` does not have there."""
    ours, theirs = (wording.visible(each).split(" ") for each in (text, other))
    return Markup(" ").join(
        (escape if kind == "equal" else Markup("<mark>{}</mark>").format)(" ".join(ours[start:end]))
        for kind, start, end, _, _ in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
        if start < end
    )
