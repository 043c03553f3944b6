"""Each benchmark at a tiny size. None of these tests looks at a time."""

import importlib.util
import json
import sys
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[2] / "benchmarks"
FAULTY_MODEL = ("--defect", "YUNIKORN-1091", "--no-catalogue", "--max-steps", 3000, "--workers", 1, "--fail-fast")  # fmt: skip
TINY_PACKAGE = """package scheduler

func Count(sizes []int, limit int) int {
	count := 0
	for _, size := range sizes {
		if size <= limit {
			count++
		}
	}
	return count
}
"""


@pytest.fixture
def load(monkeypatch):
    """Loads a script by its path, since tests/support has a module with the name of one of them."""
    monkeypatch.setattr(sys, "path", [*sys.path, str(FOLDER)])

    def script(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *arguments])
        spec = importlib.util.spec_from_file_location(f"benchmark_{name}", FOLDER / f"{name}.py")
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return module

    return script


def check_the_model_instead(script):
    """An edited tree would need a driver of its own, which takes too long to build."""
    real = script.yunicheck
    script.yunicheck = lambda *_, **options: real("check", *FAULTY_MODEL, **options)


def test_suspects_counts_a_bug_with_evidence_and_one_without(load, core_spec, capsys):
    load("suspects", "3380-release-all-leaks-usage", "preemption-frees-too-little").main()
    assert "Shown for 1 of 2 bugs. The guilty function is first for 1," in capsys.readouterr().out


def test_determinism_replays_each_sequence(load, core_spec, capsys):
    load("determinism", "--sequences", "3").main()
    assert capsys.readouterr().out == "3 of 3 sequences replay identically\n"


def test_throughput_gives_each_rate(load, core_spec, capsys):
    throughput = load("throughput", "--steps", "600")
    throughput.SCREENED = 5
    throughput.main()
    rates = json.loads(capsys.readouterr().out.splitlines()[-1])
    assert set(rates) == {"core_alone", "core_and_reads", "fuzz", "hypothesis", "screen"}


def test_each_edit_of_regressions_applies_to_the_release(load, core_spec, tmp_path):
    regressions = load("regressions")
    for kind, trees in regressions.TREES.items():
        for name, edits in () if kind.startswith("shim") else trees.items():
            tree = regressions.edited(tmp_path / name, edits)
            file, _, new = edits[-1]
            assert new in (tree / "pkg" / "scheduler" / file).read_text()


def test_regressions_prints_the_new_findings(load, core_spec, capsys):
    regressions = load("regressions", "faults", "--named", "3380", "--seeds", "1")
    check_the_model_instead(regressions)
    regressions.main()
    first, *findings = capsys.readouterr().out.splitlines()
    assert first.startswith("3380-release-all-leaks-usage, seed 1: exit 1,")
    assert any("node-capacity-agrees" in each for each in findings)


@pytest.mark.parametrize("project", ["core", "shim"])
def test_planted_faults_compile(load, core_spec, tmp_path, project):
    planted, tree = load("planted"), tmp_path / "core"
    file = tree / "pkg" / "scheduler" / "count.go"
    file.parent.mkdir(parents=True)
    file.write_text(TINY_PACKAGE)
    (tree / "go.mod").write_text("module tiny\n\ngo 1.25\n")
    planted.modfile = lambda _: "-mod=mod"
    part = planted.Part(("scheduler",), project=project)
    sites = planted.sample(tree, 2, 1, part)
    planted.plant(tree, sites, part)
    assert file.read_text().count('planted("PLANTED=') == len(sites) == 2
    planted.find_toolchain().run("build", "./...", cwd=tree)


def test_planted_counts_a_caught_fault(load, tmp_path, capsys):
    planted = load("planted")
    check_the_model_instead(planted)
    site = planted.Site("scheduler/count.go", "Count", "skipped", 7, 0, 0, "")
    planted.sum_up([planted.verdict(tmp_path / "core", 0, 0, site), {"gate": "missed"}])
    assert "the gate: 1, 50%" in capsys.readouterr().out
