"""Names that a scenario uses and nothing in it introduces. They are legal, but most are misspelt."""

import re
from collections.abc import Iterator, Sequence

import msgspec

from ..invariants.core.placement import RECOVERY_QUEUE
from ..results.replayed import UnknownName
from ..run.run import Run
from ..run.trace import Moment
from ..scenario import operations as ops
from ..scenario.claims import FROM_OUTSIDE
from ..scenario.config import tree_if_readable, with_parents
from ..scenario.errors import BadScenario, nearest
from ..scenario.plain_yaml import scalars_in
from ..scenario.scenario import Scenario
from ..shrink.renaming import Name, names_in
from ..targets.spec import TargetSpec
from .absences import choices_in, claims_absence

_KINDS = ("application", "node", "key", "user", "group", "queue")
_ANYTHING = "event object"
# Each is compared with every name of its kind.
_MOST_SUGGESTIONS = 100


def unknown_names(name: str, scenario: Scenario, trace: Sequence[Moment] | None = None) -> list[UnknownName]:
    """Without a trace, any name that a placement rule or the shim could create counts as known."""
    known = _Known(scenario, trace)
    hints: dict[Name, str | None] = {}
    found = []
    # After a crash, what the later steps would have made is not known.
    for number, op in enumerate(scenario.steps[: None if trace is None else len(trace)], 1):
        for used in dict.fromkeys(_used_by(op)):
            if not known.has(used, op):
                if used not in hints and len(hints) < _MOST_SUGGESTIONS:
                    hints[used] = known.nearest(used)
                found.append(UnknownName(name, number, *used, hints.get(used)))
    return found


def unknown_in_run(name: str, scenario: Scenario, run: Run) -> list[UnknownName]:
    """Adds the metrics, routes and fields that are claimed to be absent and that the core's source never names."""
    found = unknown_names(name, scenario, run.trace)
    driver = run.target.spec.driver if isinstance(run.target.spec, TargetSpec) else None
    claims = {
        number: op
        for number, op in enumerate(scenario.steps, 1)
        if isinstance(op, ops.Expect) and op.subject in FROM_OUTSIDE and claims_absence(op)
    }
    if driver and claims:
        given = scalars_in(msgspec.to_builtins([scenario.setup.config, scenario.without_claims().steps]))
        own = {"default", *(each for each in given if isinstance(each, str))}
        own |= {name for _, name in _Known(scenario, run.trace).names}
        found += [
            UnknownName(name, number, kind, written, nearest(written, known, cutoff=0))
            for number, claim in claims.items()
            for kind, written, known in choices_in(claim, driver.source.folder, own)
            if known and written not in known
        ]
    return sorted(found, key=lambda each: each.step)


def refuse_empty_claims(name: str, scenario: Scenario, trace: Sequence[Moment] | None = None) -> None:
    """A claim about what never existed says nothing of the scheduler, whether it holds or not."""
    if not any(isinstance(op, ops.Expect) for op in scenario.steps):
        return
    sent = {used for op in scenario.without_claims().steps for used in _used_by(op)}
    mistakes = []
    for each in unknown_names(name, scenario, trace):
        claim = scenario.steps[each.step - 1]
        if not isinstance(claim, ops.Expect) or claims_absence(claim):
            continue
        # A rejection repeats the names that were sent, and a rejected application keeps its queue's.
        echoes = (claim.message or "").endswith("-rejected") or (claim.subject, each.kind) == ("app", "queue")
        if not ((echoes or claim.subject in FROM_OUTSIDE) and (each.kind, each.name) in sent):
            mistakes.append(
                f"{each.describe()}. Only absence can be claimed of it: `state: absent` or `count: 0`."
            )
    if mistakes:
        raise BadScenario.of(name, mistakes)


def _used_by(op: ops.Op) -> Iterator[Name]:
    yield from (("application" if kind == "app" else kind, name) for kind, name in names_in(op))
    if queue := getattr(op, "queue", None):
        yield "queue", queue.lower()
    if isinstance(op, ops.Ask) and op.task_group and not op.placeholder:
        yield "task group", op.task_group
    if isinstance(op, ops.Expect):
        yield from ((kind, name) for kind, name in (("user", op.user), ("group", op.group)) if name)
        yield from (("key", key) for key in op.sorted or ())
        yield from ((_ANYTHING, name) for name in (op.object, op.reference) if name)
        yield from (("queue", path) for label, path in (op.labels or {}).items() if label == "queue")


def _introduced_by(op: ops.Op) -> Iterator[Name]:
    if isinstance(op, ops.AddNode):
        yield "node", op.node
    if isinstance(op, ops.Ask | ops.Foreign | ops.AddPod):
        yield "key", op.key
    if isinstance(op, ops.Ask) and op.placeholder:
        yield "task group", op.task_group
    if isinstance(op, ops.AddApp | ops.AddPod) and op.app:
        yield from (("application", op.app), ("user", op.user))
        yield from (("group", group) for group in op.groups or (op.user,))


def _needs_its_queue(claim: ops.Expect) -> bool:
    return claim.tracked is None or any(claim.tracked.values())


class _Known:
    def __init__(self, scenario: Scenario, trace: Sequence[Moment] | None) -> None:
        # What is reloaded may be wrong on purpose.
        trees = list(filter(None, map(tree_if_readable, scenario.configs())))
        apps = [op for op in scenario.steps if isinstance(op, ops.AddApp | ops.AddPod)]
        rules = with_parents(rule for tree in trees for rule in tree.rules)
        self._has_run = trace is not None
        self._members = sum(op.gang.members for op in apps if isinstance(op, ops.AddPod) and op.gang)
        self._reads_queue = not rules or any(str(rule.get("name")).lower() == "provided" for rule in rules)
        self.names = {name for op in scenario.steps for name in _introduced_by(op)}
        for path, queue in (each for tree in trees for each in tree.queues.items()):
            self.names.add(("queue", path))
            self.names.update((kind, name) for kind in ("user", "group") for name in queue.named(kind))
        # The shim forces the application of a pod that it finds assigned, and a restart forces them all.
        if any(
            isinstance(op, ops.Restart | ops.AddPod)
            or (isinstance(op, ops.AddApp) and (op.forced or op.tags))
            for op in scenario.steps
        ):
            self.names.add(("queue", RECOVERY_QUEUE))
        self.names.update(("key", f"ph{number + 1}") for number in range(self._members))
        for moment in trace or ():
            self.names.update(("queue", path) for path in moment.after.queues)
            self.names.update(("key", key) for key in moment.after.kubernetes.pods)
        self._creates = any(rule.get("create") for rule in rules)
        given = [text for op in apps for text in (op.queue, *getattr(op, "tags", {}).values())]
        given += [op.user.replace(".", "_dot_") for op in apps] + [str(rule.get("value")) for rule in rules]
        given += [path for tree in trees for path in tree.queues]
        self._words = {word for text in given for word in text.lower().split(".")}
        """The parts from which placement rules can build a queue's name."""

    def has(self, used: Name, op: ops.Op) -> bool:
        kind, name = used
        if used in self.names:
            return True
        if kind == _ANYTHING:
            return any(self.has((each, name), op) for each in _KINDS)
        if kind == "queue" and not isinstance(op, ops.Expect):
            return not self._reads_queue or self._has_queue_ending(name)
        if isinstance(op, ops.Expect) and kind == "queue":
            could_be_made = self._words.issuperset(name.split("."))
            # If the scheduler fails to make it, a claim that needs it is false. That is a finding, not a typo.
            return self._creates and (not self._has_run or (could_be_made and _needs_its_queue(op)))
        # The shim may make a gang's placeholders again, under further numbers.
        return (
            kind == "key" and self._members > 0 and not self._has_run and bool(re.fullmatch(r"ph\d+", name))
        )

    def _has_queue_ending(self, name: str) -> bool:
        """A placement rule puts a name that does not start at root beneath some parent."""
        return any(kind == "queue" and path.endswith(f".{name}") for kind, path in self.names)

    def nearest(self, used: Name) -> str | None:
        return nearest(used[1], [name for kind, name in self.names if used[0] in (kind, _ANYTHING)], cutoff=0)
