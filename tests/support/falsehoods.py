"""Planting a falsehood in the last step of a sound story."""

from msgspec.structs import replace
from stories import scenario

from yunicheck.run.run import Run


def put(value, path, new):
    """A copy with `new` at the end of a path of fields and keys. None deletes a key."""
    if not path:
        return new
    head, *rest = path
    if not isinstance(value, dict):
        return replace(value, **{head: put(getattr(value, head), rest, new)})
    changed = value | {head: put(value.get(head), rest, new)}
    return {key: each for key, each in changed.items() if each is not None}


def lie(path, new):
    return lambda step: put(step, path.split("/"), new)


def both(first, second):
    return lambda step: second(first(step))


def last_step(core, story):
    queues, steps = (story[0], story[1:]) if story[0].startswith("{") else ("{name: a}, {name: b}", story)
    told, seen = scenario(*steps, queues=queues), []
    run = Run(core, told.setup, watch=seen.append)
    run.apply_all(told.steps)
    assert run.violations == []
    return seen[-1]


def said(verdict):
    return [f"{mismatch.label} {mismatch.direction}".strip() for _, mismatch in verdict]
