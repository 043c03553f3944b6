"""`audit --core`: the rebuilt state on a real core."""

from collections.abc import Iterator, Sequence

from ..catalogue.entries import Entry
from ..replay.scenarios import NamedScenario, replay
from ..results.audit import STATE_FILE, Audit
from ..results.result import Result
from ..run.playing import play
from ..scenario.errors import ConfigRejected
from ..scenario.quantities import show_resources
from ..scenario.snapshot import Snapshot
from ..targets.spec import TargetSpec
from .dumps.books import Books

_DIFFERENCES_SHOWN = 3


def add_replay(result: Result, books: Books, target: TargetSpec, catalogue: Sequence[Entry]) -> None:
    report = result.audit
    if not (report and report.state):
        result.inconclusive.append(f"There is no {STATE_FILE} to replay on {target.label}.")
        return
    report.flags = target.flags
    try:
        replayed = replay([NamedScenario(STATE_FILE, report.state)], [target], None, catalogue)
    except ConfigRejected as error:
        result.inconclusive.append(str(error))
        return
    # A warning from the teardown says nothing about the dump.
    steps = len(report.state.steps)
    result.findings = [
        each for each in replayed.findings if each.severity == "error" or each.violation.step <= steps
    ]
    result.rejected, result.replayed = replayed.rejected, replayed.replayed
    result.inconclusive += replayed.inconclusive
    result.notes += target.notes
    result.steps, result.sequences = replayed.steps, replayed.sequences
    if not replayed.inconclusive:
        with target.open() as core:
            rebuilt = play(core, report.state, teardown=False, judged=False).state
        unlike = list(_differences(books, rebuilt, report))
        more = f"; and {len(unlike) - _DIFFERENCES_SHOWN:,} more" * (len(unlike) > _DIFFERENCES_SHOWN)
        outcome = (
            f"other totals than the dump: {'; '.join(unlike[:_DIFFERENCES_SHOWN])}{more}"
            if unlike
            else "the dump's totals"
        )
        result.notes.append(f"On {target.label}, {STATE_FILE} gives {outcome}.")


def _differences(books: Books, theirs: Snapshot, report: Audit) -> Iterator[str]:
    """In each queue, application and node that both have. What the rebuild left out shows in root."""

    def renamed(kind: str, name: str) -> str:
        parts = name.split(".") if kind == "queue" else [name]
        return ".".join(report.names.get(kind, {}).get(each, each) for each in parts)

    totals = {
        "queue": ("allocated", "pending"),
        "app": ("allocated", "placeholder", "pending"),
        "node": ("allocated", "occupied") if books.has_foreign_pods else ("allocated",),
    }
    for kind, fields in [("queue", ("allocated",))] if report.is_folded else totals.items():
        for name, record in getattr(books.state, f"{kind}s").items():
            for field in fields if (twin := getattr(theirs, f"{kind}s").get(renamed(kind, name))) else ():
                was = {renamed("resource", each): amount for each, amount in getattr(record, field).items()}
                if was != (now := getattr(twin, field)):
                    yield f"{kind} {name} has {field} {show_resources(now)}, and had {show_resources(was)}"
