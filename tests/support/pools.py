"""A pool of workers in the test's own process, which saves starting one for each run."""

from concurrent.futures import Future
from contextlib import contextmanager

from yunicheck.campaign.workers.pool import Pool


class Here(Pool):
    def submit(self, task, /, *arguments):
        future = Future()
        future.set_result(task(*arguments))
        return future


@contextmanager
def here(plan):
    yield Here(1)
