"""Text with links or marks in it. The rest of the text is escaped."""

import re
from difflib import SequenceMatcher

from markupsafe import Markup, escape

from ..text import visible
from ..wording import JIRA_ADDRESS, JIRA_ID


def linked(text: str) -> Markup:
    parts = re.split(f"({JIRA_ID})", visible(text, "\n"))
    link = Markup('<a href="{}" rel="noreferrer">{}</a>')
    return Markup().join(
        link.format(JIRA_ADDRESS + part, part) if n % 2 else part for n, part in enumerate(parts)
    )


def unlike(text: str, other: str) -> Markup:
    """Marks the words that `other` does not have there."""
    ours, theirs = (visible(each).split(" ") for each in (text, other))
    return Markup(" ").join(
        (escape if kind == "equal" else Markup("<mark>{}</mark>").format)(" ".join(ours[start:end]))
        for kind, start, end, _, _ in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
        if start < end
    )
