import re
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def test_the_models_example_runs_and_each_of_its_imports_is_promised():
    [example] = re.findall(r"```python\n(.*?)```", (DOCS / "model.md").read_text(), re.DOTALL)
    names = {}
    exec(example, names)
    assert names["state"].snapshot().nodes["n1"].capacity == {"memory": 4}
    promised = re.findall(r"^\| `(from .*?)`", (DOCS / "python.md").read_text(), re.MULTILINE)
    assert promised == re.findall(r"^from .*", example, re.MULTILINE)
