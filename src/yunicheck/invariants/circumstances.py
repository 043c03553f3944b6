"""Circumstances tell apart two bugs that break a property in the same way. They become part of the signature.

A property only says what must hold. A circumstance never excuses a mismatch.
"""

from collections.abc import Callable
from typing import Literal

from msgspec.structs import replace

from .mismatch import Mismatch
from .registry import Transition

Describe = Callable[[Mismatch, Transition], str]
"""Returns the words, with their own punctuation, or "" if the circumstance does not apply."""
Part = Literal["direction", "direction and text", "label", "tag"]
"""Where the words go. They are appended, except that they replace a label. A tag leaves the signature's text
as it is, so use one where users may have stored that text.
"""
_BY_CHECK: dict[object, list[tuple[Describe, Part]]] = {}


def circumstance(*checks: object, part: Part = "direction") -> Callable[[Describe], Describe]:
    """The decorated function is called for each mismatch that one of these checks yields."""

    def register(describe: Describe) -> Describe:
        for check in checks:
            _BY_CHECK.setdefault(check, []).append((describe, part))
        return describe

    return register


def with_circumstances(check: object, mismatch: Mismatch, step: Transition) -> Mismatch:
    for describe, part in _BY_CHECK.get(check, ()):
        if not (words := describe(mismatch, step)):
            continue
        if part == "tag":
            mismatch = replace(mismatch, tag=words)
        elif part == "label":
            # The new label gives the cause, so the step does not matter.
            mismatch = replace(mismatch, label=words, any_step=True)
        else:
            text = mismatch.text if part == "direction" else f"{mismatch.text.removesuffix('.')}{words}."
            mismatch = replace(mismatch, direction=mismatch.direction + words, text=text)
    return mismatch
