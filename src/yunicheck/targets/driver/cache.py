"""Where built drivers are kept. Anything in it may be deleted between runs."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs
from filelock import FileLock

from ...scenario.errors import CannotRun


def cache_folder() -> Path:
    folder = Path(os.environ.get("YUNICHECK_CACHE") or platformdirs.user_cache_dir("yunicheck")).absolute()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CannotRun(
            f"Cannot use {folder} as the cache: {error.strerror}. Set YUNICHECK_CACHE."
        ) from error
    return folder


@contextmanager
def exclusively(entry: Path) -> Iterator[None]:
    """Makes a second run that wants the same entry wait for the first."""
    with FileLock(f"{entry}.lock"):
        yield
