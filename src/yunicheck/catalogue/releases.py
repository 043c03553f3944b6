"""What an entry's `affects` says about YuniKorn's releases."""

import re

RELEASES = ("v1.6.0", "v1.6.1", "v1.6.2", "v1.6.3", "v1.7.0", "v1.8.0", "v1.9.0")
NO_RELEASE = "no release"

_VERSION = r"v\d+\.\d+\.\d+"
_SPAN = re.compile(rf"(?:shim )?(?P<first>{_VERSION})(?: to (?P<last>{_VERSION}))?")
_BEFORE = re.compile(rf"(?:shim )?before (?P<fixed>{_VERSION})")


def releases_with(affects: str) -> tuple[str, ...]:
    """The releases that have the bug. If the text has no known form, all of them."""
    if span := _SPAN.fullmatch(affects):
        first, last = _order(span["first"]), _order(span["last"] or span["first"])
        return tuple(each for each in RELEASES if first <= _order(each) <= last)
    if before := _BEFORE.fullmatch(affects):
        return tuple(each for each in RELEASES if _order(each) < _order(before["fixed"]))
    return () if affects == NO_RELEASE else RELEASES


def flag_for(affects: str) -> str:
    return "--shim" if affects.startswith("shim ") else "--core"


def first_without(affects: str) -> str:
    """The release that fixed the bug, if there is one."""
    if span := _SPAN.fullmatch(affects):
        last = _order(span["last"] or span["first"])
        return next((each for each in RELEASES if _order(each) > last), "")
    return before["fixed"] if (before := _BEFORE.fullmatch(affects)) else ""


def _order(version: str) -> tuple[int, ...]:
    return tuple(map(int, version[1:].split(".")))
