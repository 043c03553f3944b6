"""`explore --from`: every continuation of a scenario, up to a depth, on any target.

A real core cannot be copied, so each continuation is played from the start. Nor are two ever merged, since a
snapshot does not show all that decides a core's future, such as its timers.
"""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from ...catalogue.entries import Entry
from ...replay.scenarios import NamedScenario, run_named
from ...results.findings import reproduce
from ...results.result import Result
from ...rm.view import View
from ...run.run import Run
from ...scenario import operations as ops
from ...scenario.resources import pruned
from ...scenario.scenario import Scenario
from ...scenario.snapshot import Snapshot
from ...shrink.serializing import without_pauses
from ...strategies.choice import distinct
from ...strategies.moves import possible
from ...strategies.universe import Profile, Universe, User
from ...targets.spec import TargetSpec
from ...targets.target import Abilities
from ...triage.known_bugs import KnownBugs
from ...triage.rule import Rule
from .enumeration import every_operation
from .limits import LimitReached, Watch, why_stopped
from .sweep import ExhaustiveSearch, Sweep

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
    capacities = distinct(filter(None, (pruned(node.capacity) for node in nodes)))[:_AMOUNTS_KEPT] or (
        {"memory": 2},
    )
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


class _Reached(Struct, frozen=True):
    steps: tuple[ops.Op, ...]
    state: Snapshot
    rm: View
    outcomes: Sequence[ops.Op]


class _Continuations(ExhaustiveSearch):
    def _play(self, steps: tuple[ops.Op, ...]) -> _Reached | None:
        """None if the steps corrupt the state, since nothing after that can be judged."""
        run = Run(self._target, self._start.setup)
        run.apply_all(steps)
        reached = None if run.over else _Reached(steps, run.state, run.view, self._target.outcomes())
        self._finish(run)
        return reached

    def search(self, depth: int) -> None:
        result, first = self._result, self._play(self._start.steps)
        if first is None:
            result.inconclusive.append(
                "The scenario fails by itself, so it has no continuation. Cut it short."
            )
            return
        level = [first]
        for number in range(1, depth + 1):
            deeper = []
            for done, each in enumerate(level):
                for op in self._next_steps(each):
                    detail = f"depth {number}, {result.sequences:,} continuations"
                    self._watch.check("Exploring", done, len(level), detail)
                    reached = self._play((*each.steps, op))
                    if reached and number < depth:
                        deeper.append(reached)
            level = deeper
        result.notes.append(
            f"The search was complete: all {result.sequences - 1:,} continuations up to depth {depth}."
        )

    def _next_steps(self, reached: _Reached) -> list[ops.Op]:
        found: list[ops.Op] = []
        for move in possible(self._universe, reached.state, reached.rm):
            chosen = reached.outcomes if move.name == "schedule" else ()
            found += chosen or every_operation(move, self._universe, reached.state, reached.rm)
        return found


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
        continuations = _Continuations(target, start, universe, result, watch)
        sweep = Sweep(target, without_pauses(start), universe, result, watch)
        try:
            if depth:
                continuations.search(depth)
            else:
                sweep.search()
        except (LimitReached, KeyboardInterrupt) as stop:
            result.inconclusive.append(why_stopped(stop))
        title = f"{'A continuation' if depth else 'An interleaving'} of {named.name}"
        for signature, scenario in (continuations if depth else sweep).raw_findings.items():
            if finding := reproduce(spec, replace(scenario, title=title), signature):
                result.findings.append(Rule(known).judged(finding))
            else:
                result.inconclusive.append(f"This was seen, but did not happen again on replay: {signature}")
    return result
