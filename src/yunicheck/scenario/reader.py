"""Reading a scenario file."""

import re
from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import Any

from msgspec import defstruct
from msgspec.structs import asdict, fields

from . import claims, limits
from . import operations as ops
from .config_file import to_config
from .errors import BadScenario, Mistakes, mistakes_in, suggestion
from .fields import to_struct
from .jira import jira_id
from .plain_yaml import parse_document, read_text
from .scenario import DEFAULT_CONFIG, FORMAT, Scenario, Setup

# The top-level fields but `format`, `config` and `steps`. Without `start-only`, an empty list of steps is a
# mistake, which would pass having tested nothing.
Head = defstruct(
    "Head",
    [(each.name, each.type, each.default) for each in (*fields(Scenario)[2:], *fields(Setup)[1:])]
    + [("start_only", bool, False)],
    rename="kebab",
)
_BODY = ("format", "config", "steps")
EVENT_SETTINGS = (
    "event.trackingEnabled", "event.ringBufferCapacity", "event.requestCapacity", "event.RESTResponseSize",
    "event.maxStreams", "event.maxStreamsPerHost",
)  # fmt: skip


def load_scenario(path: str | PathLike[str]) -> Scenario:
    """Raises BadInput, naming the file, and the step and the cause of each mistake."""
    try:
        return to_scenario(parse_document(read_text(Path(path))))
    except ValueError as error:
        raise BadScenario.of(str(path), mistakes_in(error)) from error


def to_scenario(document: Any) -> Scenario:
    """Raises ValueError."""
    if not isinstance(document, dict):
        raise ValueError("expected a mapping with `format: 1` and `steps`")
    # First of all, since a newer file may have fields that we do not know.
    version = str(document.get("format"))
    if version.isdecimal() and int(version) > FORMAT:
        raise ValueError(
            f"format {version} is newer than this yunicheck, which reads format {FORMAT}; upgrade it"
        )
    mistakes, known = Mistakes(), [*_BODY, *Head.__struct_encode_fields__]
    if version not in (str(FORMAT), f"{FORMAT}.0"):
        mistakes.found.append(f"the file must have the line `format: {FORMAT}`")
    head = asdict(Head())
    for name in [name for name in document if name not in _BODY]:
        with mistakes.collecting():
            if name not in known:
                raise ValueError(f"unknown field {name!r}; {suggestion(name, known)}")
            field = name.replace("-", "_")
            head[field] = getattr(to_struct({name: document[name]}, Head), field)
    with mistakes.collecting():
        head["jira"] = _jira(head["jira"]) if head["jira"] else None
    with mistakes.collecting():
        head["see_also"] = tuple(map(_jira, head["see_also"]))
    with mistakes.collecting("config: "):
        config = DEFAULT_CONFIG if document.get("config") is None else to_config(document["config"])
    with mistakes.collecting():
        steps = _steps(document.get("steps"), head.pop("start_only"))
    mistakes.raise_if_any()
    setup = Setup(config, **{name: head.pop(name) for name in Setup.__struct_fields__[1:]})
    return Scenario(steps, setup, **head)


def _jira(written: str) -> str:
    found = jira_id(written)
    if found is None:
        raise ValueError(f"{written!r} is not a JIRA id such as YUNIKORN-3380")
    return found


def _steps(written: Any, start_only: bool) -> tuple[ops.Op, ...]:
    if start_only:
        if written:
            raise ValueError("a scenario with steps is not `start-only`; remove that line")
        return ()
    if not isinstance(written, list) or not written:
        raise ValueError("`steps` must be a list of at least one step")
    if len(written) > limits.STEPS:
        raise ValueError(f"{len(written):,} steps are over the limit of {limits.STEPS:,}")
    steps, tally, mistakes = [], _Tally(), Mistakes()
    for number, each in enumerate(written, 1):
        line = f" (line {each.line})" if hasattr(each, "line") else ""
        with mistakes.collecting(f"step {number}{line}: "):
            steps.append(_step(each))
            Mistakes(tally.count(steps[-1])).raise_if_any()
    mistakes.raise_if_any()
    return tuple(steps)


def _step(written: Any) -> ops.Op:
    if not isinstance(written, dict) or "op" not in written:
        raise ValueError("expected a mapping with the field `op`, such as {op: schedule}")
    name, mistakes = str(written["op"]), Mistakes()
    if name not in ops.OPERATIONS:
        raise ValueError(f"unknown operation {name!r}; {suggestion(name, ops.OPERATIONS)}")
    with mistakes.collecting(f"{name}: "):
        op = to_struct(
            {field: value for field, value in written.items() if field != "op"}, ops.OPERATIONS[name]
        )
        if isinstance(op, ops.Expect):
            claims.validate(op)
        Mistakes(_broken_rules(op, written)).raise_if_any()
    mistakes.raise_if_any()
    return op


def _broken_rules(op: ops.Op, written: dict[str, Any]) -> Iterator[str]:
    if written.get("groups") == []:
        yield (
            "`groups: []` cannot mean no group, as the core then puts the user in a group of its own name; "
            "leave `groups` out for that, or write `resolve: true` to send none"
        )
    if isinstance(op, ops.AddApp) and op.resolve and op.groups:
        yield "`resolve` sends no groups, so it cannot have `groups` beside it"
    if isinstance(op, ops.Ask) and op.placeholder and not op.task_group:
        yield "a placeholder needs a task-group, or the core silently drops it"
    if isinstance(op, ops.AddPod) and not op.app and (op.queue or op.gang or op.task_group):
        yield "a pod without `app` is foreign, and has no queue, gang or task-group"
    # A newer core may have other settings, so it is the target that refuses those that it lacks.
    settings = op.settings if isinstance(op, ops.Reload) else {}
    for name, value in ((name, settings[name]) for name in EVENT_SETTINGS if name in settings):
        if name.endswith("Enabled") and value not in ("true", "false"):
            yield f"{name} must be true or false"
        if not name.endswith("Enabled") and not re.fullmatch(r"[1-9][0-9]{0,5}", value):
            yield f"{name} must be a whole number from 1 to 999,999"


def can_be_saved(steps: Iterable[ops.Op]) -> bool:
    """For steps that were made from valid ones."""
    tally = _Tally()
    return not any(mistake for op in steps for mistake in tally.count(op))


class _Tally:
    """The rules and limits that span steps."""

    def __init__(self) -> None:
        self._owners: dict[str, str] = {}
        self._pods: set[str] = set()
        self._seconds = 0.0
        self._cycles = 0
        self._holding: set[type] = set()
        self._held = 0
        self._passed: set[str] = set()

    def count(self, op: ops.Op) -> Iterator[str]:
        """Yields the rules that this step breaks."""
        if isinstance(op, ops.Ask | ops.Foreign):
            owner = f"application {op.app}" if isinstance(op, ops.Ask) else "a foreign pod"
            if self._owners.setdefault(op.key, owner) != owner:
                yield f"the key {op.key!r} already belongs to {self._owners[op.key]}; keys must be unique"
        if isinstance(op, ops.AddPod):
            if re.fullmatch(r"ph\d+", op.key):
                yield f"the key {op.key!r} is kept for the placeholders that the shim makes"
            elif op.key in self._pods:
                yield f"there has been a pod {op.key!r} already; its key is its UID, and cannot be used again"
            self._pods.add(op.key)
        self._seconds += op.seconds if isinstance(op, ops.Advance) else 0
        self._cycles += op.cycles if isinstance(op, ops.Schedule) else 0
        if isinstance(op, ops.HoldRm | ops.Pause):
            self._holding.add(type(op))
        elif isinstance(op, ops.ResumeRm):
            self._holding.discard(ops.HoldRm)
        elif op == ops.Resume():
            self._holding.discard(ops.Pause)
        elif isinstance(op, ops.Restart):
            self._holding.clear()
        self._held = self._held + 1 if self._holding else 0
        for amount, most, what in (
            (self._seconds, limits.VIRTUAL_SECONDS, "seconds of virtual time"),
            (self._cycles, limits.CYCLES, "cycles"),
            (self._held, limits.HELD_STEPS, "steps while the RM is held or a goroutine is paused"),
        ):
            if amount > most and what not in self._passed:
                self._passed.add(what)
                yield f"the scenario is over the limit of {most:,} {what}"
