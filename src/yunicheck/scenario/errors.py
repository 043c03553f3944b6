"""The two ways in which a run fails without a verdict. Each message is complete, and is shown as it is."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

_MOST_MISTAKES, _MOST_CHOICES = 50, 20
# What people write for an operation or a field when they go by Kubernetes, or by a ticket's words.
_ALSO_CALLED = {
    "advance": ("wait", "sleep", "delay"),
    "expect": ("assert", "check", "verify"),
    "add-app": ("submit", "submit-app"),
    "drain-node": ("cordon", "cordon-node"),
    "undrain-node": ("uncordon", "uncordon-node"),
    "remove-node": ("delete-node",),
    "remove-app": ("delete-app", "kill-app"),
    "seconds": ("duration", "time", "for"),
    "size": ("resources", "requests"),
    "capacity": ("resources", "allocatable"),
}


class BadInput(Exception):
    """The user must change a file or an argument. Exit status 2."""


class CannotRun(Exception):
    """The input is fine, but this machine or this target cannot run it. Exit status 3."""


class ConfigRejected(BadInput):
    """The target refused to start on a queue configuration."""


class BadScenario(BadInput):
    """Its message has a line for each mistake in the file."""

    @classmethod
    def of(cls, file: str, mistakes: list[str]) -> "BadScenario":
        count = f"{len(mistakes)} mistakes" if len(mistakes) < _MOST_MISTAKES else "its first mistakes"
        lines = [f"{file}: {mistakes[0]}"] if len(mistakes) == 1 else [f"{file}: {count}:", *mistakes]
        return cls("\n".join(map(one_line, lines[: _MOST_MISTAKES + 1])))


class Mistakes(ValueError):
    """Collects what is wrong with an input, so that one run reports all of it."""

    def __init__(self, found: Iterable[str] = ()) -> None:
        self.found = list(found)

    def __str__(self) -> str:
        return "; ".join(self.found)

    @contextmanager
    def collecting(self, place: str = "") -> Iterator[None]:
        """Notes a ValueError, with `place` before it, and goes on."""
        try:
            yield
        except ValueError as error:
            self.found += [place + each for each in mistakes_in(error)]
        if len(self.found) >= _MOST_MISTAKES:
            raise self

    def raise_if_any(self) -> None:
        if self.found:
            raise self


def mistakes_in(error: ValueError) -> list[str]:
    return error.found if isinstance(error, Mistakes) else [str(error)]


def one_line(text: str) -> str:
    """Escapes line breaks in a name, since a message's own line breaks are printed as they are."""
    return text.replace("\n", "\\n")


def nearest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    return next(iter(get_close_matches(word, known, n=1, cutoff=cutoff)), None)


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """The end of a message about a name that is not there. Empty if none is near."""
    return f"; did you mean {near!r}?" if (near := nearest(word, known)) else ""


def meant_by(word: str, keywords: Iterable[str]) -> str | None:
    word, keywords = word.lower().replace("_", "-"), sorted(keywords)
    return next((each for each in keywords if word in _ALSO_CALLED.get(each, ())), nearest(word, keywords))


def suggestion(word: str, keywords: Iterable[str]) -> str:
    """The keyword that was meant, or else those to choose from."""
    choices = sorted(keywords)
    if meant := meant_by(word, choices):
        return f"did you mean {meant!r}?"
    if len(choices) > _MOST_CHOICES:
        return f"the nearest of {len(choices)} are {', '.join(get_close_matches(word, choices, cutoff=0))}"
    return f"expected one of {', '.join(choices)}"
