import subprocess
import sys
from pathlib import Path


def test_it_counts_a_bug_with_evidence_and_one_without(core_spec):
    script = Path(__file__).parents[2] / "benchmarks/suspects.py"
    bugs = ("3380-release-all-leaks-usage", "preemption-frees-too-little")
    done = subprocess.run([sys.executable, script, *bugs], capture_output=True, text=True, check=True)
    assert "Shown for 1 of 2 bugs. The guilty function is first for 1," in done.stdout
