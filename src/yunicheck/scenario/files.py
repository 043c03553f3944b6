"""Writing a file that is either whole or absent, whenever the process ends and whoever else writes it."""

import secrets
from pathlib import Path

from .errors import CannotRun


def write_whole(path: Path, text: str) -> None:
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
