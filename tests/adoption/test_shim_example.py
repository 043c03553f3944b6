import json

from action import folder_of, pull_request, run_example


def test_the_gate_fails_a_pull_request_that_brings_a_bug_back(shim_spec, tmp_path):
    workspace = pull_request("k8shim-workflow", shim_spec("v1.9.0"), shim_spec("v1.8.0"), tmp_path)
    done = run_example("k8shim-workflow", workspace, tmp_path, "--max-steps 100 --workers 1 --fail-fast")
    assert done.returncode == 1, done.stdout + done.stderr
    result = json.loads(
        (folder_of("k8shim-workflow", "upload-artifact", tmp_path) / "result.json").read_text()
    )
    assert result["base"].startswith("shim HEAD^1")
    assert "new" in {each["status"] for each in result["findings"]}
