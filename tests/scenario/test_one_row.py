"""A queue setting is one row of the table: shown on a copy of our source, and a core that has a new one."""

import json
import shutil
from pathlib import Path

import pytest
from stories import reload, text
from trees import copy_of, edit

import yunicheck

QUEUE = "pkg/scheduler/objects/queue.go"
OFFSET = "\t\tcase configs.PriorityOffset:\n"
ROW = """    boost: Annotated[int, Row("priority.boost", "boost int32", ("3", "7"), inherited=True, in_every_core=False)] = 0
"""


@pytest.mark.long
def test_with_its_row_a_new_setting_is_read_and_judged(cli, core_spec, tmp_path):
    tree = copy_of(core_spec("v1.9.0").driver.source.folder, tmp_path / "core")
    edit(tree, QUEUE, "\tsortType ", "\tboost int32\n\tsortType ")
    edit(tree, QUEUE, OFFSET, f'case "priority.boost":\nsq.boost, err = priorityOffset(value)\n{OFFSET}')
    ours = shutil.copytree(Path(yunicheck.__file__).parent, tmp_path / "src/yunicheck")
    edit(
        ours,
        "scenario/queue_settings.py",
        "    # These work only together",
        f"{ROW}    # These work only together",
    )
    (tmp_path / "deleted.yaml").write_text(
        text(reload(), queues="{name: a, properties: {priority.boost: 3}}")
    )

    def signatures(*command, **environment):
        cli(*command, "--core", tree, **environment)
        return {
            each["signature"]
            for each in json.loads((tmp_path / "yunicheck-out/result.json").read_text())["findings"]
        }

    assert signatures("replay", "deleted.yaml") == set()
    assert signatures("replay", "deleted.yaml", PYTHONPATH=str(ours.parent)) == {
        "reload: queue boost left over"
    }
