"""The output folder. A file in it is either whole or absent."""

import os
import tempfile
from pathlib import Path

from ..scenario.errors import BadInput, CannotRun
from ..scenario.files import write_whole as write_whole
from ..scenario.writer import dump_scenario
from ..search.result import Finding, Result
from . import html, junit, markdown, result_json


class OutputFolder:
    """Scenario files of earlier runs stay, since a user may have nothing else. result.json lists this run's."""

    def __init__(self, path: Path) -> None:
        """Refuses a folder that cannot be written, before any time is spent."""
        self.path = path
        try:
            (path / "findings").mkdir(parents=True, exist_ok=True)
            for folder in (path, path / "findings"):
                tempfile.TemporaryFile(dir=folder).close()
        except OSError as error:
            raise BadInput(f"--out {path}: cannot write there: {error.strerror}") from error

    def save_finding(self, finding: Finding) -> None:
        write_whole(self.path / finding.file, dump_scenario(finding.scenario))

    def save(self, result: Result) -> None:
        for finding in result.findings:
            self.save_finding(finding)
        for difference in result.differences:
            write_whole(self.path / difference.file, dump_scenario(difference.scenario))
        write_whole(self.path / "result.json", result_json.render(result))
        write_whole(self.path / "junit.xml", junit.render(result, self.path))
        write_whole(self.path / "report.html", html.render(result, self.path))
        summary = markdown.render(result, self.path)
        write_whole(self.path / "report.md", summary)
        if steps_file := os.environ.get("GITHUB_STEP_SUMMARY"):
            _append(Path(steps_file), summary)


def _append(path: Path, text: str) -> None:
    try:
        with path.open("a", encoding="utf-8") as file:
            file.write(f"\n{text}")
    except OSError as error:
        raise CannotRun(f"Cannot write GITHUB_STEP_SUMMARY, {path}: {error.strerror}") from error
