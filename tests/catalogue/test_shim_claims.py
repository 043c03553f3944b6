"""What the catalogue says about the shim, against the released shims."""

from catalogued import undeclared

from yunicheck.catalogue.data_races import known_races
from yunicheck.catalogue.entries import built_in
from yunicheck.catalogue.ranking import bug_of, bug_of_race
from yunicheck.catalogue.releases import releases_with
from yunicheck.run.playing import play
from yunicheck.triage.known_bugs import KnownBugs

VERSIONS = ("v1.8.0", "v1.9.0")


def shows_under(known, entry):
    """On the shim itself, since `known.shown` falls back on the core behind it."""
    return any(
        any(map(violation.signature.matches, way.scenario.shows))
        and known.bug_with(violation, entry.name).name == entry.name
        for way in entry.ways_under_shim
        for violation in play(known.target, way.scenario, persist=True, record=True).violations
    )


def test_each_entry_that_says_shim_true_shows_under_the_last_shim_that_has_it(shim_spec):
    left = [entry for entry in built_in() if entry.scenario.shim]
    assert left
    for version in VERSIONS:
        with KnownBugs(built_in(), shim_spec(version)) as known:
            left = [
                entry
                for entry in left
                if not (releases_with(entry.scenario.affects)[-1] == version and shows_under(known, entry))
            ]
    assert [entry.name for entry in left] == []


def test_each_guilty_function_is_in_a_release_that_has_the_bug(shim_spec, core_spec):
    def folders(version):
        return [spec(version).driver.source.folder for spec in (shim_spec, core_spec)]

    bugs = [bug_of(entry) for entry in built_in() if entry.is_shims]
    bugs += [bug_of_race(race) for race in known_races() if race.affects.startswith("shim")]
    assert undeclared(bugs, folders, VERSIONS) == []
