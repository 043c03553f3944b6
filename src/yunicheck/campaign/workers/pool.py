"""What a campaign needs of its workers, and local ones that never outlive the run."""

import multiprocessing
import os
import signal
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from typing import Protocol, TypeVar

from ...search.plan import Plan
from ...targets.driver.process import kill_all_drivers, retry_if_killed

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


class WorkersLost(BrokenExecutor):
    """The search cannot go on. The message says why."""


class Pending(Protocol[T_co]):
    def done(self) -> bool: ...

    def cancel(self) -> object: ...

    def result(self) -> T_co:
        """Waits for it. Raises BrokenExecutor or Killed."""


class Pool(ABC):
    def __init__(self, count: int) -> None:
        self.width = count
        """How many workers to keep busy."""
        self.present = count
        self.notes: list[str] = []

    @abstractmethod
    def submit(self, task: Callable[..., T], /, *arguments: object) -> Pending[T]: ...


PoolFactory = Callable[[Plan], AbstractContextManager[Pool]]


class _Local(Pool):
    def __init__(self, executor: Executor, count: int) -> None:
        super().__init__(count)
        self._executor = executor

    def submit(self, task: Callable[..., T], /, *arguments: object) -> Pending[T]:
        return self._executor.submit(retry_if_killed, task, *arguments)


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _leave(*_: object) -> None:
    # A driver ends with its input, unless it is in a busy loop.
    kill_all_drivers()
    os._exit(0)


def _leave_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    _leave()


def _start_worker() -> None:
    signal.signal(signal.SIGTERM, _leave)
    threading.Thread(target=_leave_with_parent, daemon=True).start()


@contextmanager
def _deaf_children() -> Iterator[None]:
    """Ctrl-C and a hang-up go to the whole process group, and only the coordinator should act on them."""
    # Children inherit the mask, which covers their start-up too.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGHUP})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


@contextmanager
def local_workers(plan: Plan) -> Iterator[Pool]:
    count, others = plan.workers, set(multiprocessing.active_children())
    # This starts multiprocessing's resource tracker, which may unblock SIGINT.
    with _deaf_children():
        pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _start_worker)
    try:
        with _deaf_children():
            started = [pool.submit(int) for _ in range(count)]
        for each in started:
            each.result()
        yield _Local(pool, count)
    finally:
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()
        pool.shutdown(cancel_futures=True)
