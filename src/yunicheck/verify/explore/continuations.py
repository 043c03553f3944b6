"""`explore --from`: every continuation of a scenario, up to a depth, on any target.

A real core cannot be copied, so each continuation is played from the start. Nor are two ever merged, since a
snapshot does not show all that decides a core's future, such as its timers.
"""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ...catalogue.entries import Entry
from ...replay.scenarios import NamedScenario, run_named
from ...results.findings import reproduce
from ...results.result import Result
from ...run.run import Run
from ...run.violation import Signature
from ...scenario import operations as ops
from ...scenario.resources import pruned
from ...scenario.scenario import Scenario
from ...shrink.serializing import plainest, without_pauses
from ...strategies.choice import distinct
from ...strategies.moves import moves_in
from ...strategies.universe import Profile, Universe, User
from ...targets.spec import TargetSpec
from ...targets.target import Abilities, Target
from ...triage.known_bugs import KnownBugs
from ...triage.rule import Rule
from .enumeration import every_step
from .limits import LimitReached, Watch, why_stopped
from .sweep import interleavings

# The edits of a configuration are too many to try them all.
_LEFT_OUT = frozenset({"reload"})
# Each of these adds choices to every new pod, or matters only to pods that have made those.
_ONLY_IF_USED = frozenset(
    {"label-node", "taint-node", "put-namespace", "put-priority-class", "add-claim", "ungate-pod"}
)
_AMOUNTS_KEPT = 2
# Just past the reservation delay, and past the completing timer and the preemption delay.
_DURATIONS = (3, 31)
_DEFAULT_GANG_TIMEOUT_S = 900


def _small_universe(scenario: Scenario, abilities: Abilities, profile: Profile, depth: int) -> Universe:
    """The scenario's own names and amounts, with one more node and application and room for new keys."""
    nodes = [op for op in scenario.steps if isinstance(op, ops.AddNode)]
    apps = [op for op in scenario.steps if isinstance(op, ops.AddApp | ops.AddPod) and op.app]
    asks = [op for op in scenario.steps if isinstance(op, ops.Ask | ops.AddPod)]
    pods = [op for op in asks if isinstance(op, ops.AddPod)]
    members = [op.size for op in asks if isinstance(op, ops.Ask) and op.placeholder]
    members += [op.gang.size for op in pods if op.gang]
    gangs = [app.gang for app in apps if app.gang]
    capacities = distinct(filter(None, (pruned(node.capacity) for node in nodes)))[:_AMOUNTS_KEPT]
    capacities = capacities or ({"memory": 2},)
    sizes = distinct(filter(None, (pruned(ask.size) for ask in asks)))[:_AMOUNTS_KEPT] or capacities[:1]
    timeouts = distinct(gang.timeout or _DEFAULT_GANG_TIMEOUT_S for gang in gangs)
    return Universe(
        abilities.operations - _LEFT_OUT - _ONLY_IF_USED.difference(map(ops.name_of, scenario.steps)),
        frozenset(["gangs"] if gangs else []),
        profile,
        abilities.front,
        nodes=distinct([*(node.node for node in nodes), "extra-node"]),
        apps=distinct([*(app.app for app in apps), "extra-app"]),
        keys=tuple(f"extra{number}" for number in range(1, len(pods) + depth + 1)),
        foreign_keys=("extra-pod",),
        users=distinct(User(app.user, app.groups) for app in apps) or (User(ops.DEFAULT_USER),),
        capacities=capacities,
        sizes=sizes,
        member=next(filter(None, map(pruned, members)), sizes[0]),
        gang_timeouts=timeouts[:1],
        task_groups=distinct(ask.task_group for ask in asks if ask.task_group) or ("workers",),
        priorities=tuple(dict.fromkeys(ask.priority for ask in asks)) or (0,),
        durations=distinct(
            [*_DURATIONS, *(timeout + 1 for timeout in timeouts if timeout >= max(_DURATIONS))]
        ),
    )


def _continuations(
    target: Target, start: Scenario, universe: Universe, depth: int, result: Result, watch: Watch
) -> Iterator[Run]:
    """The shortest first. One that corrupts the state is not continued, since nothing after that can be judged."""
    level: list[tuple[ops.Op, ...]] = [()]
    for number in range(depth + 1):
        deeper = []
        for done, further in enumerate(level):
            watch.check("Exploring", done, len(level), f"depth {number}, {result.sequences:,} continuations")
            run = Run(target, start.setup)
            run.apply_all((*start.steps, *further))
            if number < depth and not run.over:
                steps = every_step(moves_in(universe), universe, run.state, run.view, target.outcomes)
                deeper += [(*further, op) for op in steps]
            yield run
        level = deeper
    if continued := result.sequences - 1:
        result.note(f"The search was complete: all {continued:,} continuations up to depth {depth}.")
    else:
        result.inconclusive.append("The scenario fails by itself, so it has no continuation. Cut it short.")


def _finish(run: Run, result: Result, firsts: dict[Signature, Scenario]) -> None:
    """`firsts` gets the first scenario for each signature. None that comes later is shorter."""
    run.tear_down()
    result.steps += run.requests
    result.sequences += 1
    if any(each.leads and each.signature not in firsts for each in run.violations):
        run = plainest(run.target, run)
        for violation in run.violations:
            if violation.leads:
                firsts.setdefault(violation.signature, run.scenario(violation))


def explore_from(
    named: NamedScenario,
    spec: TargetSpec,
    depth: int | None,
    profile: Profile,
    catalogue: Sequence[Entry],
    watch: Watch,
) -> Result:
    """With no `depth`, its steps are swept for races instead."""
    result = Result(verb="explore", target=spec.label, notes=list(spec.notes))
    # This reports a scenario that cannot run, in the user's terms.
    run_named(named if depth else replace(named, scenario=without_pauses(named.scenario)), spec)
    # Its `expect` and `require` steps hold only for its own steps. The properties judge the continuations.
    start = replace(named.scenario, steps=named.scenario.without_claims().steps)
    with spec.open() as target, KnownBugs(catalogue, spec) as known:
        known.unusable()
        universe = _small_universe(named.scenario, target.abilities, profile, depth or 1)
        firsts: dict[Signature, Scenario] = {}
        if depth:
            runs = _continuations(target, start, universe, depth, result, watch)
        else:
            runs = interleavings(target, without_pauses(start), universe, result, watch)
        try:
            for run in runs:
                _finish(run, result, firsts)
        except (LimitReached, KeyboardInterrupt) as stop:
            result.inconclusive.append(why_stopped(stop))
        title = f"{'A continuation' if depth else 'An interleaving'} of {named.name}"
        for signature, scenario in firsts.items():
            if finding := reproduce(spec, replace(scenario, title=title), signature):
                result.findings.append(Rule(known).judged(finding))
            else:
                result.inconclusive.append(f"This was seen, but did not happen again on replay: {signature}")
    return result
