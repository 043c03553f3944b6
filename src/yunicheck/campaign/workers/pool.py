"""The interface of a pool of workers, and a pool of local processes that never outlive the run."""

import multiprocessing
import os
import signal
import threading
import time
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from typing import Any, Protocol, TypeVar

from ...search.plan import Plan
from ...targets.driver.process import kill_all_drivers, retry_if_killed

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

# If this many workers die while running the same task, the task is taken to be the cause.
_TRIES = 3
_GRACE_S = 0.5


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


def result_or_error(task: Callable[..., T], /, *arguments: object) -> T | Exception:
    """Runs a task on a worker. Its error is returned, so that it cannot be mistaken for a lost worker."""
    try:
        return retry_if_killed(task, *arguments)
    except Exception as error:
        error.add_note(f"On a worker:\n{traceback.format_exc()}")
        return error


def unless_error(outcome: T | Exception) -> T:
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _exit_worker(*_: object) -> None:
    # A driver ends with its input, unless it is in a busy loop.
    kill_all_drivers()
    os._exit(0)


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    _exit_worker()


def _serve(pipe: Connection) -> None:
    """The main function of a worker process."""
    signal.signal(signal.SIGTERM, _exit_worker)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send(result_or_error(*pipe.recv()))
    _exit_worker()


@contextmanager
def _signals_blocked() -> Iterator[None]:
    """Ctrl-C and a hang-up go to the whole process group, and only the coordinator should act on them."""
    # Children inherit the mask, which covers their start-up too.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGHUP})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


class _Worker:
    def __init__(self) -> None:
        self.pipe, theirs = multiprocessing.Pipe()
        self.process = multiprocessing.get_context("spawn").Process(target=_serve, args=(theirs,))
        # Starting the tracker unblocks SIGINT, so it must not be left to the start of the worker.
        with _signals_blocked():
            resource_tracker.ensure_running()
        with _signals_blocked(), theirs:
            self.process.start()

    def end(self, deadline: float) -> None:
        self.process.join(max(deadline - time.monotonic(), 0))
        self.process.kill()
        self.process.join()


class _LocalPool(Pool):
    """Each thread has a worker, and reads its pipe. A ProcessPoolExecutor would not survive a lost worker."""

    def __init__(self, count: int) -> None:
        super().__init__(count)
        self._threads = ThreadPoolExecutor(count)
        self._workers: dict[int, _Worker] = {}
        self._workers_lock = threading.Lock()
        self._closed = False

    def submit(self, task: Callable[..., T], /, *arguments: object) -> Pending[T]:
        return self._threads.submit(lambda: unless_error(self._run_with_retries(task, *arguments)))

    def _run_with_retries(self, *call: object) -> Any:
        thread = threading.get_ident()
        for _ in range(_TRIES):
            with self._workers_lock:
                if self._closed:
                    raise WorkersLost("The run is over.")
                worker = self._workers[thread] = self._workers.get(thread) or _Worker()
            with suppress(EOFError, OSError):
                worker.pipe.send(call)
                return worker.pipe.recv()
            with self._workers_lock:
                self._workers.pop(thread).end(0)
        raise WorkersLost(
            f"The same task was running on {_TRIES} worker processes when each died, so it was given up. "
            "The kernel kills processes when memory runs out."
        )

    def close(self) -> None:
        """Ends the workers without waiting for their tasks."""
        with self._workers_lock:
            self._closed = True
            for worker in self._workers.values():
                worker.process.terminate()
            deadline = time.monotonic() + _GRACE_S
            for worker in self._workers.values():
                worker.end(deadline)
        self._threads.shutdown(cancel_futures=True)


@contextmanager
def local_workers(plan: Plan) -> Iterator[Pool]:
    pool = _LocalPool(plan.workers)
    try:
        # Start them all now, so that their start-up does not count as search time.
        for started in [pool.submit(int) for _ in range(pool.width)]:
            started.result()
        yield pool
    finally:
        pool.close()
