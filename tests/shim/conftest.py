import os
from functools import cache

import pytest

# These compile Kubernetes, so only ./test-shim runs them.
collect_ignore_glob = [] if os.environ.get("YUNICHECK_TEST_SHIM") else ["test_*.py"]


@pytest.fixture(scope="session")
def shim_spec(core_spec):
    """shim_spec("v1.9.0") is a TargetSpec, built once. v1.8.0 and v1.9.0 are used."""
    return cache(lambda name: core_spec(None, shim=name))


@pytest.fixture(scope="session")
def shim(shim_spec):
    """An open target on v1.9.0."""
    with shim_spec("v1.9.0").open() as target:
        yield target
