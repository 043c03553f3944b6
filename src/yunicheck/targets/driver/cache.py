"""Where built drivers are kept. Anything in it may be deleted between runs."""

import hashlib
import os
import stat
import tempfile
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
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


def exclusively(entry: Path) -> AbstractContextManager[object]:
    """Makes a second run that wants the same entry wait for the first."""
    return FileLock(f"{entry}.lock")


class Seal:
    """A checksum of a cache entry's files, written last. An entry that no longer matches it is made again."""

    def __init__(self, entry: Path, files: Callable[[], Iterable[Path]], *, by_size: bool = False) -> None:
        self._file, self._files, self._by_size = Path(f"{entry}.sum"), files, by_size

    def _digest(self) -> bytes:
        summary = hashlib.sha256()
        for file in sorted(self._files()):
            status = file.stat()
            summary.update(bytes(file.relative_to(self._file.parent)))
            summary.update(f" {status.st_size} {status.st_mode & stat.S_IXUSR} ".encode())
            if not self._by_size:
                summary.update(file.read_bytes())
        return summary.hexdigest().encode()

    def holds(self) -> bool:
        try:
            return self._file.read_bytes() == self._digest()
        except OSError:
            return False

    def write(self) -> None:
        self._file.write_bytes(self._digest())


def cached_folder(name: str, fill: Callable[[Path], object], *, by_size: bool = False) -> Path:
    """`fill` makes the folder that it is given. `by_size` is for one that is too large to read in each run."""
    folder = cache_folder() / name
    seal = Seal(folder, lambda: filter(Path.is_file, folder.rglob("*")), by_size=by_size)
    with exclusively(folder):
        if not seal.holds():
            with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                fill(Path(scratch) / "new")
                if folder.exists():
                    folder.rename(Path(scratch) / "damaged")
                (Path(scratch) / "new").rename(folder)
            seal.write()
    return folder
