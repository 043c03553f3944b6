"""The built-in sequences that are replayed on a change and its base. scripts/distil.py makes them."""

import lzma
from pathlib import Path

import msgspec
from msgspec import Struct

from ..targets.target import Transcript

FILE = Path(__file__).with_name("sequences.xz")


class Stored(Struct, frozen=True, array_like=True):
    text: str
    """A scenario file."""
    transcripts: tuple[Transcript, ...] = ()
    """Without digests. Where there are none, a replay on the base makes them."""
    steps: int = 0
    """Those of the teardown included."""
    needs: frozenset[str] = frozenset()
    """Operations and features."""
    is_first: bool = False
    """The first to reach some block or situation. These come before the rest."""


def shipped() -> list[Stored]:
    return msgspec.msgpack.decode(lzma.decompress(FILE.read_bytes()), type=list[Stored])
