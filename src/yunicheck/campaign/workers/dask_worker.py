"""Sending a task to a Dask worker, and running it there. Nothing here imports Dask.

A driver's path means nothing on another machine, so in a task it is replaced by that of the worker's copy.
"""

import io
import os
import pickle
import platform
import shutil
import sys
import tempfile
import threading
import time
import zlib
from collections.abc import Callable, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

from msgspec.structs import astuple, replace

from ...search.batch import Batch
from ...targets.driver.build import Driver
from ...targets.driver.source import digest
from . import tasks
from .pool import result_or_error


def _identity() -> dict[str, str]:
    """Plain data, since a worker of any version must be able to send it."""
    # The version number stays the same over many commits.
    package = Path(__file__).parents[2]
    return {
        "platform": f"{platform.system()} {platform.machine()}",
        "Python": f"{sys.version_info.major}.{sys.version_info.minor}",
        "yunicheck": f"{version('yunicheck')} (source {digest(package, package.rglob('*.py'))[:8]})",
    }


IDENTITY = _identity()
"""Taken as the code is loaded: an upgrade on disk does not change a worker that is running."""

# Targets are kept per process, and a search holds the GIL anyway.
_one_at_a_time = threading.Lock()
_folders: dict[str, Path] = {}
"""The folder with the drivers of each run."""


class UnusableWorker(Exception):
    """This worker cannot take part."""


def unpack(packed: bytes) -> Any:
    return pickle.loads(zlib.decompress(packed))


class _Call:
    """Unpickling it makes the call. The Dask scheduler sees only `pickle.loads` and bytes, so it does not
    need yunicheck.
    """

    def __init__(self, function: Callable[..., object], *arguments: object) -> None:
        self._call = function, arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return self._call


def packed_call(run: str, task: Callable[..., object], *arguments: object) -> bytes:
    """For `pickle.loads` on a worker. `unpack` gives what the task returned or raised."""
    buffer = io.BytesIO()
    pickler = pickle.Pickler(buffer)
    pickler.dispatch_table = {Driver: lambda driver: (_local_copy, (run, *astuple(driver)))}
    pickler.dump((task, arguments))
    return pickle.dumps(_Call(_run_task, run, IDENTITY, time.time(), zlib.compress(buffer.getvalue(), 1)))


def _local_copy(run: str, *fields: Any) -> Driver:
    driver = Driver(*fields)
    return replace(driver, program=_folders[run] / driver.program.name)


def _run_task(run: str, identity: dict[str, str], sent_at: float, packed: bytes) -> bytes:
    with _one_at_a_time:
        if identity != IDENTITY or run not in _folders:
            raise UnusableWorker("it has another yunicheck, or could not store the driver")
        task, arguments = unpack(packed)
        done = result_or_error(task, *(_with_local_deadline(each, sent_at) for each in arguments))
        return zlib.compress(pickle.dumps(done), 1)


def _with_local_deadline(argument: object, sent_at: float) -> object:
    """The clocks may be hours apart. The time in the queue is unknown, so a deadline is late by that much."""
    if isinstance(argument, Batch) and argument.deadline is not None:
        return replace(argument, deadline=argument.deadline - sent_at + time.time())
    return argument


def install_drivers(run: str, files: Mapping[str, bytes], parent: str) -> None:
    folder = Path(tempfile.mkdtemp(prefix="yunicheck-", dir=parent))
    for name, packed in files.items():
        (folder / name).write_bytes(zlib.decompress(packed))
        (folder / name).chmod(0o700)
        if not os.access(folder / name, os.X_OK):
            raise UnusableWorker(f"programs may not run in {parent}; give it another --local-directory")
    _folders[run] = folder


def remove_drivers(run: str) -> None:
    folder = _folders.pop(run, None)
    with _one_at_a_time:
        tasks.close_targets()
    if folder:
        shutil.rmtree(folder, ignore_errors=True)
