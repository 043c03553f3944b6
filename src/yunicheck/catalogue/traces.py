"""What each catalogued bug leaves in a state dump or in a stack. scripts/traces.py finds out by replaying it."""

from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

FILE = Path(__file__).with_suffix(".jsonl")


class Trace(Struct, frozen=True, order=True, omit_defaults=True, forbid_unknown_fields=True):
    bug: str
    marks: tuple[str, ...] = ()
    """The mismatches of one dump with its usage answers."""
    kind: str = ""
    """Of a stack: the kind of crash, `lock` for one that is held across the RM, or what a blocked goroutine awaits."""
    cause: str = ""
    """Go's own words for a panic."""
    functions: tuple[str, ...] = ()
    """The stack, innermost first."""
    holder: str = ""
    """The function of the stack that holds the lock."""
    behind: tuple[str, ...] = ()
    """For a blocked goroutine, the outermost call of each goroutine that blocks it."""
    on: tuple[str, ...] = ()
    """The targets that it was seen on."""


@cache
def traces() -> tuple[Trace, ...]:
    return tuple(msgspec.json.Decoder(Trace).decode_lines(FILE.read_bytes()))
