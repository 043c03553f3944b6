"""A pointer to a catalogued bug, with the command that shows it."""

from collections.abc import Sequence

from ..catalogue.data_races import KnownRace
from ..catalogue.entries import look_up
from ..catalogue.releases import flag_for, releases_with
from ..results.audit import Lead


def lead_to(bug: str, releases: Sequence[str], *, matches: bool) -> Lead | None:
    """The command uses the latest of `releases` that has the bug. None if none has."""
    entry = look_up(bug)[0]
    scenario = entry.scenario
    candidates = [each for each in releases_with(scenario.affects) if each in releases]
    if not candidates:
        return None
    command = ("replay", bug, "--shim" if entry.is_shims else "--core", candidates[-1])
    return Lead(bug, scenario.jira, scenario.title, scenario.affects, command, matches)


def lead_to_race(race: KnownRace, *, matches: bool) -> Lead:
    """No scenario replays a data race, so the command searches for it."""
    command = ("fuzz", "--race", flag_for(race.affects), releases_with(race.affects)[-1])
    return Lead(race.name, race.jira, race.title, race.affects, command, matches)
