"""A corpus on disk. docs/campaigns.md describes the format.

There is no index and no lock. A file is named after its text and appears whole, so runs that share the
folder, or are killed, leave nothing to repair.
"""

import hashlib
import os
import tempfile
from pathlib import Path
from typing import Literal, get_args

import msgspec
from msgspec import Struct

from ...scenario.errors import BadInput, CannotRun
from ...scenario.files import write_whole
from ...scenario.plain_yaml import read_text
from ...scenario.scenario import Scenario
from ...scenario.writer import dump_scenario
from ...search.plan import Plan

Category = Literal["findings", "signatures", "statements", "states"]
"""What a file was kept for. They are replayed in this order, so a run that is short of time gets the best."""
_CATEGORIES: tuple[Category, ...] = get_args(Category)


class File(Struct, frozen=True):
    path: Path
    text: str
    category: Category | None
    """None unless it is in this run's section."""

    @property
    def untouched(self) -> bool:
        """Whether nobody has edited or renamed it since a run wrote it."""
        return self.path.stem == _digest(self.text)


def _digest(text: str) -> str:
    # Git may have checked it out with other line ends.
    return hashlib.sha256(text.replace("\r\n", "\n").encode()).hexdigest()[:16]


def refuse_unusable(path: Path, *, writing: bool) -> None:
    """Raises BadInput. A missing folder is fine, since the first run with a CI cache has none."""
    try:
        if writing:
            path.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=path).close()
        elif path.exists():
            os.scandir(path).close()
    except (FileExistsError, NotADirectoryError) as error:
        raise BadInput(f"--corpus {path}: it is not a folder") from error
    except OSError as error:
        doing = "write" if writing else "read"
        raise BadInput(f"--corpus {path}: cannot {doing} there: {error.strerror}") from error


class CorpusFolder:
    def __init__(self, path: Path, plan: Plan) -> None:
        self.path = path
        # What is worthless to one kind of run may be all that another has, so each prunes only its own section.
        kind: list[str] = [plan.target.kind]
        kind += ["profile", plan.profile] if plan.profile != "si" else []
        if plan.config:
            kind += ["config", _digest(msgspec.json.encode(plan.config, order="sorted").decode())[:8]]
        self._section = path / "-".join(kind)

    def read(self) -> tuple[list[File], list[str]]:
        """The files, by category and the shortest first, and a complaint for each that is unreadable.

        Every run takes them in this order, so two never each delete a file in favour of the other's.
        """
        files, complaints = [], []
        categories = {self._section / each: each for each in _CATEGORIES}

        def unlisted(error: OSError) -> None:
            if not isinstance(error, FileNotFoundError):
                complaints.append(f"{error.filename}: {error.strerror}")

        for folder, inner, names in os.walk(self.path, onerror=unlisted):
            inner[:] = [name for name in inner if not name.startswith(".")]
            for path in (Path(folder, name) for name in names if not name.startswith(".")):
                if path.suffix.lower() not in (".yaml", ".yml"):
                    continue
                try:
                    files.append(File(path, read_text(path), categories.get(path.parent)))
                except BadInput as error:
                    # It is no error if another run has just pruned it.
                    if os.path.lexists(path):
                        complaints.append(str(error))
        files.sort(key=lambda file: ([*_CATEGORIES, None].index(file.category), len(file.text), file.path))
        return files, sorted(complaints)

    def add(self, scenario: Scenario, category: Category) -> None:
        folder, text = self._section / category, dump_scenario(scenario)
        path = folder / f"{_digest(text)}.yaml"
        # Never overwrite an edited or damaged file of that name. A further newline gives another name.
        while path.exists() and path.read_bytes() != text.encode():
            text += "\n"
            path = folder / f"{_digest(text)}.yaml"
        if not path.exists():
            write_whole(path, text)

    def prune(self, file: File) -> bool:
        """Deletes it if it is an untouched sequence of this section."""
        if file.category in (None, "findings") or not file.untouched:
            return False
        try:
            file.path.unlink(missing_ok=True)
        except OSError as error:
            raise CannotRun(f"Cannot delete {file.path}: {error.strerror}") from error
        return True
