"""Ways to make a scenario simpler. Each offers candidates; the shrinker keeps those that still fail."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, cycle, islice, pairwise, product
from typing import Any

from msgspec import NODEFAULT
from msgspec.structs import asdict, fields, replace

from ..scenario import operations as ops
from ..scenario.config import read_tree, tree_if_readable
from ..scenario.quantities import CPU
from ..scenario.resources import Resources
from ..scenario.scenario import DEFAULT_CONFIG, Scenario
from .renaming import all_names, names_in, renamed

_AMOUNTS = ("size", "capacity", "sidecar", "init", "overhead")
# Pairs grow with the square of the length.
_SHORT_ENOUGH_FOR_PAIRS = 25


def _with(scenario: Scenario, changes: Mapping[int, ops.Op | None]) -> Scenario:
    """With other steps at these places. None takes a step out."""
    return scenario.with_steps(filter(None, (changes.get(at, op) for at, op in enumerate(scenario.steps))))


def _with_fields(scenario: Scenario, at: int, **values: Any) -> Scenario:
    return _with(scenario, {at: replace(scenario.steps[at], **values)})


def _with_amount(op: ops.Op, kind: str, amount: int | None) -> ops.Op:
    """In each of its sizes. None takes the type out."""

    def changed(size: Resources) -> Resources:
        return {name: each for name, each in (size | {kind: amount}).items() if each is not None}

    if isinstance(op, ops.AddApp | ops.AddPod) and op.gang:
        op = replace(op, gang=replace(op.gang, size=changed(op.gang.size)))
    return replace(op, **{name: changed(getattr(op, name)) for name in _AMOUNTS if getattr(op, name, None)})


def _amounts_of(op: ops.Op) -> Resources:
    holder = op.gang if isinstance(op, ops.AddApp) else op
    return getattr(holder, "size", None) or getattr(holder, "capacity", None) or {}


def magnitude(scenario: Scenario) -> int:
    return sum(
        sum(_amounts_of(op).values())
        + int(getattr(op, "seconds", 0) + getattr(op, "age", 0))
        + getattr(op, "cycles", 0)
        for op in scenario.steps
    )


def without_one_name(scenario: Scenario) -> Iterator[Scenario]:
    """Everything about one application, node or key at once."""
    for name in sorted(all_names(scenario), key=lambda name: name[0]):
        gone = {name} | {
            ("key", op.key)
            for op in scenario.steps
            if isinstance(op, ops.Ask | ops.AddPod) and ("app", op.app) == name
        }
        yield scenario.with_steps(op for op in scenario.steps if gone.isdisjoint(names_in(op)))


def merged_steps(scenario: Scenario) -> Iterator[Scenario]:
    for at, (first, second) in enumerate(pairwise(scenario.steps)):
        if isinstance(first, ops.Schedule | ops.Tick) and isinstance(second, ops.Schedule | ops.Tick):
            cycles = getattr(first, "cycles", 1) + getattr(second, "cycles", 1)
            kept = first if isinstance(first, ops.Schedule) else ops.Schedule()
            yield _with(scenario, {at: replace(kept, cycles=cycles), at + 1: None})
    for (early, first), (late, second) in combinations(enumerate(scenario.steps), 2):
        if merged := _merge(first, second):
            yield _with(scenario, {early: merged, late: None})
            yield _with(scenario, {early: None, late: merged})


def _merge(first: ops.Op, second: ops.Op) -> ops.Op | None:
    if isinstance(first, ops.Advance) and isinstance(second, ops.Advance):
        return ops.Advance(first.seconds + second.seconds)
    if isinstance(first, ops.AddNode) and getattr(second, "node", None) == first.node:
        if isinstance(second, ops.ResizeNode):
            return replace(first, capacity=second.capacity)
        if isinstance(second, ops.UndrainNode | ops.DrainNode):
            return replace(first, drained=isinstance(second, ops.DrainNode))
    if isinstance(first, ops.Ask | ops.AddPod) and isinstance(second, ops.Resize) and first.key == second.key:
        return replace(first, size=second.size)
    return None


def reload_first(scenario: Scenario) -> Iterator[Scenario]:
    """Starts on the configuration that the first reload would bring."""
    for at, op in enumerate(scenario.steps):
        if isinstance(op, ops.Reload):
            if tree_if_readable(op.config):
                yield _with(scenario, {at: None}).with_config(op.config)
            return


def plainer_steps(scenario: Scenario) -> Iterator[Scenario]:
    """Optional fields back to their defaults."""
    yield replace(scenario, setup=replace(scenario.setup, map_order=0))
    for at, op in enumerate(scenario.steps):
        if isinstance(op, ops.Expect):
            continue
        for each in fields(op):
            default = each.default if each.default_factory is NODEFAULT else each.default_factory()
            if default is not NODEFAULT and getattr(op, each.name) != default:
                # A placeholder cannot do without its task group.
                also: dict[str, Any] = {"placeholder": False} if each.name == "task_group" else {}
                if isinstance(op, ops.AddPod):
                    # Nor can a foreign pod have what is an application's.
                    also = {"queue": "", "task_group": "", "gang": None} if each.name == "app" else {}
                yield _with_fields(scenario, at, **{each.name: default}, **also)
        if isinstance(op, ops.AddApp | ops.AddPod) and op.gang:
            yield _with_fields(scenario, at, gang=replace(op.gang, style="soft"))
        if isinstance(op, ops.AddPod) and op.gang:
            plain = ops.PodGang(op.gang.size, style=op.gang.style, timeout=op.gang.timeout)
            for name, value in asdict(plain).items():
                if value != getattr(op.gang, name):
                    yield _with_fields(scenario, at, gang=replace(op.gang, **{name: value}))


def smaller_amounts(scenario: Scenario) -> Iterator[Scenario]:
    kinds = dict.fromkeys(kind for op in scenario.steps for kind in _amounts_of(op))
    for gone in sorted(kinds, key=lambda kind: kind == "memory"):
        steps = [_with_amount(op, gone, None) for op in scenario.steps]
        # Either may have nothing, but a reader would take that for part of the cause.
        if all(_amounts_of(op) for op in steps if isinstance(op, ops.AddNode | ops.AddPod)):
            yield scenario.with_steps(steps)
    for at, op in enumerate(scenario.steps):
        for kind, amount in _amounts_of(op).items():
            unit = 1000 if kind == CPU else 1
            if len(_amounts_of(op)) > 1:
                yield _with(scenario, {at: _with_amount(op, kind, None)})
            for less in (unit, amount // 2 // unit * unit, *([amount - unit] if amount <= 16 * unit else [])):
                if 0 < less < amount:
                    yield _with(scenario, {at: _with_amount(op, kind, less)})
        if isinstance(op, ops.Schedule) and op.cycles > 1:
            yield from (_with_fields(scenario, at, cycles=less) for less in (op.cycles // 2, op.cycles - 1))
        if isinstance(op, ops.Ask):
            yield from (_with_fields(scenario, at, age=less) for less in (1, 3, 31) if less < op.age)
        if isinstance(op, ops.Advance):
            yield from (_with_fields(scenario, at, seconds=less) for less in (1, 3, 21, 31, 60, 901))


def _entries(value: Any) -> list[tuple[Any, Any]]:
    """Of a part of a configuration. A queue is found by its name, since a reload may have moved it."""
    if isinstance(value, list):
        return [
            (each.get("name", at) if isinstance(each, dict) else at, each) for at, each in enumerate(value)
        ]
    return list(value.items()) if isinstance(value, dict) else []


def _places(value: Any, path: tuple[Any, ...] = ()) -> Iterator[tuple[Any, ...]]:
    """Outermost first."""
    for key, inner in _entries(value):
        if key not in ("name", "limit") and inner != "*":
            yield (*path, key)
            yield from _places(inner, (*path, key))


def _without(value: Any, path: tuple[Any, ...]) -> Any:
    head, rest = path[0], path[1:]
    left = [(key, each) for key, each in _entries(value) if rest or key != head]
    left = [(key, _without(each, rest) if key == head else each) for key, each in left]
    if isinstance(value, list):
        return [each for _, each in left]
    return dict(left) if isinstance(value, dict) else value


def _queues_asked(scenario: Scenario) -> dict[int, str]:
    """By the place of each step that submits to one."""
    steps = enumerate(scenario.steps)
    return {at: op.queue for at, op in steps if isinstance(op, ops.AddApp | ops.AddPod) and op.app}


def _moved(scenario: Scenario, homes: Sequence[str]) -> Scenario:
    """Each queue that is asked for becomes the next of `homes`."""
    asked = _queues_asked(scenario)
    home_of = dict(zip(dict.fromkeys(asked.values()), cycle(homes)))
    return _with(scenario, {at: replace(scenario.steps[at], queue=home_of[old]) for at, old in asked.items()})


def default_config(scenario: Scenario) -> Iterator[Scenario]:
    """With the applications moved to its two queues."""
    plain = scenario.with_config(DEFAULT_CONFIG)
    yield from (plain, _moved(plain, ["root.a"]), _moved(plain, ["root.a", "root.b"]))


def without_rules(scenario: Scenario) -> Iterator[Scenario]:
    """Each application straight into a configured leaf."""
    config = scenario.setup.config
    tree = read_tree(config)
    asked = set(_queues_asked(scenario).values())
    leaves = [path for path, queue in tree.queues.items() if queue.leaf]
    plain = scenario.with_config(_without(config, ("partitions", tree.partition, "placementrules")))
    for homes in islice(product(leaves, repeat=len(asked)), 30 if tree.rules else 0):
        yield _moved(plain, homes)


def smaller_configs(scenario: Scenario) -> Iterator[Scenario]:
    """Takes one setting or queue out of every configuration at once, and then out of each alone."""
    reloads = {at: op.config for at, op in enumerate(scenario.steps) if isinstance(op, ops.Reload)}
    configs = {-1: scenario.setup.config} | reloads
    for chosen in [configs, *({at: config} for at, config in configs.items() if reloads)]:
        for path in dict.fromkeys(path for config in chosen.values() for path in _places(config)):
            smaller = {at: _without(config, path) for at, config in chosen.items()}
            if all(map(tree_if_readable, smaller.values())):
                first = smaller.pop(-1, configs[-1])
                steps = {at: replace(scenario.steps[at], config=config) for at, config in smaller.items()}
                yield _with(scenario, steps).with_config(first)


def without_two_steps(scenario: Scenario) -> Iterator[Scenario]:
    if len(scenario.steps) <= _SHORT_ENOUGH_FOR_PAIRS:
        for early, late in combinations(range(len(scenario.steps)), 2):
            yield _with(scenario, {early: None, late: None})


def merged_names(scenario: Scenario) -> Iterator[Scenario]:
    """One node or application doing the work of two."""
    adding = [op for op in scenario.steps if isinstance(op, ops.AddNode | ops.AddApp)]
    for (kind, kept), (other_kind, gone) in combinations(all_names(scenario), 2):
        if kind == other_kind != "key":
            for old, new in ((gone, kept), (kept, gone)):
                adds = [op for op in adding if (kind, old) in names_in(op)]
                rest = scenario.with_steps(op for op in scenario.steps if op not in adds)
                yield renamed(rest, {(kind, old): new})


def placed_at_once(scenario: Scenario) -> Iterator[Scenario]:
    """A recovery in place of an ask and its cycle, or a later cycle doing an earlier one's work as well."""
    nodes = [name for kind, name in all_names(scenario) if kind == "node"]
    cycles = [(at, op) for at, op in enumerate(scenario.steps) if isinstance(op, ops.Schedule)]
    for (early, first), (late, second) in pairwise(cycles):
        yield _with(scenario, {early: None, late: ops.Schedule(first.cycles + second.cycles)})
    for at, op in enumerate(scenario.steps):
        placing = next((later for later, _ in cycles if later > at), None)
        if type(op) is ops.Ask and placing is not None:
            for node in nodes:
                yield _with(scenario, {at: None, placing: ops.Recover(**asdict(op), node=node)})


def roomier_without_a_step(scenario: Scenario) -> Iterator[Scenario]:
    """A step may be there only to make room, or to use it up, which another node size does as well."""
    if len(scenario.steps) > _SHORT_ENOUGH_FOR_PAIRS:
        return
    for at, op in enumerate(scenario.steps):
        if isinstance(op, ops.AddNode):
            for factor in (2, 0.5):
                capacity = {kind: int(amount * factor) for kind, amount in op.capacity.items()}
                resized = _with_fields(scenario, at, capacity=capacity)
                yield from without_one_name(resized)
                yield from (_with(resized, {gone: None}) for gone in range(len(scenario.steps)) if gone != at)


CHEAP = (
    reload_first,
    merged_steps,
    default_config,
    smaller_configs,
    plainer_steps,
    merged_names,
    smaller_amounts,
)
COSTLY = (without_rules, without_two_steps, placed_at_once, roomier_without_a_step)
