"""A scenario file as a test."""

import re
from collections.abc import Iterator
from pathlib import Path

import pytest
from msgspec.structs import replace

from ..replay.names import unknown_in_run
from ..replay.scenarios import NamedScenario, run_named
from ..replay.unjudged import unshown_notes
from ..reports.cards import SUMMARY, plain_text
from ..reports.contents import finding_parts
from ..reports.wording import visible
from ..results.findings import findings_of
from ..results.result import Finding
from ..scenario.errors import BadInput, CannotRun
from ..scenario.property_file import read_properties
from ..scenario.reader import load_scenario
from ..targets.driver.process import retry_if_killed
from ..targets.spec import TargetSpec, choose_target

_CHOSEN = pytest.StashKey[TargetSpec | str]()


class ScenarioWarning(UserWarning):
    """A finding that `yunicheck replay` would not fail on either."""


def chosen_target(config: pytest.Config) -> TargetSpec:
    """Built once. If that fails, so does each test that needs it: a skip would look like a pass."""
    if _CHOSEN not in config.stash:
        try:
            core, shim = (_source(config, f"yunicheck_{each}") for each in ("core", "shim"))
            file = config.getoption("yunicheck_properties")
            own = read_properties(Path(file)) if file else None
            target = choose_target(core, config.getoption("yunicheck_defect"), shim=shim)
            config.stash[_CHOSEN] = replace(target, properties=own)
        except (BadInput, CannotRun) as error:
            config.stash[_CHOSEN] = str(error)
    chosen = config.stash[_CHOSEN]
    if isinstance(chosen, str):
        pytest.fail(chosen, pytrace=False)
    return chosen


def _source(config: pytest.Config, option: str) -> str | None:
    given: str | None = config.getoption(option)
    if given is not None:
        return given
    configured: str = config.getini(option)
    # A path in the configuration file starts from that file, wherever pytest is run.
    return str(config.rootpath / configured) if configured.startswith(".") else configured or None


class ScenarioFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        yield ScenarioItem.from_parent(self, name=self.path.stem)


class ScenarioItem(pytest.Item):
    def runtest(self) -> None:
        if problems := self._problems():
            pytest.fail("\n\n".join(problems), pytrace=False)

    def _problems(self) -> list[str]:
        target = chosen_target(self.config)
        try:
            named = NamedScenario(self.path.name, load_scenario(self.path))
            run = retry_if_killed(run_named, named, target)
        except (BadInput, CannotRun) as error:
            return [_with_plugin_options(str(error))]
        unknown = unknown_in_run(named.name, named.scenario, run)
        remarks = [f"{named.name}: {each.describe()}" for each in unknown]
        remarks += unshown_notes(named.name, named.scenario, run, target)
        self.user_properties += [("yunicheck", _with_plugin_options(each)) for each in remarks]
        findings = findings_of(run, named.scenario, target)
        for each in findings:
            if each.severity == "warning":
                said = f"{each.signature.property}: {each.violation.mismatch.text}"
                self.warn(ScenarioWarning(visible(said)))
        return [_describe(each) for each in findings if each.severity == "error"]

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"scenario {self.name}"


def _with_plugin_options(message: str) -> str:
    return visible(re.sub(r"(?<= --)(?=(core|shim|defect|properties)\b)", "yunicheck-", message), "\n")


def _describe(finding: Finding) -> str:
    headline = f"{finding.signature.property} on {finding.target.label}: {finding.violation.mismatch.text}"
    return "\n\n".join([visible(headline), *map(plain_text, finding_parts(finding, SUMMARY))])
