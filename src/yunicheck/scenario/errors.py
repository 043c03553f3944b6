"""The two ways in which a run fails without a verdict. Each message is complete, and is shown as it is."""

from collections.abc import Iterable
from difflib import get_close_matches


class BadInput(Exception):
    """The user must change a file or an argument. Exit status 2."""


class CannotRun(Exception):
    """The input is fine, but this machine or this target cannot run it. Exit status 3."""


class ConfigRejected(BadInput):
    """The target refused to start on a queue configuration."""


def one_line(text: str) -> str:
    """For a name within a CannotRun, whose own lines are kept, as a compiler's must be."""
    return text.replace("\n", "\\n")


def suggestion(word: str, known: Iterable[str]) -> str:
    """The nearest known word, or all of them when none is near."""
    choices = sorted(known)
    nearest = get_close_matches(word.lower().replace("_", "-"), choices, n=1)
    return f"did you mean {nearest[0]!r}?" if nearest else f"expected one of {', '.join(choices)}"
