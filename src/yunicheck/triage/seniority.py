"""Making a base serve applications in another order, by how long each has been there."""

from collections.abc import Iterator
from copy import deepcopy
from itertools import islice, permutations, takewhile

from msgspec.structs import replace

from ..scenario import operations as ops
from ..scenario.config import main_partition, root_queue, walk_queues
from ..scenario.scenario import Scenario

_ORDERS = 6
_BEARING = (ops.Reload, ops.Restart, ops.Pause, ops.HoldRm, ops.FailRm, ops.RemoveApp)
_BY_AGE_ALONE = {"application.sort.policy": "fifo", "application.sort.priority": "disabled"}


def with_apps_submitted_earlier(scenario: Scenario) -> Iterator[Scenario]:
    """The applications that come before any reload, restart or race are submitted at the start, in other orders.

    They hold nothing until their own steps come. The first order tried is the reverse of the scenario's.
    """
    calm = list(enumerate(takewhile(lambda op: not isinstance(op, _BEARING), scenario.steps)))
    firsts = {op.app: at for at, op in reversed(calm) if isinstance(op, ops.AddApp)}
    places = sorted(firsts.values(), reverse=True)
    rest = [op for at, op in enumerate(scenario.steps) if at not in places]
    # An application is as old as its oldest pod. After whole minutes, the cleaners tick at the same steps.
    oldest_s = max((op.age for op in rest if isinstance(op, ops.Ask)), default=0)
    wait = ops.Advance((oldest_s + len(places)) // 60 * 60 + 120 - len(places))
    turned = (tuple(places[at:] + places[:at]) for at in range(len(places)))
    for order in islice(dict.fromkeys([*turned, *islice(permutations(places), _ORDERS)]), _ORDERS):
        early = (op for at in order for op in (scenario.steps[at], ops.Advance(1)))
        if len(order) > 1:
            other = replace(scenario, steps=(*early, wait, *rest))
            yield from (_without_priorities(other), other)


def _without_priorities(scenario: Scenario) -> Scenario:
    """In the leaves whose policy the base does not have."""

    def by_age(config: ops.Config) -> ops.Config:
        config, policies = deepcopy(config), dict[str, str]()
        for path, queue in walk_queues(root_queue(main_partition(config))):
            own = queue.get("properties") or {}
            inherited = policies.get(path.rpartition(".")[0], "fifo")
            policies[path] = own.get("application.sort.policy") or inherited
            if policies[path] not in ("fifo", "fair") and not queue.get("queues"):
                queue["properties"] = own | _BY_AGE_ALONE
        return config

    steps = (
        replace(op, config=by_age(op.config)) if isinstance(op, ops.Reload) else op for op in scenario.steps
    )
    return Scenario(tuple(steps), replace(scenario.setup, config=by_age(scenario.setup.config)))
