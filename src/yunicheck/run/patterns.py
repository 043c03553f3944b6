"""Reads a signature, as a scenario file `shows` it, back into its parts."""

import re
from fnmatch import translate
from functools import cache

from msgspec import Struct

# "after its release" is a direction, and no meaning starts so.
_SENTENCE = re.compile(
    r"(?:(?P<property>[^:]*): )?(?P<symptom>.*?)(?: after (?!its )(?P<meaning>.*?)(?:, (?P<backdrop>while .*?))?)?"
    r"(?: in (?P<where>\S+(?: < \S+)*))?(?:, in a race of (?P<race>.*))?",
    re.DOTALL,
)
# The star of a pointer receiver is none.
_WILDCARD = re.compile(r"\?|(?<!\()\*|\*(?!\w)")


class Pattern(Struct, frozen=True):
    property: str
    symptom: str
    meaning: str
    backdrop: str
    where: tuple[str, ...]
    race: tuple[str, ...]
    serial: str
    """As it would be written without its race."""
    names_its_symptom: bool
    wildcard: re.Pattern[str] | None
    """In format 1 a wildcard may span parts, so such a pattern can only be held against the whole sentence."""


@cache
def read_pattern(text: str) -> Pattern:
    parts = _SENTENCE.fullmatch(text)
    assert parts, "every part is optional"
    name, symptom, meaning, backdrop, where, race = parts.groups("")
    return Pattern(
        name,
        symptom,
        meaning,
        backdrop,
        tuple(filter(None, where.split(" < "))),
        tuple(filter(None, race.split(" and "))),
        text.removesuffix(f", in a race of {race}"),
        not _WILDCARD.search(name + symptom),
        re.compile(translate(text.replace("[", "[[]"))) if _WILDCARD.search(text) else None,
    )
