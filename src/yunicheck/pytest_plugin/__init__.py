"""The pytest plugin. Every pytest run of the user's loads this, so it imports the rest only on demand."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from ..targets.target import Target

_FORMAT, _STEPS = (
    re.compile(rb"^(?:\xef\xbb\xbf)?[\"']?%s[\"']? *:" % key, re.MULTILINE) for key in (b"format", b"steps")
)
_OPERATION = re.compile(rb"[-{,\s][\"']?(?:op|start-only)[\"']? *:")


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("yunicheck")
    group.addoption(
        "--yunicheck-core",
        metavar="REF|DIR",
        help="Run scenarios on this real core: a tag, a commit or a working tree. Default: the model.",
    )
    group.addoption(
        "--yunicheck-shim",
        metavar="REF|DIR",
        help="Run scenarios on this real Kubernetes shim, in front of its own core or of --yunicheck-core.",
    )
    group.addoption(
        "--yunicheck-defect",
        metavar="JIRA-ID",
        action="append",
        default=[],
        help="Switch a defect on in the model. May be repeated.",
    )
    group.addoption("--yunicheck-properties", metavar="FILE.py", help="Check your own properties too.")
    parser.addini("yunicheck_core", "The default for --yunicheck-core.")
    parser.addini("yunicheck_shim", "The default for --yunicheck-shim.")
    parser.addini("yunicheck_scenarios", "Globs of files that are scenarios whatever they hold.", type="args")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix.lower() not in (".yaml", ".yml") or file_path.name.startswith("."):
        return None
    if not (
        any(map(file_path.match, parent.config.getini("yunicheck_scenarios")))
        or _is_scenario(file_path, parent)
    ):
        return None
    from .items import ScenarioFile

    return ScenarioFile.from_parent(parent, path=file_path)


def _is_scenario(path: Path, parent: pytest.Collector) -> bool:
    """By patterns and not by parsing, so that a scenario with a typo fails instead of going unnoticed."""
    # Beside a result.json are the findings of a run. They fail by design, and count only when asked for.
    if (path.parent.parent / "result.json").exists() and not (
        parent.session.isinitpath(path) or parent.session.isinitpath(path.parent)
    ):
        return False
    try:
        text = path.read_bytes()
    except OSError:
        return False
    return all(pattern.search(text) for pattern in (_FORMAT, _STEPS, _OPERATION))


def pytest_terminal_summary(terminalreporter: "pytest.TerminalReporter") -> None:
    """Remarks are not warnings, since the test of a fixed bug must still pass under `-W error`."""
    for report in terminalreporter.getreports("passed"):
        for name, remark in report.user_properties:
            if name == "yunicheck":
                terminalreporter.write_line(f"yunicheck: {remark}")


@pytest.fixture(scope="session")
def yunicheck_target(pytestconfig: pytest.Config) -> Iterator["Target"]:
    """The model, or the core or shim that the options name. Each test starts it afresh with `reset`."""
    from .items import chosen_target

    with chosen_target(pytestconfig).open() as target:
        yield target
