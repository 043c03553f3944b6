import subprocess
import sys
from pathlib import Path

import pytest
from real_api_server import missing_programs


def test_it_compares_the_fake_api_server_with_a_real_one(shim_spec):
    if missing := missing_programs():
        pytest.skip(f"it needs {' and '.join(missing)} on PATH")
    command = [
        sys.executable,
        Path(__file__).parents[2] / "benchmarks/shim.py",
        "real-api",
        "--sequences",
        "2",
    ]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "2 of 2 sequences agree" in done.stdout


def test_each_edit_of_the_shim_applies_to_the_release(shim_spec, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    from regressions import SHIM_HARMLESS, SHIM_LOCKS

    folder = shim_spec("v1.9.0").driver.source.folder / "pkg" / "cache"
    for edits in (*SHIM_LOCKS.values(), SHIM_HARMLESS):
        assert all(old in (folder / file).read_text() for file, old, _ in edits)
