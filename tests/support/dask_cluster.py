"""A real Dask scheduler and its workers, as processes that listen on loopback alone."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress

import psutil

_DASK = (sys.executable, "-m", "dask")
_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


def wait_for(condition, seconds=120):
    """What `condition` gives, once that is true."""
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return outcome


class DaskCluster:
    def __init__(self, folder):
        self.folder, self._started = folder, []

    def __enter__(self):
        file = self.folder / "scheduler.json"
        # The scheduler must do without the package.
        (self.folder / "bare").mkdir()
        (self.folder / "bare/yunicheck.py").write_text("raise ImportError")
        flags = ("--port", "0", "--scheduler-file", file)
        self.scheduler = self._start("scheduler", *flags, PYTHONPATH=str(self.folder / "bare"))
        try:
            wait_for(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        except BaseException:
            self.__exit__()
            raise
        self.address = json.loads(file.read_text())["address"]
        return self

    def add_worker(self, *flags, **environment):
        """It has no Go and no cache of drivers. Without a nanny, it stays dead once it is killed."""
        home = self.folder / f"worker{len(self._started)}"
        bare = {"PATH": "", "YUNICHECK_CACHE": str(home / "cache")} | environment
        flags = ("--nthreads", "1", "--no-nanny", "--local-directory", home, *flags)
        return self._start("worker", self.address, *flags, **bare)

    def _start(self, role, *flags, **environment):
        with (self.folder / f"{role}{len(self._started)}.log").open("w") as log:
            process = psutil.Popen(
                [*_DASK, role, *map(str, flags), *_LOOPBACK],
                cwd=self.folder,
                env=os.environ | environment,
                stdout=log,
                stderr=subprocess.STDOUT,
            )
        self._started.append(process)
        return process

    def __exit__(self, *exception):
        for process in self._started:
            with suppress(psutil.NoSuchProcess):
                process.kill()
            process.wait()
