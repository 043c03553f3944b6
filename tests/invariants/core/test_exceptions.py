"""What looks wrong and is not. Each story runs on the real core, and requires that it got where it means to."""

import pytest
from stories import GANG, JOB, MEMBER, NODE, PLACEHOLDER, ask, broken, recover, reload, scenario

from yunicheck.run.playing import play
from yunicheck.targets.model import ModelTarget

N2 = "add-node, node: n2, capacity: {memory: 4}"
LOW = "add-app, app: low, queue: root.b"
PLACED_GANG = (NODE, GANG, PLACEHOLDER, "schedule")
GROUP_LIMIT = "{name: a, limits: [{limit: x, groups: [dev], maxresources: {memory: 3}}]}"
USER_LIMIT = "{name: a, limits: [{limit: x, users: ['*'], maxresources: {memory: 1}}]}"
ONE_APP = "{name: a, maxapplications: 1}"
SECOND = "add-app, app: second, queue: root.a"
CONTENDED = (NODE, JOB, LOW, recover("v1", 4, "low"))
LATER = ("advance, seconds: 31", "schedule, cycles: 3")
NO_VICTIM = "require, key: v1, state: placed"


def guaranteed(a="", b=""):
    return f"{{name: a, resources: {{guaranteed: {{memory: 4}}}}, {a}}}, {{name: b, {b}}}"


def pending(key="k1"):
    return ("schedule, cycles: 2", f"require, key: {key}, state: pending")


STORIES = {
    "an app outside a limited group is bound to none": (GROUP_LIMIT, NODE, JOB, recover("k1", 1), "require, group: dev, tracked: {}"),
    "removing a group limit drops the group's usage": (
        GROUP_LIMIT, NODE, f"{JOB}, groups: [dev]", recover("k1", 1), "require, group: dev, tracked: {memory: 1}",
        reload(), "require, group: dev, tracked: {}",
    ),
    "a binding may outlive its group's tracker": (
        GROUP_LIMIT, NODE, f"{JOB}, groups: [dev]", ask("k1", 4), *pending(),
        reload("{name: a}, " + GROUP_LIMIT.replace("name: a", "name: b").replace("dev", "ops")), "schedule", "require, key: k1, state: placed",
    ),
    "a recovered allocation is not sorted, and a placed one stays": (
        NODE, JOB, recover("k1", 1), ask("k2", 1), "schedule", "require, app: job, sorted: [k2]",
    ),
    "the sender itself waits for the RM": (NODE, JOB, ask("k1", 1), "hold-rm", "schedule, cycles: 2", "require, key: k1, state: placed"),
    "a node's answer queues behind a held callback": ("hold-rm", JOB, NODE, "require, message: node-accepted, count: 0"),
    "a node request queues behind a removal": (
        NODE, JOB, recover("k1", 1), "hold-rm", "remove-node, node: n1", N2, "require, node: n2, state: absent",
    ),
    "a second registration is rejected": (NODE, NODE.replace("4", "9"), "require, message: node-rejected"),
    "a replacement charges the queue for the placeholder only": (
        *PLACED_GANG, MEMBER, "schedule", "require, queue: root.a, allocated: {memory: 2}, pending: {}",
    ),
    "a cross-node replacement charges both nodes": (
        *PLACED_GANG, N2, MEMBER, "refuse, key: m1, node: n1", "schedule",
        "require, node: n1, allocated: {memory: 2}", "require, node: n2, allocated: {memory: 2}",
    ),
    "a timed-out placeholder counts until it is confirmed": (
        *PLACED_GANG, "advance, seconds: 21", "require, key: ph1, state: released", "require, app: gang, placeholder: {memory: 2}",
    ),
    "a pending placeholder gets a timeout release": (
        NODE, GANG.replace("memory: 2", "memory: 9"), PLACEHOLDER, "schedule", PLACEHOLDER.replace("ph1", "ph2"),
        "advance, seconds: 21", "require, message: released, key: ph2, reason: timeout", "require, app: gang, state: Resuming",
    ),
    "a stop may follow an unconfirmed release": (
        *PLACED_GANG, "advance, seconds: 21", "remove-node, node: n1", "require, message: released, key: ph1, count: 2",
    ),
    "a reused key starts a new life": (
        NODE, JOB, ask("k1", 1), "schedule", "release, key: k1", ask("k1", 2), "schedule", "require, message: placed, count: 2",
    ),
    "a release may cross a placement": (
        NODE, JOB, ask("k1", 1), "hold-rm", SECOND, "schedule", "release, key: k1", "resume-rm", "require, message: placed",
    ),
    "a shrink, a recovery and a foreign pod may overfill a node": (
        NODE, JOB, recover("k1", 5), "foreign, key: f1, node: n1, size: {memory: 1}", "resize-node, node: n1, capacity: {memory: 1}",
        "resize, key: k1, size: {memory: 6}", "require, node: n1, allocated: {memory: 6}, occupied: {memory: 1}",
    ),
    "the running count is capped, also once the limit is gone": (
        ONE_APP, NODE, JOB, SECOND, recover("k1", 1), recover("k2", 1, "second"), reload(), "require, app: second, state: Running",
    ),
    "a completing app may hold placeholders": (
        *PLACED_GANG, recover("k1", 1, "gang"), "release, key: k1", "require, app: gang, state: Completing",
    ),
    "a type that a maximum leaves out is unlimited": (
        "{name: a, resources: {max: {vcore: 1}}}", NODE, JOB, ask("k1", 4), "schedule", "require, key: k1, state: placed",
    ),
    "a type that a node lacks is not": (NODE, JOB, "ask, app: job, key: k1, size: {gpu: 1}", *pending()),
    "a reserved node takes no other ask": (
        NODE, "add-node, node: n2, capacity: {memory: 1}", JOB, recover("k0", 2), ask("k1", 3), "advance, seconds: 3", "schedule",
        "require, key: k1, state: reserved", "drain-node, node: n2", ask("k2", 1), *pending("k2"),
    ),
    "predicates keep an ask waiting": (NODE, JOB, "refuse, key: k1, node: n1", ask("k1", 1), *pending()),
    "so does a missing required node": (NODE, JOB, ask("k1", 1, more="required-node: gone"), *pending()),
    "so does its placeholder": (NODE, GANG, "refuse, key: ph1, node: n1", PLACEHOLDER, MEMBER, *pending("m1"), "remove-app, app: gang"),
    "so does an application limit": (ONE_APP, NODE, JOB, SECOND, recover("k0", 1, "second"), ask("k1", 1), *pending()),
    "so does a user limit": (USER_LIMIT, NODE, JOB, ask("k1", 2), *pending()),
    "so does back-off": (
        "{name: a, properties: {application.unschedasks.backoff: 1}}", NODE, JOB, "refuse, key: k0, node: n1",
        ask("k0", 1, more="priority: 1"), ask("k1", 1), *pending(),
    ),
    "a reload leaves root's maximum, and a dropped queue drains": (
        NODE, LOW, reload("{name: a}"), "advance, seconds: 11", "require, queue: root.b, state: draining",
    ),
    "a forced app goes to the recovery queue": (
        "add-app, app: job, queue: root.gone, forced: true", "require, app: job, queue: root.@recovery@",
    ),
    "a gang needs a FIFO queue": ("{name: a, properties: {application.sort.policy: fair}}", GANG, "require, message: app-rejected"),
    "required-node preemption ignores guarantees and fences": (
        guaranteed("properties: {preemption.policy: fence}", "resources: {guaranteed: {memory: 4}}"), *CONTENDED, N2,
        ask("k1", 2, more="required-node: n1"), "schedule, cycles: 2", "require, key: v1, state: preempted",
    ),
    "a later placement in the same cycle may use the headroom": (
        "{name: a, resources: {max: {memory: 6}}}", NODE, N2, JOB, recover("v1", 3), ask("k1", 3, more="required-node: n1"),
        "schedule", "ask, app: job, key: k2, size: {memory: 3}", "recover, app: job, key: k3, size: {vcore: 1}, node: n2",
        "schedule", "require, key: v1, state: preempted", "require, key: k2, state: placed",
    ),
    "no preemption before the delay": (guaranteed(), *CONTENDED, ask("k1", 4), "schedule", NO_VICTIM),
    "none within the retry gap": (
        guaranteed(), *CONTENDED, "refuse, key: k1, node: n1", ask("k1", 4), *LATER, N2, recover("v2", 4, "low", "n2"),
        "schedule", "require, key: v2, state: placed",
    ),
    "none where it is disabled": (guaranteed(b="properties: {preemption.policy: disabled}"), *CONTENDED, ask("k1", 4), *LATER, NO_VICTIM),
    "none across a fence": (guaranteed("properties: {preemption.policy: fence}"), *CONTENDED, ask("k1", 4), *LATER, NO_VICTIM),
    "none of a higher priority": (guaranteed(), *CONTENDED, ask("k1", 4, more="priority: -1"), *LATER, NO_VICTIM),
    "none of a pinned victim": (
        guaranteed(), NODE, JOB, LOW, recover("v1", 4, "low", more="required-node: n1"), ask("k1", 4), *LATER, NO_VICTIM,
    ),
    "a refusal lasts while its blocker is there": (
        NODE, JOB, recover("k0", 1), "refuse, key: k1, node: n1, while: k0", ask("k1", 1), *pending(),
        "release, key: k0", "schedule", "require, key: k1, state: placed",
    ),
    "a victim that blocks is needed": (
        guaranteed(), *CONTENDED, "refuse, key: k1, node: n1, while: v1", ask("k1", 4), *LATER, "require, key: v1, state: preempted",
    ),
    "a pod's age counts toward the delay": (guaranteed(), *CONTENDED, ask("k1", 4, more="age: 31"), "schedule", "require, key: v1, state: preempted"),
    "and makes its application the older": (
        NODE, JOB, "advance, seconds: 1", SECOND, ask("k1", 4), ask("k2", 4, "second", "age: 5"), "schedule", "require, key: k2, state: placed",
    ),
    "a task that opted out is taken if no other is left": (
        guaranteed(), NODE, JOB, LOW, recover("v1", 4, "low", more="preemptible: false"), ask("k1", 4), *LATER, "require, key: v1, state: preempted",
    ),
    "a partition without resources tries nothing": (JOB, ask("k1", 1), *pending(), "scan", "require, message: outstanding, count: 0"),
    "a restart brings everything back": (
        *PLACED_GANG, JOB, ask("k1", 9), "foreign, key: f1, node: n1, size: {memory: 1}", "hold-rm", "restart",
        "require, node: n1, available: {memory: 1}", "require, key: k1, state: pending",
    ),
}  # fmt: skip

# Counts that this release leaves too high when a drain cancels what was reserved or had not yet started.
KNOWN_DRIFTS = (
    "partition reservation count",
    "queue starting count",
    "user running count",
    "Accepted application",
)


@pytest.mark.parametrize("story", STORIES.values(), ids=STORIES.keys())
def test_no_false_alarm(core, story):
    queues, steps = (story[0], story[1:]) if story[0].startswith("{") else ("{name: a}, {name: b}", story)
    run = play(core, scenario(*steps, queues=queues), persist=True)
    in_the_drain = [
        each for each in run.violations if each.step > len(steps) and each.signature.field in KNOWN_DRIFTS
    ]
    assert [each.mismatch.text for each in run.violations if each not in in_the_drain] == []


def test_a_cycle_that_only_moves_a_reservation_is_not_idle(core):
    story = scenario(
        "add-node, node: n1, capacity: {memory: 2}", "add-node, node: n2, capacity: {memory: 1}", JOB,
        recover("k1", 1), ask("k2", 2), "advance, seconds: 3", "schedule", ask("k3", 2, more="priority: 1"),
        "advance, seconds: 7300", ask("k4", 1), "schedule", "schedule", "expect, key: k4, state: placed",
        queues="{name: a, resources: {guaranteed: {memory: 4}}}",
    )  # fmt: skip
    assert [
        each for each in broken(core, story, persist=True) if each.startswith(("progress", "expect"))
    ] == []


def test_either_of_two_tied_applications_may_go_first(core):
    def served(order):
        story = scenario(
            NODE, JOB, SECOND, ask("k1", 4), ask("k2", 4, "second"), f"schedule, map-order: {order}"
        )
        run = play(core, story)
        assert [each for each in run.violations if each.signature.property == "order"] == []
        return next(each.key for each in run.messages if each.kind == "placed")

    assert set(map(served, range(4))) == {"k1", "k2"}


def test_rules_of_which_one_is_broken_promise_no_queue(core):
    rules = "placementrules: [{name: provided}, {name: fixed, value: root.b, parent: {name: user}}],"
    assert broken(core, scenario(JOB, partition=rules)) == []


def test_the_model_is_not_held_to_placement_rules_which_it_lacks():
    assert (
        broken(ModelTarget(), scenario(JOB, partition="placementrules: [{name: user, create: true}],")) == []
    )


def test_a_name_with_a_dot_in_a_filter_is_no_pattern(core):
    rules = "placementrules: [{name: fixed, value: root.a, filter: {users: [jo.smith]}}, {name: fixed, value: root.b}],"
    steps = (f"{JOB}, user: jo.smithson", "require, app: job, queue: root.b")
    assert broken(core, scenario(*steps, partition=rules)) == []


@pytest.mark.parametrize("tag", ["namespace.resourcequota", "Namespace.ResourceQuota"])
def test_a_namespace_may_be_shut_out_of_one_type(core, tag):
    quota = '{"resources": {"memory": {"value": 5}, "gpu": {}}}'
    story = scenario(
        f"add-app, app: job, queue: root.new, tags: {{{tag}: '{quota}'}}",
        partition="placementrules: [{name: provided, create: true}],",
    )
    run = play(core, story, teardown=False)
    assert (run.violations, run.state.settings["root.new"].max["memory"]) == ([], 5)


def test_a_quota_may_take_the_younger_before_the_smaller(core):
    delay = "properties: {preemption.quota.delay: 2s}, resources: {max: {memory: 2}}"
    story = scenario(
        NODE, JOB, recover("k1", 1), recover("k2", 1), ask("k3", 9),
        reload(f"{{name: a, {delay}}}", "preemption: {quotapreemptionenabled: true},"), "advance, seconds: 3",
        recover("k4", 2), "schedule", "require, message: released, key: k4, reason: preempted",
        queues="{name: a, resources: {max: {memory: 4}}}",
    )  # fmt: skip
    assert [each for each in broken(core, story) if "takes a victim against" in each] == []
