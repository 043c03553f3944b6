"""What to fix first: the known bugs by root cause, the worst first."""

from collections.abc import Iterable
from typing import Literal, get_args

from msgspec import Struct

from ..run.patterns import read_pattern
from ..scenario import operations as ops
from ..scenario.scenario import Harm
from .data_races import KnownRace
from .entries import Entry
from .releases import NO_RELEASE, first_without, releases_with

Timing = Literal["", "a delay", "a race"]
"""What a bug needs beyond its steps, the likeliest first."""
_HOLDS = (ops.HoldRm, ops.HoldBinds, ops.HoldEvents)
_HARMS = (*get_args(Harm), None)


class Bug(Struct, frozen=True):
    """What is stated or can be derived about an entry or a data race."""

    name: str
    title: str
    cause: str
    harm: Harm | None
    function: str
    affects: str
    fixed: str
    jira: str | None
    needs: Timing
    see_also: tuple[str, ...] = ()
    root_cause: str = ""
    shim: bool | None = None
    entry: Entry | None = None
    """A data race has none."""

    @property
    def is_open(self) -> bool:
        return not self.fixed and self.affects != NO_RELEASE


class Wanted(Struct, frozen=True):
    """A filter. What is not set lets all pass."""

    release: str | None = None
    function: str | None = None
    harm: str | None = None

    def takes(self, bug: Bug) -> bool:
        return (
            (self.release is None or self.release in releases_with(bug.affects))
            and (self.function is None or _bare(self.function).lower() in _bare(bug.function).lower())
            and self.harm in (None, bug.harm)
        )


def bug_of(entry: Entry) -> Bug:
    about = entry.scenario
    return Bug(
        name=entry.name,
        title=about.title,
        cause=about.cause,
        harm=about.harm,
        function=about.function,
        affects=about.affects,
        fixed=about.fixed or first_without(about.affects),
        jira=about.jira,
        see_also=about.see_also,
        needs=min((_timing(way.scenario.steps) for way in entry.ways), key=get_args(Timing).index),
        root_cause=about.root_cause,
        shim=about.shim,
        entry=entry,
    )


def bug_of_race(race: KnownRace) -> Bug:
    return Bug(
        name=race.name,
        title=race.title,
        cause=race.cause,
        harm=race.harm,
        function=_bare(race.unlocked[0]),
        affects=race.affects,
        fixed=race.fixed or first_without(race.affects),
        jira=race.jira,
        needs="a race",
    )


def ranked(bugs: Iterable[Bug]) -> list[list[Bug]]:
    """A list for each root cause, which stands where its worst bug does."""
    groups: dict[str | int, list[Bug]] = {}
    for place, bug in enumerate(sorted(bugs, key=_urgency)):
        groups.setdefault(bug.root_cause or place, []).append(bug)
    return list(groups.values())


def _urgency(bug: Bug) -> tuple[bool, int, bool, int, bool, str]:
    shows = bug.entry.scenario.shows if bug.entry else ()
    # A deadlock stops every application, where another hang may stop one.
    stops_all = any(read_pattern(each).property == "no-crash" for each in shows)
    return (
        bug.shim is False,
        _HARMS.index(bug.harm),
        not (bug.harm == "hang" and stops_all),
        get_args(Timing).index(bug.needs),
        not bug.shim,
        bug.name,
    )


def _timing(steps: tuple[ops.Op, ...]) -> Timing:
    if any(isinstance(op, ops.Pause) for op in steps):
        return "a race"
    return "a delay" if any(isinstance(op, _HOLDS) for op in steps) else ""


def _bare(function: str) -> str:
    """`Queue.Reserve`, from `objects.(*Queue).Reserve` as a stack has it."""
    *outer, last = function.replace("(*", "").replace(")", "").split(".")
    return ".".join([*(outer[1:] if outer and outer[0].islower() else outer), last])
