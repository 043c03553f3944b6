"""The file of `--properties`. Its text goes to the workers, which may be on other machines."""

from pathlib import Path

from msgspec import Struct

from .errors import BadInput, one_line
from .files import read_limited

_MOST_BYTES = 2**20


class PropertyFile(Struct, frozen=True):
    name: str
    source: bytes
    base: "PropertyFile | None" = None
    """The base's version, which a change cannot take back."""


def read_properties(path: Path) -> PropertyFile:
    try:
        return PropertyFile(str(path), read_limited(path, _MOST_BYTES))
    except ValueError as error:
        raise BadInput(f"--properties {one_line(str(path))}: {error}") from error
