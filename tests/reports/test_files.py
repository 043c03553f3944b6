import json
from pathlib import Path

import pytest
from junitparser import JUnitXml
from made_results import HOSTILE, PARTS, clean, failed, leak, with_everything, with_findings
from markdown_it import MarkdownIt
from msgspec.structs import replace

from yunicheck.export import jira
from yunicheck.reports import junit, markdown
from yunicheck.reports.folder import OutputFolder
from yunicheck.reports.html import page as html
from yunicheck.reports.story import story
from yunicheck.reports.wording import visible
from yunicheck.results.result import Result
from yunicheck.scenario import operations as ops
from yunicheck.scenario.errors import BadInput, CannotRun
from yunicheck.scenario.plain_yaml import parse_document
from yunicheck.scenario.reader import to_scenario

OUT = Path("out")
REPORTS = {"result.json", "junit.xml", "report.md", "report.html"}


def cases(result):
    (suite,) = JUnitXml.fromstring(junit.render(result, OUT).encode())
    return list(suite)


def outcomes(result):
    return [type(case.result[0]).__name__ if case.result else "Passed" for case in cases(result)]


def test_junit_fails_only_on_new_findings():
    result = with_findings("known", "new", "pre-existing")
    assert outcomes(result) == ["Passed", "Failure", "Skipped", "Skipped"]
    assert "release all of job" in cases(result)[1].result[0].text
    assert len({case.name for case in cases(result)}) == 4


def test_junit_agrees_with_the_verdict_of_a_replay_of_a_known_bug():
    result = with_findings("known")
    result.verb = "replay"
    assert result.verdict == "fail"
    assert "Failure" in outcomes(result)


def test_junit_of_a_clean_run_has_passing_cases():
    assert outcomes(clean()) == ["Passed", "Passed"]
    assert outcomes(Result(verb="check", target="model")) == ["Passed"]


def test_junit_of_an_inconclusive_run_is_an_error():
    assert outcomes(Result(verb="check", target="model", inconclusive=["Interrupted."])) == ["Error"]


def test_names_stay_text_in_junit():
    run, finding, *_ = cases(with_everything(HOSTILE))
    assert f"note {visible(HOSTILE)}" in run.system_out
    assert f"release all of {visible(HOSTILE)}" in finding.result[0].text


@pytest.mark.parametrize("word", [HOSTILE, "www.a.example", "a_b_ ~~c~~ $d$ :x: <b>"])
def test_names_stay_text_in_markdown(word):
    def tokens(name):
        parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
        blocks = parser.parse(markdown.render(with_everything(name), OUT))
        return [each for block in blocks for each in block.children or [block]]

    assert [each.type for each in tokens(word)] == [each.type for each in tokens("plain")]
    shown = " ".join(each.content for each in tokens(word))
    assert [part for part in PARTS if f"{part} {visible(word)}" not in shown] == []


def test_markdown_fits_a_step_summary():
    result = with_findings(*["new"] * 600)
    result.notes = ["é" * 10_000] * 200
    text = markdown.render(result, OUT)
    assert len(text.encode()) < 2**20 // 4
    assert "And 495 more." in text
    assert text.endswith("The rest is in report.html.\n")


def test_names_stay_text_in_jira_and_its_scenario_loads_back():
    finding = failed(leak(HOSTILE, title=HOSTILE)).findings[0]
    finding = replace(finding, suspects=with_everything(HOSTILE).findings[0].suspects)
    parts = jira.render(finding).split("{noformat}")
    assert len(parts) == 9
    assert not set("[]|{}\x00\x1b") & set("".join(parts[::2]))
    assert to_scenario(parse_document(parts[5])) == finding.scenario


def test_html_does_not_grow_with_the_trace():
    result = failed(leak(padding=9994))
    page = html.render(result, OUT)
    assert "Step 10000 of 10000: release all of job" in page
    assert "9,800 earlier steps" in page
    result.findings = [replace(result.findings[0], origin=f"s{n}") for n in range(60)]
    page = html.render(result, OUT)
    assert page.count('class="card finding"') == 60
    assert len(page) < 3 * 2**20


def test_the_end_of_a_story_knows_the_reloads_before_it():
    def config(most):
        leaves = [{"name": "a"}, {"name": "b", "resources": {"max": {"memory": most}}}]
        root = {"name": "root", "submitacl": "*", "queues": leaves}
        return {"partitions": [{"name": "default", "queues": [root]}]}

    *start, last = leak().steps
    steps = (*start, ops.Reload(config(5)), ops.Reload(config(5)), last)
    finding = failed(replace(leak(), steps=steps)).findings[0]
    assert story(finding, 2) == story(finding, 99)[-2:]


def test_the_folder_gets_every_report_and_the_step_summary_is_appended_to(tmp_path, monkeypatch):
    summary = tmp_path / "summary"
    summary.write_text("earlier\n")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(summary))
    OutputFolder(tmp_path / "out").save(failed())
    assert {each.name for each in (tmp_path / "out").iterdir()} == {
        *REPORTS,
        "findings",
        "scenario.schema.json",
    }
    assert summary.read_text() == "earlier\n\n" + (tmp_path / "out" / "report.md").read_text()


def test_a_write_that_fails_half_way_leaves_no_report(tmp_path, monkeypatch):
    folder = OutputFolder(tmp_path)
    folder.save(clean())

    def disk_full(path, text, *_):
        path.write_bytes(text[:10].encode())
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_text", disk_full)
    with pytest.raises(CannotRun, match="No space left"):
        folder.save(Result(verb="check", target="model"))
    assert [each.name for each in tmp_path.iterdir()] == ["findings"]


def test_a_folder_that_cannot_be_written_is_refused(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(BadInput, match="cannot write there"):
        OutputFolder(tmp_path / "file" / "out")


def test_a_run_that_cannot_start_replaces_every_report(cli, tmp_path):
    OutputFolder(tmp_path / "out").save(clean())
    assert cli("check", "--core", "v1.8.0", "--out", "out", PATH=str(tmp_path)).returncode == 3
    assert json.loads((tmp_path / "out" / "result.json").read_text())["verdict"] == "inconclusive"
    assert all("needs Go" in (tmp_path / "out" / name).read_text() for name in REPORTS)
