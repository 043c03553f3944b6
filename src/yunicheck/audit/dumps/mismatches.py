"""From the mismatches of one or more dumps to what is reported."""

from collections.abc import Hashable, Iterator, Sequence

from msgspec import Struct

from ...catalogue.entries import look_up
from ...catalogue.traces import Trace, traces
from ...results.audit import Lead, Observation
from ...scenario import operations as ops
from ...scenario.resources import subtract
from ..leads import lead_to
from .books import Books
from .judging import Found, Verdict
from .under_way import UnderWay

_OTHERS_KEPT = 20


class _Weighed(Struct, frozen=True):
    found: Found
    books: Books
    is_error: bool
    why: str


def observations(judged: Sequence[tuple[Books, Verdict]], releases: Sequence[str]) -> list[Observation]:
    """For the dumps of one partition, the earliest first. One for each mark."""
    dumps = [(books, {_identity(each) for each in verdict.found}, verdict) for books, verdict in judged]
    by_mark: dict[str, dict[Hashable, _Weighed]] = {}
    for books, verdict in judged:
        others = [each for each in dumps if each[0].written.timestamp != books.written.timestamp]
        for each in _weighed(books, verdict, others):
            by_mark.setdefault(each.found.mark, {})[_identity(each.found)] = each
    return [
        _observation(sorted(alike.values(), key=lambda each: not each.is_error), set(by_mark), releases)
        for alike in by_mark.values()
    ]


def _identity(found: Found) -> Hashable:
    """A leak has the same size in two dumps, even if the totals have changed."""
    amounts = found.mismatch.sum
    offset = subtract(amounts.actual, amounts.expected) if amounts else {}
    return found.mark, found.mismatch.subject, frozenset(offset.items())


def _weighed(
    books: Books, verdict: Verdict, others: Sequence[tuple[Books, set[Hashable], Verdict]]
) -> Iterator[_Weighed]:
    by_mark: dict[str, list[Found]] = {}
    for each in verdict.found:
        by_mark.setdefault(each.mark, []).append(each)
    under_way = UnderWay(books)
    for alike in by_mark.values():
        check = alike[0].check
        # An ask that fits may wait its turn for long, while the cycles serve others.
        able = [
            (other, theirs)
            for other, theirs, its in others
            if check in its.judged
            and (ops.Schedule not in check.on or other.state.nodes == books.state.nodes)
        ]
        for each, excuse in zip(alike, under_way.excuses(alike), strict=True):
            if second := next((other for other, theirs in able if _identity(each) in theirs), None):
                apart_s = abs(second.state.now_ms - books.state.now_ms) / 1000
                why, excuse = f"Two dumps show it, {apart_s:,.10g} s apart.", ""
            elif excuse:
                advice = (
                    "The other dump does not show the same." if able else "Take a second dump to be sure."
                )
                why = f"{excuse} {advice}"
            else:
                why = "No single operation in progress would explain it."
            yield _Weighed(each, books, not (excuse or each.mismatch.warning), why)


def _observation(alike: Sequence[_Weighed], marks: set[str], releases: Sequence[str]) -> Observation:
    first = alike[0]
    partitions = first.books.written.partitions
    return Observation(
        property=first.found.check.property,
        signature=first.found.mark,
        severity="error" if first.is_error else "warning",
        file=first.books.file + f", partition {first.books.partition}" * (len(partitions) > 1),
        mismatch=first.found.mismatch,
        rule=first.found.check.statement(),
        why=first.why,
        count=len(alike),
        others=tuple(each.found.mismatch.text for each in alike[1 : _OTHERS_KEPT + 1]),
        leads=_leads(first.found.mark, marks, releases),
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
    leads: dict[str, Lead | None] = {}
    for trace in sorted(leaving, key=fit):
        if trace.bug not in leads:
            leads[trace.bug] = lead_to(trace.bug, releases, matches=not fit(trace)[0], strictly=True)
    return tuple(filter(None, leads.values()))


def _line(release: str) -> str:
    """ "v1.6" of "core v1.6.3"."""
    return release.split()[-1].rpartition(".")[0]
