"""A fault is put down to its own cause, whatever else happened in the step."""

from stories import JOB, NODE, ask, recover, reload, scenario

from yunicheck.catalogue.entries import built_in
from yunicheck.run.run import play
from yunicheck.triage.known_bugs import KnownBugs

GROUP_LIMIT = "{name: a, limits: [{limit: x, groups: [dev], maxresources: {memory: 9}}]}"


def test_a_leak_is_not_blamed_on_a_binding_that_was_made_beside_it(core):
    story = scenario(
        NODE, f"{JOB}, groups: [dev]", recover("k1", 1), reload(GROUP_LIMIT),
        "hold-rm", recover("k0", 1), "release-all, app: job",
        ask("k2", 1), recover("k3", 1), "release-all, app: job", recover("k4", 1), "resume-rm",
    )  # fmt: skip
    [leak] = [
        each
        for each in play(core, story, teardown=False).violations
        if each.signature.field.startswith("group")
    ]
    known = KnownBugs(
        [(entry, entry.scenario.shows) for entry in built_in() if entry.name.startswith("3380")]
    )
    assert known.entry_for(leak.signature), leak.signature
