"""No run replaces one of its inputs, or a file that is somebody else's."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from made_results import failed
from msgspec.structs import replace
from stories import LEAK, NODE, config, text
from typer.testing import CliRunner

from yunicheck.cli.main import app
from yunicheck.reports.folder import OutputFolder
from yunicheck.results.differences import Difference
from yunicheck.results.progress import RawFinding
from yunicheck.results.result import PartlyFixed
from yunicheck.scenario.reader import load_scenario

OUT = Path("yunicheck-out")
REPORTS = ["junit.xml", "report.html", "report.md", "result.json"]


@pytest.fixture(autouse=True)
def _with_a_long_scenario(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("leak.yaml").write_text(text("add-node, node: spare, capacity: {memory: 1}", *LEAK))


def run(arguments):
    return CliRunner().invoke(app, arguments.split(), catch_exceptions=False)


def files(folder=Path()):
    return {str(each): each.read_bytes() for each in folder.rglob("*") if each.is_file()}


def saved():
    [finding] = json.loads((OUT / "result.json").read_text())["findings"]
    return OUT / finding["scenario"]


def spelt(how, path):
    if how == "symlink":
        Path("other.yaml").symlink_to(path)
    elif how == "hard link":
        Path("other.yaml").hardlink_to(path)
    elif how == "linked folder":
        Path("other").symlink_to(path.parent)
    return {"plain": path, "absolute": path.absolute(), "linked folder": f"other/{path.name}"}.get(
        how, "other.yaml"
    )


SPELLINGS = ["plain", "absolute", "symlink", "hard link", "linked folder"]


@pytest.mark.parametrize("how", SPELLINGS)
def test_shrink_leaves_its_file_alone_and_reports_the_new_one(how):
    run("shrink leak.yaml --defect 3380")
    # As a search that had no time to shrink leaves it.
    [finding] = failed(load_scenario(Path("leak.yaml"))).findings
    file = OutputFolder(OUT)._save_scenario(
        usual := "findings/" + next(OUT.glob("findings/*")).name, finding.scenario
    )
    before = file.read_bytes()
    done = run(f"shrink {spelt(how, file)} --defect 3380")
    assert (done.exit_code, file, file.read_bytes()) == (1, OUT / usual, before)
    assert saved() == file.with_stem(f"{file.stem}-2")
    assert len(load_scenario(saved()).steps) < len(load_scenario(file).steps)
    assert all(saved().name in told for told in (done.stdout, (OUT / "report.md").read_text()))


@pytest.mark.parametrize("how", SPELLINGS)
@pytest.mark.parametrize(
    "verb", ["export leak.yaml --format jira --output", "replay leak.yaml --core v1.8.0 --dump"]
)
def test_an_output_that_is_the_scenario_is_refused(verb, how):
    before = Path("leak.yaml").read_bytes()
    done = run(f"{verb} {spelt(how, Path('leak.yaml'))}")
    assert (done.exit_code, "an input of this run" in done.stderr) == (2, True)
    assert Path("leak.yaml").read_bytes() == before


@pytest.mark.parametrize(
    "arguments",
    [
        "replay bugs --core v1.8.0 --dump bugs/a.yaml",
        "replay leak.yaml --catalogue bugs --core v1.8.0 --dump bugs/a.yaml",
        "replay leak.yaml --properties own.py --core v1.8.0 --dump own.py",
        "replay leak.yaml --core v1.8.0 --dump .yunicheck.yaml",
        "export 3380 --format jira --properties own.py --output own.py",
    ],
)
def test_so_is_one_that_is_any_other_input(arguments):
    Path("bugs").mkdir()
    shutil.copy("leak.yaml", "bugs/a.yaml")
    Path("own.py").write_text("import yunicheck\n")
    Path(".yunicheck.yaml").write_text("workers: 1\n")
    before = files()
    done = run(arguments)
    assert (done.exit_code, "an input of this run" in done.stderr) == (2, True)
    assert before.items() <= files().items()


@pytest.mark.parametrize(
    "verb", ["audit", "check --config", "check --from", "replay 3380 --properties", "replay --sead"]
)
def test_a_report_that_is_an_input_stays(verb):
    run("replay 3380")
    before = (OUT / "report.md").read_bytes()
    assert run(f"{verb} {OUT}/report.md").exit_code == 2
    assert (OUT / "report.md").read_bytes() == before


@pytest.mark.parametrize("flag", ["--corpus", "--catalogue"])
def test_a_search_that_reads_its_own_findings_replaces_none(flag):
    search = "check --defect 3380 --workers 1 --max-steps 1"
    run(search)
    for file in OUT.glob("findings/*"):
        OutputFolder(OUT)._save_scenario(f"findings/{file.name}", load_scenario(Path("leak.yaml")))
    before = files(OUT / "findings")
    run(f"{search} {flag} {OUT}/findings")
    assert before and before.items() < files(OUT / "findings").items()


@pytest.mark.parametrize("name", REPORTS)
@pytest.mark.parametrize("verb", ["replay leak.yaml", "replay missing.yaml", "check --sead 1", "chek"])
def test_somebody_elses_file_stays_and_nothing_is_added(verb, name):
    Path(name).write_text('{"format": 1, "about": "yunicheck check: PASS"}\n')
    before = files()
    done = run(f"{verb} --out .")
    assert (done.exit_code, files(), Path("findings").exists()) == (2, before, False)
    assert (f"did not write {name}" in done.stderr) == verb.startswith("replay")


def test_our_earlier_pass_goes_even_then():
    Path("fine.yaml").write_text(text(NODE))
    assert run("replay fine.yaml").exit_code == 0
    (OUT / "report.md").write_text("Mine\n")
    assert run("replay fine.yaml").exit_code == 2
    assert files(OUT) == {f"{OUT}/report.md": b"Mine\n"}


@pytest.mark.parametrize("name", ["state.yaml", "state-names.json"])
def test_somebody_elses_state_stops_only_audit(name):
    Path(name).write_text(config("{name: mine}"))
    for flag in ("", "--anonymise"):
        assert f"did not write {name}" in run(f"audit leak.yaml --out . {flag}").stderr
    assert run("replay leak.yaml --out .").exit_code == 0
    assert Path(name).read_text() == config("{name: mine}")


def test_an_empty_out_is_refused_and_writes_nothing():
    done = run("replay leak.yaml --out=")
    assert (done.exit_code, "--out is empty" in done.stderr, list(files())) == (2, True, ["leak.yaml"])


@pytest.mark.parametrize(
    "edit", [lambda was: was.replace("memory: 3", "memory: 2"), lambda was: f"{was}# Mine\n", lambda _: ""]
)
def test_a_finding_is_replaced_until_the_user_edits_it(edit):
    run("replay leak.yaml --defect 3380")
    file = saved()
    Path("leak.yaml").write_text(text(*LEAK))
    run("replay leak.yaml --defect 3380")
    assert (saved(), len(load_scenario(file).steps)) == (file, len(LEAK))
    file.write_text(mine := edit(file.read_text()))
    for _ in range(2):
        run("replay leak.yaml --defect 3380")
        assert (file.read_text(), saved()) == (mine, file.with_stem(f"{file.stem}-2"))


def test_so_are_differences_and_what_was_only_seen():
    def result():
        made = failed()
        [finding] = made.findings
        difference = Difference("placement", finding.scenario, ("a",), ("b",))
        return replace(made, differences=[difference], partly_fixed=[PartlyFixed("bug", finding.file)])

    OutputFolder(OUT).save(result())
    folder, [finding] = OutputFolder(OUT), result().findings
    folder.save_raw(RawFinding((finding.violation,), finding.scenario))
    for file in OUT.glob("*/*.yaml"):
        file.write_text(f"# Mine\n{file.read_text()}")
    mine = files(OUT)
    folder.save(result())
    assert sum(name.endswith(".yaml") for name in mine) == 3 and mine.items() <= files(OUT).items()
    told = json.loads((OUT / "result.json").read_text())
    named = [told[each][0]["scenario"] for each in ("findings", "differences", "partly_fixed")]
    assert all(each.endswith("-2.yaml") and (OUT / each).exists() for each in named)


@pytest.mark.parametrize(("project", "inner"), [("core", "."), ("k8shim", "pkg/cache")])
def test_in_a_checkout_the_default_folder_is_where_no_licence_is_asked_for(
    tmp_path, monkeypatch, project, inner
):
    root = tmp_path / "checkout"
    (root / inner).mkdir(parents=True)
    (root / "go.mod").write_text(f"// Licensed\n\nmodule github.com/apache/yunikorn-{project}\n")
    monkeypatch.chdir(root / inner)
    # What both Makefiles search, with the shim's longer list of endings.
    search = r"find . -path ./build -prune -o -regex .*\.\(go\|sh\|md\|conf\|yaml\|yml\|html\|mod\) -print"
    for _ in ("at first", "after make clean"):
        assert run("replay 3380").exit_code == 1
        assert saved().exists()
        assert subprocess.check_output(search.split(), cwd=root, text=True) == "./go.mod\n"
        shutil.rmtree(root / "build")
