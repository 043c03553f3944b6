"""The parts of a sequence diagram, and where they go."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

Lanes = dict[str, float]
"""Each lane's name, and its place in percent of the width."""

RM = "RM"
PLAIN: Lanes = {RM: 9, "core": 58, "locks": 79, "timers": 94}
KUBERNETES, SHIM = "Kubernetes", "shim"
WITH_SHIM: Lanes = {KUBERNETES: 9, SHIM: 42, "core": 75, "locks": 86, "timers": 95}


class Event(Struct, frozen=True):
    """An arrow, or with both ends on one lane a note."""

    source: str
    target: str
    text: str
    tone: Literal["", "answer", "wait", "wrong"] = ""


def beside_the_rm(names: Sequence[str]) -> Lanes:
    """The first gap is the widest, since every request is written in it."""
    first, last = (58, 58) if len(names) == 1 else (46, 82) if len(names) == 2 else (38, 86)
    gap = (last - first) / max(1, len(names) - 1)
    return {RM: PLAIN[RM]} | {name: round(first + at * gap, 1) for at, name in enumerate(names)}
