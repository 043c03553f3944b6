import json
from itertools import count

import pytest
from stories import scenario
from tracing import dump_after

from yunicheck.audit.auditing import audit


@pytest.fixture
def dump_of(core):
    """What the core's own handler writes after these steps."""
    return lambda *steps, **setup: json.loads(dump_after(scenario(*steps, **setup), core)[0])


@pytest.fixture
def saved(tmp_path):
    numbers = count(1)

    def save(content):
        path = tmp_path / f"file{next(numbers)}"
        text = content if isinstance(content, str | bytes) else json.dumps(content, indent=2)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return save


@pytest.fixture
def audited(saved):
    return lambda *contents, **options: audit([*map(saved, contents)], **options)[0]
