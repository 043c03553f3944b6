"""From the mismatches of one or more dumps to what is reported."""

from collections.abc import Hashable, Iterator, Sequence

from msgspec.structs import replace

from ...catalogue.entries import look_up
from ...catalogue.traces import Trace, traces
from ...invariants.registry import Check
from ...results.audit import Lead, Observation
from ...results.result import first_of_each
from ...scenario import operations as ops
from ...scenario.resources import subtract
from ..leads import lead_to
from .books import Books
from .judging import Found, Verdict
from .under_way import excuses

_OTHERS_KEPT = 20


def observations(judged: Sequence[tuple[Books, Verdict]], releases: Sequence[str]) -> list[Observation]:
    """For the dumps of one partition, the earliest first. One for each mark."""
    by_mark: dict[str, dict[Hashable, Observation]] = {}
    for books, verdict in judged:
        for found, observation in zip(verdict.found, _weighed(books, verdict, judged), strict=True):
            by_mark.setdefault(found.mark, {})[_identity(found)] = observation
    merged = []
    for mark, alike in by_mark.items():
        first, *rest = sorted(alike.values(), key=lambda each: each.severity != "error")
        others = tuple(each.mismatch.text for each in rest[:_OTHERS_KEPT])
        leads = _leads(mark, set(by_mark), releases)
        merged.append(replace(first, count=len(alike), others=others, leads=leads))
    return merged


def _identity(found: Found) -> Hashable:
    """A leak has the same size in two dumps, even if the totals have changed."""
    amounts = found.mismatch.sum
    offset = subtract(amounts.actual, amounts.expected) if amounts else {}
    return found.mark, found.mismatch.subject, frozenset(offset.items())


def _weighed(
    books: Books, verdict: Verdict, judged: Sequence[tuple[Books, Verdict]]
) -> Iterator[Observation]:
    """Each mismatch of one dump, as an error or a warning."""
    showing: dict[Hashable, Books] = {}
    checked_again: list[Check] = []
    for other, theirs in reversed(judged):
        if other.written.timestamp != books.written.timestamp:
            # An ask that fits may wait its turn for long, while the cycles serve others.
            same_nodes = other.state.nodes == books.state.nodes
            comparable = [check for check in theirs.judged if same_nodes or ops.Schedule not in check.on]
            showing |= {_identity(each): other for each in theirs.found if each.check in comparable}
            checked_again += comparable
    for found, excuse in zip(verdict.found, excuses(books, verdict.found), strict=True):
        if second := showing.get(_identity(found)):
            apart_s = abs(second.state.now_ms - books.state.now_ms) / 1000
            why, excuse = f"Two dumps show it, {apart_s:,.10g} s apart.", ""
        elif not excuse:
            why = "No single operation in progress would explain it."
        elif found.check in checked_again:
            why = f"{excuse} The other dump does not show the same."
        else:
            why = f"{excuse} Take a second dump to be sure."
        yield Observation(
            property=found.check.property,
            signature=found.mark,
            severity="warning" if excuse or found.mismatch.warning else "error",
            file=books.file + f", partition {books.partition}" * (len(books.written.partitions) > 1),
            mismatch=found.mismatch,
            rule=found.check.statement(),
            why=why,
        )


def _leads(mark: str, marks: set[str], releases: Sequence[str]) -> tuple[Lead, ...]:
    """The bugs that leave this mismatch, best first: those whose mismatches are all in the dump, then those that
    have it as their symptom, then those that explain more.
    """

    def fit(trace: Trace) -> tuple[int, bool, int]:
        is_its_symptom = any(each.startswith(mark) for each in look_up(trace.bug)[0].scenario.shows)
        return len(set(trace.marks) - marks), not is_its_symptom, -len(trace.marks)

    # A bug's mismatches differ between releases. If none were recorded for this one, use those of any.
    lines = {_line(each) for each in releases} & {_line(on) for each in traces() for on in each.on}
    leaving = [
        each for each in traces() if mark in each.marks and (not lines or lines & {*map(_line, each.on)})
    ]
    best = first_of_each(sorted(leaving, key=fit), lambda each: each.bug)
    return tuple(filter(None, (lead_to(each.bug, releases, matches=not fit(each)[0]) for each in best)))


def _line(release: str) -> str:
    """ "v1.6" of "core v1.6.3"."""
    return release.split()[-1].rpartition(".")[0]
