"""Runs go vet on the driver, which compiles only against a core and with the runtime overlay."""

import sys

from yunicheck.scenario.errors import CannotRun
from yunicheck.targets.driver.build import driver_for
from yunicheck.targets.driver.source import SHIM, find_module, find_source
from yunicheck.targets.driver.toolchain import find_toolchain
from yunicheck.targets.driver.workspace import LOCKS, workspace
from yunicheck.targets.race.build import race_workspace
from yunicheck.targets.shim.build import shim_workspace

try:
    toolchain = find_toolchain()
    # One with a loop for quota preemption, and one without.
    for version in ("v1.8.0", "v1.9.0"):
        with workspace(find_source(version, toolchain), toolchain) as space:
            toolchain.run("vet", *space.flags, "./command", "./driver", LOCKS, cwd=space.folder)
    with race_workspace(driver_for(toolchain, find_source("v1.8.0", toolchain)), toolchain) as space:
        toolchain.run(
            "vet", "-race", *space.flags, "./command", "./driver", LOCKS, cwd=space.folder, cgo=True
        )
    # The shim's tests build the same Kubernetes, so it is compiled only once.
    with shim_workspace(find_module("v1.9.0", toolchain, SHIM), None, toolchain) as space:
        toolchain.run("vet", *space.flags, "./driver", cwd=space.folder)
except CannotRun as error:
    sys.exit(str(error))
print("go vet found nothing")
