"""The signals that stop a run. It then saves what it has found."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn


def _hang_up(*_: object) -> NoReturn:
    # A closed terminal sends two, the shell's and the kernel's, and a second interrupt would end the saving.
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    raise KeyboardInterrupt


def stop_as_on_ctrl_c() -> None:
    """CI cancels a job with SIGTERM, and a lost terminal sends SIGHUP."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # nohup has asked for the run to go on.
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, _hang_up)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """For when the work is done, and an interrupt could only lose it."""
    numbers = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    handlers = {number: signal.signal(number, signal.SIG_IGN) for number in numbers}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
