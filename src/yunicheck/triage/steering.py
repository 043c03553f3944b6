"""Ways to bring the base to the state in which the change went wrong, with the same requests for each application."""

from collections.abc import Collection, Iterator, Sequence
from copy import deepcopy
from itertools import chain, groupby, islice, product, takewhile

from msgspec.structs import replace

from ..invariants.core.promised import as_properties
from ..invariants.core.unknown import is_known_value, unknown_in
from ..invariants.registry import Transition
from ..rm.requests import as_it_stands, recovery
from ..rm.view import View
from ..run.pause_points import aimed_elsewhere, woken_in_other_orders
from ..run.playing import try_play
from ..run.run import Run
from ..run.violation import EXPECTATION, Violation
from ..scenario import operations as ops
from ..scenario.config import main_partition, root_queue, walk_queues
from ..scenario.novelties import Novelty, config_without, without
from ..scenario.quantities import parse_quantity, write_quantity
from ..scenario.queue_settings import QueueSettings
from ..scenario.scenario import Scenario
from ..scenario.snapshot import Snapshot, queue_paths
from ..shrink.renaming import all_names, renamed
from ..shrink.serializing import without_holding
from ..strategies.swarm import MAP_ORDERS
from ..targets.target import Target
from .seniority import with_apps_submitted_earlier

# An early state keeps more of what a rebuilt one lacks, such as timers, and a late one needs less forcing.
_LAST_REBUILT, _EARLIER_REBUILT = 8, 6

_SMALL_HISTORY = {"event.ringBufferCapacity": "32"}

Stretch = Sequence[Transition]
"""What came of one step."""


def other_orders_and_pauses(target: Target, scenario: Scenario, violation: Violation) -> Iterator[Scenario]:
    """Map orders, locks and which name wins a tie change between versions, so none is part of what the steps say."""
    # A claim is about its own pause and names. With others it may well be false of a correct scheduler.
    if violation.signature.property == EXPECTATION:
        return iter(in_each_order(scenario)[1:])
    nodes = sorted(name for kind, name in all_names(scenario) if kind == "node")
    mirrored = renamed(scenario, {("node", old): new for old, new in zip(nodes, nodes[::-1], strict=True)})
    woken = woken_in_other_orders(target, scenario) if target.abilities.front == "shim" else ()
    return chain(
        [mirrored] * (len(nodes) > 1), in_each_order(scenario)[1:], aimed_elsewhere(target, scenario), woken
    )


def in_each_order(scenario: Scenario) -> list[Scenario]:
    """Its own first."""
    orders = dict.fromkeys([scenario.setup.map_order, *range(MAP_ORDERS)])
    return [replace(scenario, setup=replace(scenario.setup, map_order=order)) for order in orders]


def is_under_a_new_setting(ours: Run, violation: Violation) -> bool:
    """Settings come with a configuration, and tags stay until the step."""
    past = ours.history[: violation.past + 1]
    telling = (past[0], *(step for step in past if isinstance(step.op, ops.Reload)), past[-1])
    return any(any(unknown_in(step.after, step.rm)) for step in telling)


def steered(
    ours: Run,
    violation: Violation,
    theirs: Sequence[Transition],
    base: Target,
    *,
    only_the_last: bool = False,
) -> Iterator[tuple[Scenario, int]]:
    """Each with how much of our history it rebuilds. `theirs` is the base's history on the steps as they are."""
    scenario = ours.scenario(violation)
    if not scenario.steps or "refuse" not in ours.target.abilities.operations:
        return
    setup, (steps, ends) = scenario.setup, _cycles_apart(ours, scenario, violation)
    stretches = [ours.history[ends[at] : ends[at + 1]] for at in range(len(steps))]
    news = base.news
    theirs = list(_with_our_configs(ours.history, theirs, news.rejected)) if news.rejected else theirs
    configs = _configs(ours, violation, theirs, base)
    told = [_as_sent(op, stretches[at], configs.get(ends[at])) for at, op in enumerate(steps)]
    forced = [[*_other_nodes(stretch), op] for op, stretch in zip(told, stretches, strict=True)]
    last = [*_other_asks(stretches[-1]), *forced[-1]]
    given = [_placed_by_the_rm(stretch, own) for stretch, own in zip(stretches[:-1], forced, strict=False)]
    ways = [forced, [*forced[:-1], last]]
    ways += [] if only_the_last else [[*given, forced[-1]], list(_cycle_by_cycle(told, stretches))]
    if spared := _spared(ours.history, theirs):
        ways.insert(1, [[_pinned(op, spared) for op in each] for each in forced])
    start = replace(setup, config=configs.get(0, setup.config))
    plain = [Scenario(tuple(chain.from_iterable(way)), start) for way in ways]
    # A setting that is new may serve applications in any order.
    if is_new := is_under_a_new_setting(ours, violation):
        plain[1:1] = islice(with_apps_submitted_earlier(plain[0]), 2)
        plain += [*with_apps_submitted_earlier(plain[0]), *with_apps_submitted_earlier(plain[-1])]
    if violation.signature.property == "events":
        plain = [each for way in plain for each in (_with_a_small_event_history(way), way)]
    yield from ((way, 0) for at, way in enumerate(plain) if way != scenario and way not in plain[:at])
    yield from ((each, 0) for each in _with_known_values(ours, scenario, news.learned))
    starts = [at for at in range(len(steps)) if not only_the_last and _is_at_rest(ours.history[ends[at] - 1])]
    early = starts[:-_LAST_REBUILT]
    timed = [at for at in starts if _timers_set(ours.history[ends[at] - 1])]
    spread = {*early[:: len(early) // _EARLIER_REBUILT + 1], *starts[-_LAST_REBUILT:], *timed}
    late = []
    for at in sorted(spread, reverse=True):
        now = ours.history[ends[at] - 1]
        config, timers = _spelt_out(now, theirs), _timers_set(now)
        rebuilt = (
            *[ops.Advance(now.after.now_ms / 1000)] * bool(now.after.now_ms),
            *(op for op in steps[:at] if isinstance(op, ops.Refuse)),
            *_with_reservations(recovery(now.after, _with_victims(now.rm)), now),
            *[ops.Reload(config)] * bool(timers),
            *chain.from_iterable(forced[at:]),
        )
        late.append((Scenario(rebuilt, replace(setup, config=_with_higher_maxima(config, timers))), ends[at]))
    yield from late
    for way, since in late if is_new else ():
        yield from ((each, since) for each in with_apps_submitted_earlier(way))


def _with_our_configs(ours: Stretch, theirs: Stretch, rejected: Sequence[Novelty]) -> Iterator[Transition]:
    """The base got each without what it rejects."""
    pairs = [(config_without(each, rejected), each) for each, _ in groupby(step.rm.config for step in ours)]
    for step in theirs:
        config = next((whole for less, whole in pairs if less == step.rm.config), step.rm.config)
        yield replace(step, rm=replace(step.rm, config=config))


def _cycles_apart(ours: Run, scenario: Scenario, violation: Violation) -> tuple[list[ops.Op], list[int]]:
    """The steps, and the places in our history between which each lies."""
    steps, ends = [], [*ours.starts, len(ours.history)]
    places = ends[:1]
    for op, end in zip(scenario.steps, ends[1:], strict=False):
        cycles = range(places[-1] + 1, min(end, violation.past + 1) + 1) if type(op) is ops.Schedule else ()
        steps += [replace(op, cycles=1) for _ in cycles] or [op]
        places += cycles or [end]
    return steps, places


def _with_reservations(recovery: list[ops.Op], now: Transition) -> Iterator[ops.Op]:
    """An RM cannot send a reservation. So each reserved ask comes before the other pending ones, and gets a cycle."""
    reserved = dict(_reservations(now.after))
    waiting = [op for op in recovery if type(op) is ops.Ask] if reserved else []
    yield from (op for op in recovery if op not in waiting)
    for op in (op for op in waiting if op.key in reserved):
        yield from (op, *_with_only(ops.Schedule(), {reserved[op.key]}, now.after))
    yield from (op for op in waiting if op.key not in reserved)


def _with_only(cycle: ops.Op, nodes: Collection[str], state: Snapshot) -> list[ops.Op]:
    """The core picks the node to reserve before it asks the predicates, so the others must be drained."""
    others = [name for name, node in state.nodes.items() if node.schedulable and name not in nodes]
    return [*map(ops.DrainNode, others), cycle, *map(ops.UndrainNode, others)]


def _timers_set(step: Transition) -> set[str]:
    """The queues for which it set a time to start quota preemption."""
    before = {path: queue.quota_start_ms for path, queue in step.before.queues.items()}
    after = step.after.queues.items()
    return {path for path, queue in after if queue.quota_start_ms not in (None, before.get(path))}


def _with_higher_maxima(config: ops.Config, paths: set[str]) -> ops.Config:
    """Not every version sets such a timer on a recovery, but each does when a maximum is lowered."""
    config = deepcopy(config)
    raised = {each for path in paths for each in queue_paths(path)}
    for path, queue in walk_queues(root_queue(main_partition(config))):
        most = (queue.get("resources") or {}).get("max") if path.lower() in raised else None
        for kind, amount in (most or {}).items():
            queue["resources"]["max"][kind] = write_quantity(kind, parse_quantity(kind, amount) + 1)
    return config


def _as_sent(op: ops.Op, stretch: Stretch, config: ops.Config | None) -> ops.Op:
    """The base may have other settings, and may not have asked for the release that the RM confirms."""
    if isinstance(op, ops.Reload) and config:
        return replace(op, config=config)
    sent = stretch[0].op if isinstance(op, ops.Confirm) and stretch else None
    return sent if isinstance(sent, ops.Release) and sent.reason == "preempted" else op


def _with_victims(view: View) -> View:
    """Victims that the RM has not released yet still run, and so are recovered."""
    victims = {key: replace(each, owed="") for key, each in view.live.items() if each.owed == "preempted"}
    return replace(view, live={**view.live, **victims})


def _spared(ours: Sequence[Transition], theirs: Sequence[Transition]) -> dict[str, str]:
    """The node of each victim that only the base took."""

    def victims(history: Sequence[Transition]) -> dict[str, str]:
        return {
            each.key: step.rm.live[each.key].node
            for step in history
            for each in step.messages
            if each.reason == "preempted" and each.key in step.rm.live
        }

    own = victims(ours)
    return {key: node for key, node in victims(theirs).items() if key not in own}


def _pinned(op: ops.Op, nodes: dict[str, str]) -> ops.Op:
    """Makes these asks require their nodes, since preemption takes no such victim."""
    if isinstance(op, ops.Ask | ops.Recover) and op.key in nodes:
        return replace(op, required_node=nodes[op.key])
    return op


def _with_a_small_event_history(scenario: Scenario) -> Scenario:
    """A base that makes fewer events than the change fills the ring buffer only if that is smaller."""
    config = scenario.setup.config
    # A scheduler starts with the usual size, so each start is followed by a reload.
    steps: list[ops.Op] = [ops.Reload(config, _SMALL_HISTORY)]
    for op in scenario.steps:
        if isinstance(op, ops.Reload):
            op, config = replace(op, settings=_SMALL_HISTORY | op.settings), op.config
        steps += [op, ops.Reload(config, _SMALL_HISTORY)] if isinstance(op, ops.Restart) else [op]
    return replace(scenario, steps=tuple(steps))


def _is_at_rest(step: Transition) -> bool:
    return not (step.after.waiting or step.after.armed or step.rm.holding)


def _choices(stretch: Stretch) -> dict[str, str]:
    """The node that its cycles gave to each ask, or reserved for it."""

    def places(state: Snapshot) -> set[tuple[str, str]]:
        asks = (each for app in state.apps.values() for each in app.requests.items())
        return {(key, ask.node) for key, ask in asks if ask.node} | {*_reservations(state)}

    cycles = [step for step in stretch if isinstance(step.op, ops.Schedule)]
    return dict(each for step in cycles for each in sorted(places(step.after) - places(step.before)))


def _other_nodes(stretch: Stretch) -> list[ops.Op]:
    """The predicates leave the base only the node that the change chose."""
    return [
        ops.Refuse(key, node)
        for key, chosen in _choices(stretch).items()
        for node in stretch[0].before.nodes
        if node != chosen
    ]


def _other_asks(stretch: Stretch) -> list[ops.Op]:
    """The predicates leave the base only the ask that the change chose."""
    chosen = _choices(stretch)
    pairs = _possible_placements(stretch[0].before) if chosen else ()
    return [ops.Refuse(key, node) for key, node in pairs if key not in chosen]


def _possible_placements(state: Snapshot) -> Iterator[tuple[str, str]]:
    pending = (key for app in state.apps.values() for key, ask in app.requests.items() if not ask.allocated)
    return product(pending, state.nodes)


def _cycle_by_cycle(told: Sequence[ops.Op], stretches: Sequence[Stretch]) -> Iterator[list[ops.Op]]:
    """In each cycle, the predicates leave the base only what the change did in it, and that may be nothing."""
    ours: set[tuple[str, str]] = set()
    for at, (op, stretch) in enumerate(zip(told, stretches, strict=True)):
        wanted, own = ours, [op]
        if isinstance(op, ops.Refuse):
            ours.discard((op.key, op.node))
        elif isinstance(op, ops.Schedule) and stretch:
            state, view = stretch[0].before, stretch[0].rm_before
            # One that is paused finishes in a later step.
            paused = takewhile(lambda step: step.before.paused, chain.from_iterable(stretches[at + 1 :]))
            chosen = {pair for step in (*stretch, *paused) for pair in _gained(step)}
            wanted = set(_possible_placements(state)) - chosen - view.refused - view.blockers.keys()
            if any(_reserves(step) for step in stretch):
                own = _with_only(op, {node for _, node in chosen}, state)
            # Where doing nothing is the fault, the base must be free to do better.
            wanted = wanted if chosen or at + 1 < len(told) else set()
        lifted = (ops.Refuse(*pair, lifted=True) for pair in sorted(ours - wanted))
        yield [*lifted, *(ops.Refuse(*pair) for pair in sorted(wanted - ours)), *own]
        ours = wanted


def _reservations(state: Snapshot) -> list[tuple[str, str]]:
    return [pair for app in state.apps.values() for pair in app.reservations.items()]


def _reserves(step: Transition) -> set[tuple[str, str]]:
    return {*_reservations(step.after)} - {*_reservations(step.before)}


def _gained(step: Transition) -> set[tuple[str, str]]:
    """Each ask that it placed or reserved, with the node."""
    placed = {(each.key, each.node) for each in step.messages if each.kind == "placed"}
    return {*placed, *_reserves(step), *_choices([step]).items()}


def _with_known_values(ours: Run, scenario: Scenario, learned: Sequence[Novelty]) -> Iterator[Scenario]:
    """An old bug may show with any value of a setting, and so with a new one."""
    for each in learned:
        if each.usual is not None and without(scenario, [each]) != scenario:
            known = (text for text in sorted(ours.view.defaults.values) if is_known_value(each.key, text))
            yield from (without(scenario, [replace(each, usual=text)]) for text in known)


def _placed_by_the_rm(stretch: Stretch, otherwise: list[ops.Op]) -> list[ops.Op]:
    """For cycles that did no more than place asks."""
    told = [each for step in stretch for each in step.messages if each.kind != "app-state"]
    placed = [each.key for each in told if each.kind == "placed"]
    is_plain = isinstance(otherwise[-1], ops.Schedule) and len(placed) == len(told) == len(_choices(stretch))
    if not (is_plain and stretch and all(key in stretch[-1].rm.live for key in placed)):
        return otherwise
    return [as_it_stands(stretch[-1].rm.live[key]) for key in placed]


def _configs(ours: Run, violation: Violation, theirs: Stretch, base: Target) -> dict[int, ops.Config]:
    """By its place in our history, each configuration that came into force, spelt out for the base."""
    configs, queued = {}, {}
    for at, step in enumerate(ours.history):
        reloaded = step.op.config if isinstance(step.op, ops.Reload) else None
        if at == 0 or step.rm.config == reloaded:
            configs[at] = _spelt_out(step, theirs, is_failing=at == violation.past)
        if reloaded is not None and step.rm.holding and at <= violation.past:
            queued[at] = reloaded
    if queued:
        # A core that queues reloads behind a held RM shows only the last, so both sides get them without the hold.
        unheld, last = without_holding(ours.scenario(violation)), ours.history[: violation.past + 1][-1]
        own, other = (try_play(each, unheld, persist=True, teardown=False) for each in (ours.target, base))
        for (at, config), step in product(queued.items(), own.history if own else ()):
            if step.fresh and step.rm.config == config:
                is_failing = bool(last.fresh) and config == last.rm.config
                configs[at] = _spelt_out(step, other.history if other else [], is_failing=is_failing)
    return configs


def _spelt_out(ours: Transition, theirs: Sequence[Transition], *, is_failing: bool = False) -> ops.Config:
    """The configuration in force, with a property for each setting that the base ever has otherwise under it.

    What a failing reload leaves may be the very fault. So that one only gets the base's words for what it says.
    """

    def settings(step: Transition) -> dict[str, QueueSettings]:
        return (step.fresh if is_failing and step.fresh else step.after).settings

    config = deepcopy(ours.rm.config)
    same_config = (step for step in theirs if step.rm.config == ours.rm.config)
    under_it = (step for step in same_config if step.fresh or not is_failing)
    for other, _ in groupby(map(settings, under_it)):
        for path, queue in walk_queues(root_queue(main_partition(config))):
            if is_failing and not queue.get("properties"):
                continue
            own, old = (each.get(path.lower()) for each in (settings(ours), other))
            if own and old and (wanted := as_properties(own).items() - as_properties(old).items()):
                written = (queue.get("properties") or {}) | dict(sorted(wanted))
                # A delay of zero is written by leaving it out.
                queue["properties"] = {key: value for key, value in written.items() if value != "0ms"}
    return config
