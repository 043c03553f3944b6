"""An audit from start to end."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from ..invariants.registry import properties
from ..results.audit import Audit
from ..results.result import Result
from ..scenario.errors import BadInput, did_you_mean
from .dumps import mismatches
from .dumps.books import Books, read_books
from .dumps.judging import Verdict, judge
from .dumps.pending import Pending
from .dumps.state_file import add_state
from .dumps.trackers import UsageAnswer
from .files import WHAT_TO_FETCH, Material, read_files
from .stacks import goroutines, observing
from .stacks.pasted import FATAL, GOROUTINE, LOGGED, PANIC, Stack

_STOPS_THE_SCHEDULER = ("no-crash", "no-lock-across-rm")


def audit(
    paths: Sequence[Path], *, ask: str | None = None, anonymise: bool = False
) -> tuple[Result, Books | None]:
    """Also returns the partition from which state.yaml was rebuilt. Raises BadInput."""
    material, report = read_files(paths), Audit()
    files = [str(each) for each in dict.fromkeys(paths)]
    result = Result(
        verb="audit", target=", ".join(files) if len(files) < 4 else f"{len(files)} files", audit=report
    )
    dumps = _books(material)
    if not dumps and (ask is not None or anonymise):
        raise BadInput(
            f"{'--anonymise' if anonymise else '--ask'} is about a state dump, and none of the files has one."
        )
    report.files += [_about_dump(each) for partitions in dumps for each in partitions]
    report.files += [_about_usage(*each) for each in material.usage]
    report.files += [_about_stacks(*each) for each in material.stacks]
    if dumps and material.usage:
        result.notes += _about_gaps(material, dumps[-1][0])
    if dumps:
        _audit_dumps(dumps, result, report, ask, anonymise)
    elif all(each.kind == LOGGED for _, stacks in material.stacks for each in stacks):
        result.notes.append(
            f"A log does not tell the scheduler's state, so that was not judged. {WHAT_TO_FETCH}"
        )
    report.observations += observing.observations(material.stacks)
    report.goroutines = [each for file, stacks in material.stacks for each in goroutines.folded(file, stacks)]
    report.observations.sort(
        key=lambda each: (each.severity != "error", each.property not in _STOPS_THE_SCHEDULER)
    )
    return result, dumps[-1][0] if dumps else None


def _books(material: Material) -> list[list[Books]]:
    """The partitions of each dump, with the earliest dump first."""
    if material.usage and not material.dumps:
        raise BadInput(
            f"{material.usage[0][0]}: a usage answer can only be checked against a state dump. Give one with it."
        )
    dumps = []
    for (file, dump), usage in zip(material.dumps, _usage_by_dump(material), strict=True):
        try:
            dumps.append(read_books(file, dump, usage))
        except ValueError as error:
            raise BadInput(f"{file}: the state dump cannot be read: {error}") from error
    return sorted(dumps, key=lambda partitions: partitions[0].written.timestamp)


def _usage_by_dump(material: Material) -> list[list[UsageAnswer]]:
    """Usage answers have no timestamp, so they are paired with the dumps by their order, from the last backwards."""
    shares: list[list[UsageAnswer]] = [[] for _ in material.dumps]
    earlier: Counter[object] = Counter()
    kinds = Counter(answer.lists for _, answer in material.usage)
    for file, answer in reversed(material.usage):
        if answer.lists == "nobody":
            if len(material.usage) == 1:
                raise BadInput(
                    f"{file}: an empty list does not show whether it is the users or the groups. Give both answers."
                )
            # It is of the kind that has fewer answers.
            kind: Literal["users", "groups"] = "users" if kinds["users"] < kinds["groups"] else "groups"
            answer, kinds[kind] = replace(answer, lists=kind), kinds[kind] + 1
        subject = (tuple(answer.users), tuple(answer.groups)) if answer.lists == "one" else answer.lists
        earlier[subject] += 1
        if earlier[subject] > len(shares):
            raise BadInput(
                f"{file}: there are more usage answers of this kind than dumps. Give one for each dump."
            )
        shares[-earlier[subject]].append(answer)
    return shares


def _audit_dumps(
    dumps: Sequence[Sequence[Books]], result: Result, report: Audit, ask: str | None, anonymise: bool
) -> None:
    judged: dict[str, list[tuple[Books, Verdict]]] = {}
    for partitions in dumps:
        latest = [Pending(each) for each in partitions]
        for books, pending in zip(partitions, latest, strict=True):
            judged.setdefault(books.partition, []).append((books, judge(books, pending.unhindered())))
    main = dumps[-1][0]
    for each in judged.values():
        report.observations += mismatches.observations(each, main.releases)
    _note_what_was_judged([verdict for _, verdict in judged[main.partition]], report)
    if len({each[0].written.timestamp for each in dumps}) < len(dumps):
        result.notes.append("Dumps of the same moment count as one.")
    report.waiting = [group for each in latest for group in each.groups(ask)]
    if ask is not None and not report.waiting:
        if not (whereabouts := next(filter(None, (each.whereabouts(ask) for each in latest)), "")):
            hint = did_you_mean(ask, {name for each in latest for name in each.names_to_suggest()})
            raise BadInput(f"--ask: {main.file} has no ask, pod or application {ask!r}{hint or '.'}")
        report.waiting = None
        result.notes.append(whereabouts)
    add_state(main, latest[0].most_telling(ask), result, report, anonymise)


def _note_what_was_judged(verdicts: Sequence[Verdict], report: Audit) -> None:
    ran = [check for each in verdicts for check in each.judged]
    report.judged = [name for name in properties() if any(check.property == name for check in ran)]
    for check, lack in verdicts[-1].unjudged:
        if check not in ran and check.property not in (names := report.unjudged.setdefault(lack, [])):
            names.append(check.property)


def _count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _about_dump(books: Books) -> str:
    state, releases = books.state, books.releases
    taken = datetime.fromtimestamp(state.now_ms // 1000, UTC)
    counts = (
        _count(len(state.nodes), "node"),
        _count(len(state.apps), "live application"),
        _count(sum(len(app.allocations) for app in state.apps.values()), "allocation"),
    )
    span = " to ".join(dict.fromkeys((releases[0], releases[-1])))
    partition = f"partition {books.partition} in " * (len(books.written.partitions) > 1)
    return (
        f"{books.file}: {partition}a state dump of {span}, taken {taken:%Y-%m-%d %H:%M:%S} UTC, "
        f"with {', '.join(counts)}, and {'the' if state.cluster else 'no'} shim's part."
    )


def _about_usage(file: str, answer: UsageAnswer) -> str:
    kinds = [
        _count(len(each), noun) for noun, each in (("user", answer.users), ("group", answer.groups)) if each
    ]
    return f"{file}: the usage of {' and '.join(kinds) or 'nobody'}."


def _about_gaps(material: Material, books: Books) -> list[str]:
    if not books.has_usage:
        return ["The usage answers were not judged: they span all partitions, and several have allocations."]
    listed = {answer.lists for _, answer in material.usage}
    missing = [kind for kind in ("users", "groups") if kind not in listed and "nobody" not in listed]
    return [
        f"No usage answer lists all {kind}, so only the {kind} that an answer names were checked."
        for kind in missing
    ]


def _about_stacks(file: str, stacks: Sequence[Stack]) -> str:
    foreign = sum(each.count for each in stacks if each.kind in (GOROUTINE, PANIC, FATAL) and not each.frames)
    others = f", and {_count(foreign, 'goroutine')} with none" * bool(foreign)
    ours = sum(each.count for each in stacks if each.frames)
    return f"{file}: {_count(ours, 'stack')} with calls in YuniKorn{others}."
