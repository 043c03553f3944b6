"""Reading a file up to a limit, and writing one: whole or not at all, and never over an input of the run."""

import gzip
import secrets
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from io import BufferedReader
from pathlib import Path

from .errors import BadInput, CannotRun

_GZIP = b"\x1f\x8b"
_inputs: ContextVar[dict[int, set[Path]]] = ContextVar("inputs")
"""By inode, so that links and other spellings of a path are one file."""


@contextmanager
def guarding_inputs() -> Iterator[None]:
    """For the time of one command."""
    token = _inputs.set({})
    try:
        yield
    finally:
        _inputs.reset(token)


def note_input(path: Path) -> None:
    with suppress(OSError):
        _inputs.get({}).setdefault(path.stat().st_ino, set()).add(path)


def read_limited(path: Path, most_bytes: int) -> bytes:
    """Unpacked, if it is gzipped. Raises ValueError, which does not name the file."""
    note_input(path)
    try:
        with path.open("rb") as file:
            return unpacked(file, most_bytes)
    except OSError as error:
        raise ValueError(error.strerror) from error


def unpacked(file: BufferedReader, most_bytes: int) -> bytes:
    packed = file.peek(2).startswith(_GZIP)
    try:
        content = (gzip.GzipFile(fileobj=file) if packed else file).read(most_bytes + 1)
    except EOFError as error:
        raise ValueError("cannot unpack it: the gzipped file is cut off") from error
    except (zlib.error, gzip.BadGzipFile) as error:
        raise ValueError(f"cannot unpack it: {error}") from error
    if len(content) > most_bytes:
        raise ValueError(
            f"it is larger than the limit of {most_bytes // 2**20} MiB{' once unpacked' * packed}"
        )
    return content


def is_input(path: Path) -> bool:
    with suppress(OSError):
        return any(map(path.samefile, _inputs.get({}).get(path.stat().st_ino, ())))
    return False


def refuse_as_output(flag: str, path: Path) -> None:
    """Before any time is spent."""
    # A file is put in place by renaming, which would replace a device or a pipe.
    if path.exists() and not path.is_file():
        raise BadInput(f"{flag} {path}: that is not a regular file. Name the file to write.")
    if is_input(path):
        raise BadInput(f"{flag} {path}: that is an input of this run. Name another file.")


def write_whole(path: Path, text: str) -> None:
    """Whenever the process ends and whoever else writes it, the file is either whole or absent."""
    if is_input(path):
        raise CannotRun(f"Cannot write {path}: it is an input of this run")
    # Containers that share a folder may have the same process ids.
    partial = path.with_name(f".{path.name}.{secrets.token_hex(4)}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # A path from the command line may hold bytes that are not text.
        partial.write_text(text, "utf-8", "backslashreplace")
        partial.replace(path)
    except OSError as error:
        raise CannotRun(f"Cannot write {path}: {error.strerror}") from error
    finally:
        if partial.exists():
            partial.unlink()
