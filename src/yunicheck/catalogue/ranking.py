"""What to fix first: the known bugs by root cause, the worst first."""

from collections.abc import Iterable
from typing import Literal, get_args

from msgspec import Struct

from ..run.patterns import read_pattern
from ..scenario import operations as ops
from ..scenario.scenario import Harm, Scenario
from .data_races import KnownRace
from .entries import Entry
from .releases import NO_RELEASE, first_without, releases_with

Timing = Literal["", "a delay", "a race"]
"""What a bug needs beyond its steps, the likeliest first."""
_HOLDS = (ops.HoldRm, ops.HoldBinds, ops.HoldEvents)
_HARMS = (*get_args(Harm), None)


class Bug(Struct, frozen=True):
    """A catalogue entry or a known data race."""

    name: str
    about: Scenario
    """For a data race it has no steps, only the description."""
    needs: Timing
    entry: Entry | None = None
    """A data race has none."""

    @property
    def fixed(self) -> str:
        return self.about.fixed or first_without(self.about.affects)

    @property
    def is_open(self) -> bool:
        return not self.fixed and self.about.affects != NO_RELEASE


class Wanted(Struct, frozen=True):
    """A filter. A field that is None matches every bug."""

    release: str | None = None
    function: str | None = None
    harm: str | None = None

    def takes(self, bug: Bug) -> bool:
        return (
            (self.release is None or self.release in releases_with(bug.about.affects))
            and (self.function is None or _bare(self.function).lower() in _bare(bug.about.function).lower())
            and self.harm in (None, bug.about.harm)
        )


def bug_of(entry: Entry) -> Bug:
    needs = min((_timing(way.scenario.steps) for way in entry.ways), key=get_args(Timing).index)
    return Bug(entry.name, entry.scenario, needs, entry)


def bug_of_race(race: KnownRace) -> Bug:
    described = {name: getattr(race, name) for name in ("title", "cause", "harm", "affects", "fixed", "jira")}
    return Bug(race.name, Scenario((), function=_bare(race.unlocked[0]), **described), "a race")


def ranked(bugs: Iterable[Bug]) -> list[list[Bug]]:
    """A list for each root cause, in the order of their worst bugs."""
    groups: dict[str | int, list[Bug]] = {}
    for place, bug in enumerate(sorted(bugs, key=_urgency)):
        groups.setdefault(bug.about.root_cause or place, []).append(bug)
    return list(groups.values())


def _urgency(bug: Bug) -> tuple[bool, int, bool, int, bool, str]:
    # A deadlock stops every application, where another hang may stop one.
    stops_all = any(read_pattern(each).property == "no-crash" for each in bug.about.shows)
    return (
        bug.about.shim is False,
        _HARMS.index(bug.about.harm),
        not (bug.about.harm == "hang" and stops_all),
        get_args(Timing).index(bug.needs),
        not bug.about.shim,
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
