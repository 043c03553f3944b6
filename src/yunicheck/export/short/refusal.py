"""Why there is no short test, and what to use instead."""

from ...scenario.errors import CannotRun

_USE_THE_LONG_FORM = "Use --format go, whose test brings its own RM and checks."


class NotShort(CannotRun):
    def __init__(self, reason: str, advice: str = _USE_THE_LONG_FORM) -> None:
        super().__init__(f"This finding cannot be written as a short Go test: {reason} {advice}")
        self.reason = reason


def in_neither_form(reason: str) -> NotShort:
    return NotShort(reason, "Nor can --format go write it. Use --format jira.")
