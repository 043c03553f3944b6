"""What a search has covered, and whether that is enough for a pass."""

from ..invariants.situations import SITUATIONS, Situation
from ..results.result import NONE_RAN, UNTESTED, Result
from ..scenario.config import read_tree
from ..search.batch import BatchResult
from ..search.plan import Plan
from ..strategies.swarm import Scope
from ..targets.driver.settings import FILE_NAME

# The generator does not know every rule of every version's validator.
_REJECTED_BY_CHANCE = 0.05


def _situations(scope: Scope) -> list[Situation]:
    able = scope.abilities.operations | scope.abilities.features
    return [each for each in SITUATIONS if able.issuperset(each.needs)]


def missed(plan: Plan, scope: Scope, total: BatchResult, searched: int) -> list[str]:
    """The situations that a search of this many steps should have reached, and did not."""
    tree = read_tree(plan.config) if plan.config else None
    # A small run need only have placed an ask. The same for one from a given state, which may rule much out.
    needs_all = plan.is_full_size(searched) and not plan.start
    required = _situations(scope) if needs_all else _situations(scope)[:1]
    allowed = (each.name for each in required if not tree or each.allowed(tree))
    return [name for name in allowed if not total.situations[name]]


def weigh(result: Result, plan: Plan, scope: Scope, total: BatchResult, searched: int) -> None:
    """Adds the evidence to a result that has its findings."""
    if total.rejected_alone:
        result.inconclusive.append(
            "The change rejects queue configurations that the base accepts, so they went untested: "
            + total.rejected_alone
        )
    elif total.rejected > total.sequences * _REJECTED_BY_CHANCE:
        result.notes.append(f"The target rejected {total.rejected:,} of the generated configurations.")
    ran, changed = result.coverage.changed or (0, 0) if result.coverage else (0, 0)
    if ran < changed and plan.target.tree:
        result.notes.append(
            f"To run more of the change, add a scenario to the folder that {FILE_NAME} names as `scenarios`."
        )
    if changed and not ran and UNTESTED in plan.accepted:
        result.notes.append(f"No changed statement ran. Accepted because: {plan.accepted[UNTESTED]}")
    elif changed and not ran and result.verdict != "fail":
        result.inconclusive.append(NONE_RAN)
    result.situations = {each.name: total.situations[each.name] for each in _situations(scope)}
    if result.verdict == "pass" and (never := missed(plan, scope, total, searched)):
        result.inconclusive.append(f"The search never reached: {', '.join(never)}.")
