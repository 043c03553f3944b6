from collections import Counter

import pytest
from catalogued import unaccounted, undeclared, unshown
from pools import here

from yunicheck.campaign.campaign import run_campaign
from yunicheck.catalogue.data_races import known_races
from yunicheck.catalogue.entries import built_in, look_up
from yunicheck.catalogue.ranking import bug_of, bug_of_race
from yunicheck.catalogue.releases import releases_with
from yunicheck.results.progress import Listener
from yunicheck.run.patterns import read_pattern
from yunicheck.run.playing import play
from yunicheck.search.plan import Plan
from yunicheck.triage.known_bugs import KnownBugs

VERSIONS = ("v1.6.0", "v1.8.0", "v1.9.0")


def is_listed(entry, version):
    first, _, last = entry.scenario.affects.partition(" to ")
    return first.startswith("v") and first <= version <= (last or first)


@pytest.mark.parametrize("version", VERSIONS)
def test_each_bug_shows_on_exactly_the_releases_listed(core_spec, version):
    with KnownBugs(built_in(), core_spec(version)) as known:
        present = {entry.name for entry in built_in() if known.shown(entry, entry.ways[0])}
        assert present == {each.name for each in built_in() if is_listed(each, version)}
        if version != "v1.6.0":
            assert unaccounted(known) == []


def test_each_way_shows_all_that_it_lists_on_some_release(core_spec):
    assert unshown(map(core_spec, reversed(VERSIONS)), with_pods=False) == []


def test_no_entry_has_a_wildcard():
    listed = [signature for entry in built_in() for signature in entry.signatures]
    assert listed and [each for each in listed if read_pattern(each).wildcard] == []


def test_each_entry_says_what_it_is():
    for entry in built_in():
        about = entry.scenario
        assert about.title and about.cause and about.affects, entry.name
        assert (about.harm and about.function) or not releases_with(about.affects), entry.name
        # Users replay by name, so an entry keeps its name when its report is found.
        assert not entry.name[0].isdigit() or about.jira == f"YUNIKORN-{entry.name[:4]}"


def test_a_root_cause_is_given_only_where_it_is_shared():
    given = Counter(entry.scenario.root_cause for entry in built_in())
    assert [words for words, count in given.items() if count == 1] == []


def test_an_entry_says_shim_true_exactly_if_it_has_a_way_under_the_shim():
    said = {entry.name for entry in built_in() if entry.scenario.shim}
    assert said == {entry.name for entry in built_in() if entry.ways_under_shim}


def test_each_guilty_function_is_in_a_release_that_has_the_bug(core_spec):
    bugs = [bug_of(entry) for entry in built_in() if entry.scenario.function and not entry.is_shims]
    bugs += [bug_of_race(race) for race in known_races() if not race.affects.startswith("shim")]
    assert undeclared(bugs, lambda version: [core_spec(version).driver.source.folder], VERSIONS) == []


@pytest.mark.parametrize(
    ("bug", "name", "words", "frame"),
    [
        ("3380", "tracker-usage", "tracked memory 3", None),
        (
            "3411",
            "no-lock-across-rm",
            "timeoutPlaceholderProcessing holds the write lock of application gang",
            "notifyRM",
        ),
        ("3239", "node-not-starved", "add-node request for n2", None),
        ("3410", "no-crash", "Deadlock", "processRMConfigUpdateEvent"),
        ("gang-timeout-panics", "no-crash", "nil pointer dereference", "timeoutPlaceholderProcessing"),
    ],
)
def test_the_founding_bugs_are_told_with_their_stacks(core, bug, name, words, frame):
    first = play(core, look_up(bug)[0].scenario).violations[0]
    assert first.signature.property == name
    assert words in first.mismatch.text
    frames = [each for stack in first.mismatch.stacks for each in stack]
    assert frame is None or any(frame in each.function and each.place.startswith("pkg/") for each in frames)


@pytest.mark.parametrize("bug", ["1091", "2895", "3084"])
def test_what_this_release_does_right_passes(core, bug):
    assert play(core, look_up(bug)[0].scenario, persist=True).violations == []


@pytest.mark.parametrize(
    ("bug", "version"),
    [("3213", "v1.8.0")]
    + [(bug, "v1.9.0") for bug in ("3442", "3448", "3500", "3501", "3546")]
    + [("zero-maximum-is-ignored", "v1.9.0"), ("reserved-ask-lands-on-drained-node", "v1.9.0")],
)
def test_a_wrong_decision_is_an_error_with_no_claim(core_spec, bug, version):
    with core_spec(version).open() as target:
        first = play(target, look_up(bug)[0].scenario).violations[0]
    assert (first.severity, first.signature.property == "expectation") == ("error", False)


def test_an_entry_that_was_folded_into_another_is_still_found_by_its_name():
    assert [each.name for each in look_up("user-tracker-outlives-its-work")] == ["tracker-keeps-ended-app"]


def test_a_release_is_not_blamed_for_ignoring_a_setting_that_it_lacks(core_spec):
    plan = Plan(
        verb="fuzz",
        target=core_spec("v1.6.0"),
        catalogue=tuple(look_up("back-off-starves-later-asks")),
        max_steps=1,
    )
    findings = run_campaign(plan, Listener(), here).findings
    assert [each.signature for each in findings if each.signature.property == "settings"] == []
