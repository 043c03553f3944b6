from collections.abc import Iterator

from ..mismatch import SCHEDULER, Mismatch
from ..registry import Transition, each_step

_FUNCTIONS_IN_SIGNATURE = 2


@each_step("no-crash", when="ever")
def every_operation_returns(step: Transition) -> Iterator[Mismatch]:
    """Every operation returns: no panic, fatal error, DPanic log line, deadlock or hang."""
    crash = step.crash
    if crash is None:
        return
    functions = [frame.function for frame in crash.stacks[0]] if crash.stacks else []
    if crash.kind == "hang":
        # A busy loop is caught in varying functions, but its outermost callers stay the same.
        functions.reverse()
    elif crash.text == "stack overflow":
        # The limit is met in varying functions, but those that call each other stay the same.
        functions = sorted({each for each in functions if functions.count(each) > 1}) or functions
    where = tuple(functions[:_FUNCTIONS_IN_SIGNATURE])
    place = f" in {where[0]}" if where else ""
    text = f"{crash.kind[0].upper()}{crash.kind[1:]}{place}: {crash.text.rstrip('.')}."
    yield Mismatch(
        SCHEDULER,
        crash.kind,
        "",
        text,
        where=where,
        stacks=crash.stacks,
        waits=crash.waits,
        any_step=bool(where),
    )
