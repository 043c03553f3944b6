"""What a run prints where there is no terminal."""

from io import StringIO
from pathlib import Path

import pytest
from made_results import crowded, differences, failed, green, leak
from msgspec.structs import replace
from rich.console import Console

from yunicheck.reports import progress, wording
from yunicheck.reports.changes import config_changes, settings_lines
from yunicheck.reports.folder import OutputFolder
from yunicheck.reports.terminal import print_result
from yunicheck.results.progress import RawFinding, SearchProgress
from yunicheck.results.result import Sample
from yunicheck.scenario.scenario import DEFAULT_CONFIG, Setup


def printed(result, *, terminal=False):
    screen = StringIO()
    console = Console(file=screen, width=200, force_terminal=terminal, color_system=None)
    print_result(console, result, Path("out"))
    return screen.getvalue().splitlines()


def test_a_pass_says_that_behaviour_is_unchanged_how_much_ran_and_the_time():
    assert printed(green()) == [
        "Reports: out/report.html",
        "PASS  Behaviour is unchanged in 26,348 steps; no new findings on model with YUNIKORN-3380 "
        f"against core v1.9.0; 9 of 9 changed statements ran (properties checked in {green().steps} steps, 41.5 s in all)",
    ]


def test_a_pass_gives_each_difference_a_line_and_leaves_four_lines_to_standard_error():
    result = green()
    result.differences, result.notes = differences() * 4, ["a note"]
    result.coverage = replace(result.coverage, unreached_changes=("pkg/a.go:1",))
    never, first, _, _, more, last = printed(result)
    assert never == "Changed lines that never ran: pkg/a.go:1"
    assert first == "DIFFERS The scheduler now preempts k2; on the base it does not. (Queue.findVictims)"
    assert more == "And 6 more. Reports: out/report.html"
    assert last.startswith("PASS  Behaviour changed in 8 ways;")
    on_a_terminal = printed(result, terminal=True)
    assert on_a_terminal.count(first) == 4 and "> 4  schedule" not in on_a_terminal
    result.fails_on_difference = True
    assert "> 4  schedule" in printed(result)


def test_a_terminal_lists_the_known_bugs_on_the_users_queues_with_those_queues():
    result = green()
    result.base, result.config = None, "queues.yaml"
    first, _, _title, _headings, row, *_ = printed(result, terminal=True)
    assert first == "With the queues of queues.yaml: 3 pre-existing findings" and "root.a" in row


def test_a_green_check_fits_ten_lines(cli):
    done = cli("check", "--no-catalogue", "--max-steps", 200, "--workers", 1)
    assert (done.returncode, done.stderr) == (0, "")
    assert len(done.stdout.splitlines()) <= 6 and "PASS  no new findings on model" in done.stdout


@pytest.mark.parametrize(("logs_start", "minutes"), [(True, [0, 5, 10]), (False, [5, 10])])
def test_a_long_search_logs_every_five_minutes(tmp_path, monkeypatch, logs_start, minutes):
    log, clock = StringIO(), [0]
    monkeypatch.setattr(progress.time, "monotonic", lambda: 60 * clock[0])
    listener = progress.TerminalProgress(Console(file=log), OutputFolder(tmp_path), logs_start=logs_start)
    listener.progress("Replaying the catalogue", None, "")
    for clock[0] in range(12):
        listener.batch_done("Searching", 0, SearchProgress(Sample(1, clock[0], None, 1, 1), 0, 1))
    assert [int(line.split()[1]) for line in log.getvalue().splitlines()] == minutes


def test_what_is_only_suspected_or_old_is_saved_and_not_logged(tmp_path):
    log, [finding] = StringIO(), failed().findings
    listener = progress.TerminalProgress(Console(file=log), OutputFolder(tmp_path))
    listener.suspected(RawFinding((finding.violation,), finding.scenario))
    listener.settled(replace(finding, status="pre-existing"))
    assert (log.getvalue(), len(list(tmp_path.glob("findings/*")))) == ("", 2)
    listener.settled(replace(finding, status="new"))
    assert log.getvalue().startswith("Found: tracker-usage")


def test_a_scenario_is_written_as_yaml_once(tmp_path, monkeypatch):
    dumped, result = [], crowded()
    result.findings = [
        replace(each, scenario=leak(title=f"{tmp_path} {each.name}")) for each in result.findings[:3]
    ]
    dump = wording.dump_scenario
    monkeypatch.setattr(wording, "dump_scenario", lambda scenario: dumped.append(scenario) or dump(scenario))
    folder = OutputFolder(tmp_path)
    folder.save_finding(result.findings[0])
    folder.save(result)
    assert dumped == [each.scenario for each in result.findings]


def test_settings_and_reloads_are_told_in_yaml():
    leaves = [{"name": "a", "resources": {"max": {"memory": 5}}}, {"name": "z"}]
    root = {"name": "root", "submitacl": "*", "queues": leaves}
    rules = [{"name": "fixed", "value": "root.z"}]
    config = {"partitions": [{"name": "default", "placementrules": rules, "queues": [root]}]}
    lines = ["root.a: {resources: {max: {memory: 5}}}", "placementrules: [{name: fixed, value: root.z}]"]
    assert [each.strip() for each in settings_lines(replace(leak(), setup=Setup(config)))[1:]] == lines
    assert settings_lines(leak()) == []
    assert set(config_changes(DEFAULT_CONFIG, config)) == {*lines, "drops root.b", "adds root.z"}
    assert "drops root.a resources" in config_changes(config, DEFAULT_CONFIG)
