"""What each report leads with, and how it points at code."""

import json
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from made_results import HOSTILE, SUSPECTS, crowded, failed, leak, like, suspect, with_findings
from msgspec.structs import replace
from rich.console import Console

from yunicheck.export import jira
from yunicheck.replay.scenarios import NamedScenario, replay, resolve
from yunicheck.reports import junit, markdown, result_json
from yunicheck.reports.annotations import annotations
from yunicheck.reports.commands import Command
from yunicheck.reports.folder import OutputFolder
from yunicheck.reports.html import page as html
from yunicheck.reports.html.sequence import chart, terms
from yunicheck.reports.rightness import what_is_right
from yunicheck.reports.sides import sides
from yunicheck.reports.terminal import print_result
from yunicheck.results.replayed import Replayed
from yunicheck.scenario.scenario import COSTLY
from yunicheck.scenario.snapshot import Frame
from yunicheck.search.races.lock_order import summarise
from yunicheck.targets.spec import choose_target
from yunicheck.targets.target import Nesting

OUT = Path("out")


def printed(result, out=OUT):
    console = Console(width=200, color_system=None, force_terminal=True)
    with console.capture() as captured:
        print_result(console, result, out)
    return captured.get()


def on_the_model(name):
    return replay(resolve(name)[:1], [choose_target(None)]).findings[0]


def test_five_are_told_and_a_new_crash_is_first():
    result = crowded()
    one = result.findings[0]
    result.base = "base"
    result.findings[:0] = [like(one, "no-crash"), like(one, "counters", warning=True, status="new")]
    told = result.shown_in_full()
    assert [each.signature.property for each in told] == ["no-crash", *["tracker-usage"] * 4]
    assert {each.status for each in told} == {"new"}
    assert [each.signature.property for each in result.worst_first()[8:10]] == ["counters", "no-crash"]


def test_a_table_of_versions_tells_only_what_is_new_and_that_once():
    result = with_findings("known", "new", "new")
    result.verb, result.replayed = "replay", [Replayed("s", "one", "fail"), Replayed("s", "two", "fail")]
    assert [each.origin for each in result.shown_in_full()] == ["s1"]


def test_a_warning_of_the_teardown_is_told_only_by_its_own_entry(core_spec):
    result = replay([NamedScenario("leak.yaml", leak())], [core_spec("v1.8.0")])
    error, warning = result.findings = [
        each for each in result.findings if each.signature.property not in COSTLY
    ]
    assert (warning.severity, result.shown_in_full()) == ("warning", [error])
    assert "teardown:" not in printed(result)
    assert warning.file in printed(result)
    result.findings = [replace(warning, status="known", bug="leak.yaml")]
    assert "teardown: advance" in printed(result)


def test_the_terminal_and_markdown_name_the_new_and_count_the_old():
    result = crowded()
    assert printed(result).startswith("FAILED no-crash")
    for report in (printed(result), markdown.render(result, OUT)):
        assert [each.status for each in result.findings if each.file in report] == ["new"] * 8
        assert re.search(r"Not new: 20 pre-existing findings, in \S*report.html#old", report)


@pytest.mark.parametrize(("padding", "around"), [(0, True), (100, False)])
def test_the_worst_fits_a_screen_and_gives_up_source_first(padding, around):
    result = failed(leak(padding=padding))
    result.findings[0] = replace(result.findings[0], suspects=SUSPECTS)
    told = printed(result).partition("More: ")[0]
    assert told.count("\n") < 48
    assert all(line in told for line in ("first(line10)", "> 22  second(line22)", "> 32  third(line32)"))
    assert ("third(line30)" in told) == around


def test_every_report_has_the_first_three_suspects():
    result = crowded()
    files = [each.render(result, OUT) for each in (markdown, junit, html)]
    for report in (printed(result), *files, jira.render(result.findings[-1])):
        assert all(f"pkg/made.go:{line}" in report for line in (12, 22, 32))
        assert "second(line22)" in report and "fourth(line42)" not in report
    *others, crash = json.loads(result_json.render(result))["findings"]
    assert [each["suspects"] for each in others] == [[]] * 27
    assert [(each["function"], each["place"]) for each in crash["suspects"]] == [
        (each.function, each.place) for each in SUSPECTS
    ]


def test_only_a_changed_line_of_a_failing_finding_is_annotated():
    result = with_findings("new", "new", "pre-existing")
    given = (SUSPECTS, SUSPECTS[:1], SUSPECTS)
    result.findings = [replace(one, suspects=its) for one, its in zip(result.findings, given, strict=True)]
    [line] = annotations(result)
    assert line.startswith("::error file=pkg/made.go,line=22,title=yunicheck%3A tracker-usage::user user1 ")


def test_an_annotation_is_one_command_whatever_it_quotes():
    result = failed()
    odd = replace(
        suspect("f", changed=True, why=f"100%0A\r\n::error::x ##[error]{HOSTILE}"), place="a,b::c.go:7"
    )
    result.findings[0] = replace(result.findings[0], suspects=(odd,))
    [line] = annotations(result)
    assert line.startswith("::error file=a%2Cb%3A%3Ac.go,line=7,")
    assert line.isprintable() and "##[" not in line and "100%250A" in line


WITH_SUSPECTS = """
import runpy
from made_results import SUSPECTS
from msgspec.structs import replace
from yunicheck.triage import rule

found = rule.findings_of
rule.findings_of = lambda *given: [replace(each, suspects=SUSPECTS) for each in found(*given)]
runpy.run_module("yunicheck", run_name="__main__")
"""


@pytest.mark.parametrize("on_github", ["true", ""])
def test_the_annotation_is_the_only_workflow_command_and_only_on_github(tmp_path, on_github):
    OutputFolder(tmp_path).save(result := failed(leak(title="::error::title")))
    (tmp_path / result.findings[0].file).rename(tmp_path / "::error::name")
    path = os.pathsep.join([str(Path(__file__).parents[1] / "support"), os.environ.get("PYTHONPATH", "")])
    done = subprocess.run(
        [sys.executable, "-c", WITH_SUSPECTS, "replay", "::error::name", "--defect", "3380"],
        cwd=tmp_path,
        env=os.environ | {"GITHUB_ACTIONS": on_github, "PYTHONPATH": path},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 1 and "Suspects:" in done.stdout
    assert re.findall(r"(?m)^\s*::[^,\n]*", done.stdout) == ["::error file=pkg/made.go"] * bool(on_github)


def test_the_command_runs_in_the_downloaded_folder(cli, tmp_path, monkeypatch):
    result = failed()
    OutputFolder(tmp_path / "ci").save(result)
    monkeypatch.setenv("CI", "true")
    assert f"yunicheck replay {result.findings[0].file}" in printed(result, tmp_path / "ci")
    folder = (tmp_path / "ci").rename(tmp_path / "downloaded")
    texts = [(folder / name).read_text() for name in ("report.md", "junit.xml", "report.html")]
    [command] = {re.search(r"yunicheck (replay findings/[^<\n]*)", text)[1] for text in texts}
    assert not any(str(tmp_path) in text for text in texts)
    assert cli(*command.split(), cwd=folder).returncode == 1


@pytest.mark.parametrize(
    ("tree", "out", "variable", "given"),
    [
        ("/ci/core", "out", "/my core", "/my core"),
        ("/ci/core", "out", "", None),
        (".", "/ci/out", "", None),
        ("../core", "out", "", "../../core"),
        ("../$(echo core)", "out", "", None),
        ("v1.9.0", "/ci/out", "/my core", "v1.9.0"),
    ],
)
def test_a_checkout_is_a_variable_that_the_shell_asks_for(tree, out, variable, given):
    line = Command("replay", "a.yaml", ("--core", tree)).anywhere(Path(out))
    script = f'yunicheck() {{ printf %s "$4"; }}; {line}'
    environment = os.environ | {"YUNIKORN_CORE": variable}
    done = subprocess.run(["sh", "-c", script], env=environment, capture_output=True, text=True, check=False)
    assert "/ci/" not in line
    assert done.stdout == given if given else "YUNIKORN_CORE" in done.stderr


def test_a_held_lock_has_its_holder_the_rm_and_who_waits():
    finding = on_the_model("3411")
    holder, rm, waiter = map(str, sides(finding))
    assert holder.endswith("holds the write lock of application gang, and waits for the RM.")
    assert rm.startswith("the RM has kept the core waiting since step 6")
    assert waiter.startswith("whoever reads or changes application gang must wait")
    assert what_is_right(finding).startswith("The rule: While the RM has not answered")
    assert "step 5 (add node n2 (memory 10)) starts meanwhile, with no effect" in str(
        sides(on_the_model("3239"))[-1]
    )
    assert sides(failed().findings[0]) == []


def test_a_data_race_has_no_steps_and_shows_both_accesses():
    result = with_findings("new")
    race = like(result.findings[0], "no-data-race", warning=True, free_running=True, trace=())
    stacks = ((Frame("Made.read", "pkg/made.go:1"),), (Frame("Made.write", "pkg/made.go:2"),))
    violation = replace(race.violation, step=0, mismatch=replace(race.violation.mismatch, stacks=stacks))
    result.findings = [replace(race, violation=violation)]
    for report in (printed(result), *(each.render(result, OUT) for each in (markdown, junit, html))):
        assert re.search(r"(?s)One access.*Made\.read.*The other access.*Made\.write", report)
        assert "yunicheck fuzz --race" in report and "yunicheck replay" not in report


def test_the_failing_step_marks_the_change_at_fault():
    finding = failed().findings[0]
    mismatch = finding.violation.mismatch
    about = replace(mismatch, subject=replace(mismatch.subject, kind="node", name="n1"), field="allocated")
    _, [*before, last] = chart(replace(finding, violation=replace(finding.violation, mismatch=about)), 9)
    assert [str(each) for each in last.step.at_fault] == ["n1 allocated memory 3 -> 0"]
    assert not any(row.step.at_fault for row in before)


def test_drain_is_explained_where_it_is_met():
    finding = failed().findings[0]
    assert (list(dict(terms(finding))), list(dict(terms(like(finding, "drain"))))) == (
        ["RM"],
        ["RM", "teardown", "drain"],
    )


def test_a_constructor_is_no_kind_of_lock():
    nestings = [Nesting("PartitionContext.AddApplication", "objects.NewRecoveryQueue")]
    assert summarise(nestings, Counter(), []).kinds == ("PartitionContext", "Queue")
