"""`--race` with `--shim`. Only v1.9.0 is built, since Kubernetes has to be compiled again for the detector."""

import json
from contextlib import closing

from shim_stories import RUNNING, pod
from stories import scenario

from yunicheck.catalogue.data_races import known_race
from yunicheck.targets.race.build import build_race_driver
from yunicheck.targets.race.runner import FreeRunner


def test_3376_is_found_and_nothing_in_the_fake_kubernetes(shim_spec):
    steps = [
        step
        for key in (f"q{number}" for number in range(20))
        for step in (pod(key, 1), "tick", f"resize, key: {key}, size: {{memory: 2}}")
    ]
    story, seen = scenario(*RUNNING[:2], *["schedule"] * 8, *steps), {}
    with closing(FreeRunner(build_race_driver(shim_spec("v1.9.0").driver))) as runner:
        for _ in range(300):
            for race in runner.run(story).races:
                functions = tuple(each.culprit.function for each in race)
                seen[functions] = known_race(*functions)
            if any(each and each.jira == "YUNIKORN-3376" for each in seen.values()):
                break
    assert ("cache.(*Task).SetTaskPod", "cache.(*Task).checkPodMetadataBeforeScheduling") in seen
    assert [each for each in seen if set(each) == {"code outside YuniKorn"}] == []


def test_a_search_runs_its_sequences_free(cli, tmp_path):
    done = cli("fuzz", "--shim", "v1.9.0", "--race", "--seed", 1, "--max-steps", 600, "--workers", 1)
    notes = json.loads((tmp_path / "yunicheck-out" / "result.json").read_text())["notes"]
    assert done.returncode == 0, done.stdout
    assert any("ran free under the race detector" in each for each in notes)
