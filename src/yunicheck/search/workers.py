"""Local worker processes that never outlive the run."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager

from ..targets.core.process import kill_all_drivers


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
def local_workers(count: int) -> Iterator[Executor]:
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _start_worker)
    try:
        # Ctrl-C goes to the whole process group, and only the coordinator should act on it. Workers inherit
        # the mask, which covers their start-up too.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            started = [pool.submit(int) for _ in range(count)]
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        for each in started:
            each.result()
        yield pool
    finally:
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()
        pool.shutdown(cancel_futures=True)
