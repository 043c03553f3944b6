"""The output folder. A file in it is either whole or absent, and only what we wrote is ever replaced."""

import hashlib
import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from ..results.audit import NAMES_FILE, STATE_FILE
from ..results.differences import Difference
from ..results.progress import RawFinding
from ..results.result import Finding, Result
from ..run.violation import Signature
from ..scenario.errors import BadInput, CannotRun
from ..scenario.files import is_input, write_whole
from ..scenario.scenario import Scenario
from ..scenario.schema import SCHEMA_LINE, save_schema
from . import junit, markdown, result_json
from .html import page as html
from .ownership import holds, is_ours, is_replaceable, sealed
from .wording import scenario_text

Saved = TypeVar("Saved", Finding, Difference)

_REPORTS = ("result.json", "junit.xml", "report.html", "report.md")
_STATE = (STATE_FILE, NAMES_FILE)


def has_reports(path: Path) -> bool:
    return any(is_ours(path / name) for name in _REPORTS)


def withdraw_state(folder: Path) -> list[str]:
    """Removes an earlier audit's state.yaml. One that is edited or an input is renamed, and a note says so."""
    state, ours = folder / STATE_FILE, [folder / name for name in _STATE if is_ours(folder / name)]
    kept = any(map(is_input, ours)) or (state in ours and not is_replaceable(state))
    for suffix in _suffixes():
        aside = {each: each.with_stem(f"earlier-{each.stem}{suffix}") for each in ours}
        if not any(map(os.path.lexists, aside.values())):
            break
    try:
        for each in ours:
            if kept:
                each.rename(aside[each])
            else:
                each.unlink()
    except OSError as error:
        raise CannotRun(f"Cannot remove the earlier {error.filename}: {error.strerror}") from error
    return [
        f"The earlier {each.name} is kept as {aside[each]}. It may have real names." for each in ours if kept
    ]


def _suffixes() -> Iterator[str]:
    return (f"-{number}" * (number > 1) for number in count(1))


class OutputFolder:
    """Scenario files of earlier runs stay, since a user may have nothing else. result.json lists this run's."""

    def __init__(self, path: Path, *, with_state: bool = False) -> None:
        """Removes an earlier run's reports. Refuses an unusable folder before any time is spent."""
        self.path = path
        self._unjudged: dict[Signature, Path] = {}
        self._remove_reports()
        if obstacle := self._obstacle(_REPORTS + _STATE * with_state):
            raise BadInput(obstacle)
        try:
            (Path(os.path.realpath(path)) / "findings").mkdir(parents=True, exist_ok=True)
            for folder in (path, path / "findings"):
                tempfile.TemporaryFile(dir=folder).close()
        except OSError as error:
            raise BadInput(f"--out {path}: cannot write there: {error.strerror}") from error

    def _obstacle(self, names: Iterable[str]) -> str | None:
        for file in (self.path / name for name in names):
            if is_input(file):
                return f"{file} is an input of this run, which would replace it. Give another --out."
            if (file.is_symlink() or (file.exists() and not file.is_dir())) and not is_ours(file):
                return (
                    f"yunicheck did not write {file}, and would replace it. Move it, or give another --out."
                )
        return None

    def _remove_reports(self) -> None:
        for file in (self.path / name for name in _REPORTS):
            if is_ours(file) and not is_input(file):
                with suppress(OSError):
                    try:
                        file.unlink()
                    except PermissionError:
                        # In a read-only folder, a report can still be emptied.
                        os.truncate(file, 0)

    def _save_scenario(self, file: str, scenario: Scenario) -> Path:
        """With a suffix, if the usual file is an input or was edited."""
        usual, text = self.path / file, scenario_text(scenario)
        save_schema(self.path)
        for suffix in _suffixes():
            path = usual.with_stem(usual.stem + suffix)
            if holds(path, SCHEMA_LINE + text) or holds(path, text):
                break
            if is_replaceable(path):
                write_whole(path, sealed(SCHEMA_LINE + text))
                break
        return path

    def _saved(self, each: Saved) -> Saved:
        """Saves its scenario, and returns it with that file's true name."""
        usual = replace(each, file_suffix="").file
        path = self._save_scenario(usual, each.scenario)
        return replace(each, file_suffix=path.stem.removeprefix(Path(usual).stem))

    def save_raw(self, raw: RawFinding) -> Path:
        """Before it is shrunk. The file is removed at the end, unless the run stopped before it had a status."""
        signature = raw.signature
        name = f"{signature.property}-{hashlib.sha256(str(signature).encode()).hexdigest()[:6]}"
        scenario = replace(raw.scenario, shows=(str(signature),))
        self._unjudged[signature] = self._save_scenario(f"findings/unjudged-{name}.yaml", scenario)
        return self._unjudged[signature]

    def save_finding(self, finding: Finding) -> Path:
        return self._save_scenario(finding.file, finding.scenario)

    def save(self, result: Result) -> None:
        """`result` gets its files' true names."""
        saved = [*map(self._saved, result.findings)]
        files = {old.file: new.file for old, new in zip(result.findings, saved, strict=True)}
        result.findings = saved
        result.partly_fixed = [
            replace(each, scenario=files.get(each.scenario, each.scenario)) for each in result.partly_fixed
        ]
        result.differences = [*map(self._saved, result.differences)]
        judged = {finding.signature for finding in result.findings}
        for signature, path in self._unjudged.items():
            if (signature in judged or not result.inconclusive) and is_replaceable(path):
                path.unlink(missing_ok=True)
        if (audit := result.audit) and audit.state:
            result.notes += withdraw_state(self.path)
            write_whole(self.path / STATE_FILE, sealed(audit.state_text))
            if audit.names:
                write_whole(self.path / NAMES_FILE, result_json.formatted(audit.names))
        self.save_reports(result)
        if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
            try:
                with Path(summary).open("a", encoding="utf-8") as file:
                    file.write(f"\n{markdown.render(result, self.path)}")
            except OSError as error:
                raise CannotRun(f"Cannot write GITHUB_STEP_SUMMARY, {summary}: {error.strerror}") from error

    def save_reports(self, result: Result) -> None:
        """If one cannot be written, none is left to give a verdict."""
        texts = [result_json.render(result)]
        texts += [each.render(result, self.path) for each in (junit, html, markdown)]
        try:
            if obstacle := self._obstacle(_REPORTS):
                raise CannotRun(obstacle)
            for name, text in zip(_REPORTS, texts, strict=True):
                write_whole(self.path / name, text)
        except CannotRun:
            self._remove_reports()
            raise
