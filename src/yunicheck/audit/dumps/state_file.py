"""state.yaml: the rebuilt state, within a scenario's limits and, if asked, under other names."""

from collections.abc import Sequence

from ...results.audit import STATE_FILE, Audit
from ...results.result import Result
from ...scenario import limits
from ...scenario.errors import one_line
from ...scenario.plain_yaml import parse_document
from ...scenario.reader import to_scenario
from ...scenario.scenario import Scenario
from ...scenario.writer import dump_scenario
from .anonymising import anonymised
from .books import Books
from .folding import folded
from .pending import Waiter
from .rebuild import rebuild

# `shrink --pending` adds a few.
_MOST_STEPS = limits.STEPS - 100
# Each step is judged on the whole state, so a replay's time goes with the square. This takes half a minute.
_MOST_WHOLE = 2000


def add_state(
    books: Books, waiters: Sequence[Waiter], result: Result, report: Audit, anonymise: bool
) -> None:
    """If it is cut down, the first of `waiters` stay."""
    state, fault = books.state, ""
    is_large = len(state.nodes) + sum(1 + len(app.requests) for app in state.apps.values()) > _MOST_WHOLE
    for fold in (True,) if is_large else (False, True):
        part, cut = folded(state, books.view.tree, waiters) if fold else (state, [])
        scenario, lost = rebuild(books, part, by_the_rules=not anonymise)
        scenario, names = anonymised(scenario) if anonymise else (scenario, {})
        lost = cut + lost + ["What depends on a name, such as a placement rule's outcome."] * anonymise
        try:
            report.state_text = _text(scenario, lost)
        except ValueError as error:
            fault = one_line(str(error))
            continue
        report.state, report.not_carried, report.names = scenario, lost, names
        report.is_folded = fold
        report.flags = ("--core", books.releases[-1])
        report.stuck = next((names["key"][each.ask.key] if names else each.ask.key for each in waiters), "")
        return
    result.notes.append(f"No {STATE_FILE} was written, since it could not be replayed: {fault}.")


def _text(scenario: Scenario, lost: Sequence[str]) -> str:
    """Raises ValueError if `replay` would refuse it."""
    if len(scenario.steps) > _MOST_STEPS:
        raise ValueError(f"it would take {len(scenario.steps):,} steps, and the limit is {limits.STEPS:,}")
    text = "# Not carried over from the dump:\n" + "".join(f"# - {each}\n" for each in lost)
    text += dump_scenario(scenario)
    if len(text.encode()) > limits.FILE_BYTES:
        raise ValueError(f"it would be larger than the limit of {limits.FILE_BYTES // 2**20} MiB")
    to_scenario(parse_document(text))
    return text
