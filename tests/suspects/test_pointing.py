import json
from pathlib import Path

import pytest
from msgspec.structs import replace

from yunicheck.catalogue.entries import look_up
from yunicheck.replay.scenarios import NamedScenario, main_finding
from yunicheck.suspects.pointing import with_suspects
from yunicheck.suspects.source import plain_name


@pytest.fixture
def findings(cli, tmp_path):
    def replayed(*arguments):
        printed = cli("replay", *arguments).stdout
        return json.loads((tmp_path / "yunicheck-out/result.json").read_text())["findings"], printed

    return replayed


def uncatalogued(spec, bug):
    [entry] = look_up(bug)
    return entry, main_finding(NamedScenario(bug, entry.scenario), spec)


@pytest.mark.parametrize(
    ("bug", "why", "line"),
    [
        (
            "3380-release-all-leaks-usage",
            "skips this write of QueueTracker.resourceUsage",
            "decUserResourceUsage(",
        ),
        ("placeholder-resize-is-misbooked", "writes Application.allocatedResource", ".allocatedResource = "),
        ("rule-beneath-a-leaf-ends-placement", "writes Application.queuePath", ".SetQueuePath("),
        ("cancelled-placeholder-released-twice", "sends the RM its message", ".notifyRM"),
        ("3379-unasked-replacement-panics", "is on the stack", ".GetAllocatedResource("),
        ("3411-lock-held-across-rm", "is on the stack", ".notifyRM"),
        (
            "ask-placed-on-removed-node",
            "was paused in a call of PartitionContext.getApplication",
            ".getApplication(",
        ),
    ],
)
def test_each_kind_of_evidence_leads_to_the_guilty_line_without_the_catalogue(core_spec, bug, why, line):
    entry, finding = uncatalogued(core_spec("v1.8.0"), bug)
    [suspect] = with_suspects(finding).suspects
    assert plain_name(suspect.function) == entry.scenario.function
    assert suspect.why.startswith(why)
    assert line in dict(suspect.source)[suspect.line]


def test_without_evidence_only_a_surely_known_bug_has_a_suspect(core_spec):
    entry, finding = uncatalogued(core_spec("v1.8.0"), "preemption-frees-too-little")
    assert with_suspects(finding).suspects == ()
    assert with_suspects(replace(finding, bug=entry.name, is_sure=False)).suspects == ()
    [suspect] = with_suspects(replace(finding, bug=entry.name)).suspects
    assert (plain_name(suspect.function), suspect.why) == (
        entry.scenario.function,
        "is where the catalogue puts this bug",
    )


def test_a_replay_of_a_known_bug_prints_its_function_and_no_other(findings, core_spec):
    [finding, *_], printed = findings("YUNIKORN-3380", "--core", "v1.8.0")
    [guilty] = finding["suspects"]
    assert guilty["function"] == "objects.(*Application).RemoveAllAllocations"
    file, line = guilty["place"].split(":")
    source = Path(core_spec("v1.8.0").driver.source.folder, file).read_text().split("\n")
    assert f"{guilty['function']}  {guilty['place']}" in printed
    assert source[int(line) - 1].strip() in printed


def test_the_model_has_no_go_to_point_at(findings):
    [finding], printed = findings("3380", "--defect", "3380")
    assert (finding["suspects"], "Suspects" in printed) == ([], False)
