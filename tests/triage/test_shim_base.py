from msgspec.structs import replace
from stories import NODE, scenario

from yunicheck.catalogue.entries import built_in
from yunicheck.replay.scenarios import replay, resolve
from yunicheck.run.playing import play
from yunicheck.scenario import operations as ops
from yunicheck.targets.shim.target import ShimTarget
from yunicheck.triage.comparison import compared


class Hasty(ShimTarget):
    """Stands for a shim that sends each ask before its application, which a resize makes the real one do."""

    def apply_all(self, steps):
        for op in steps:
            if isinstance(op, ops.AddPod):
                pair = [replace(op, size={"memory": 7}), ops.Resize(op.key, op.size)]
                added, resized = super().apply_all(pair)
                yield replace(resized, parts=(*added.parts, *resized.parts))
            else:
                yield from super().apply_all([op])


def test_a_regression_is_new_although_the_base_has_its_signature_elsewhere(shim_spec, shim):
    story = scenario(
        NODE, "add-pod, key: p1, app: job, queue: root.a, size: {memory: 1}", "schedule, cycles: 4"
    )
    with Hasty(shim_spec("v1.9.0").driver) as change:
        run = play(change, story)
        assert run.violations[0].signature.property == "pods-progress"
        assert compared(change, shim, run, run.violations[0]).on_base != "same"


def test_a_bug_is_reported_by_its_own_scenario_even_behind_another(shim_spec):
    result = replay(resolve("2884"), [shim_spec("v1.9.0")], catalogue=built_in())
    assert "YUNIKORN-2884" in {each.jira for each in result.findings}
