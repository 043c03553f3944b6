"""The output folder. A file in it is either whole or absent."""

import hashlib
import os
import tempfile
from pathlib import Path

from msgspec.structs import replace

from ..results.progress import RawFinding
from ..results.result import Finding, Result
from ..run.violation import Signature
from ..scenario.errors import BadInput, CannotRun
from ..scenario.files import write_whole
from ..scenario.writer import dump_scenario
from . import junit, markdown, result_json
from .html import page as html


class OutputFolder:
    """Scenario files of earlier runs stay, since a user may have nothing else. result.json lists this run's."""

    def __init__(self, path: Path) -> None:
        """Refuses a folder that cannot be written, before any time is spent."""
        self.path = path
        self._unjudged: dict[Signature, Path] = {}
        try:
            (path / "findings").mkdir(parents=True, exist_ok=True)
            for folder in (path, path / "findings"):
                tempfile.TemporaryFile(dir=folder).close()
        except OSError as error:
            raise BadInput(f"--out {path}: cannot write there: {error.strerror}") from error

    def save_raw(self, raw: RawFinding) -> Path:
        """As it was seen. The file goes when the run ends, unless the run ends too early to judge it."""
        signature = raw.signature
        name = f"{signature.property}-{hashlib.sha256(str(signature).encode()).hexdigest()[:6]}.yaml"
        path = self._unjudged[signature] = self.path / "findings" / f"unjudged-{name}"
        write_whole(path, dump_scenario(replace(raw.scenario, shows=(str(signature),))))
        return path

    def save_finding(self, finding: Finding) -> None:
        write_whole(self.path / finding.file, dump_scenario(finding.scenario))

    def save(self, result: Result) -> None:
        for finding in result.findings:
            self.save_finding(finding)
        judged = {finding.signature for finding in result.findings}
        for signature, path in self._unjudged.items():
            if signature in judged or not result.inconclusive:
                path.unlink(missing_ok=True)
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
