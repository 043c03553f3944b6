"""Why an ask waits, as a false claim tells it."""

from collections import Counter

import pytest
from stories import GANG, JOB, MEMBER, NODE, PLACEHOLDER, ask, recover, scenario

from yunicheck.invariants.core.headroom import is_reachable, nodes_with_room, placeholders_for, waiting_asks
from yunicheck.invariants.core.trackers import group_of
from yunicheck.invariants.core.waiting import why_waiting
from yunicheck.run.playing import play
from yunicheck.search.batch import Batch
from yunicheck.search.fuzzer import Fuzzer
from yunicheck.search.recorder import Recorder
from yunicheck.strategies.swarm import Scope

RUNNING, ASK, CYCLE = (NODE, JOB, recover("k1", 2)), ask("m1", 2), "schedule"
OTHER = ("add-app, app: other, queue: root.a", ask("m1", 2, "other"), CYCLE)
STAFF = (NODE, f"{JOB}, groups: [staff]", ask("k1", 2), CYCLE, ASK, CYCLE)
BACKING_OFF = "properties: {application.unschedasks.backoff: '1', application.unschedasks.backoff.delay: 5s}"
# A node is reserved only if the cluster as a whole has room.
SPARE, SMALL = (
    "add-node, node: spare, capacity: {memory: 1}",
    "spare is too small, with a capacity of memory 1",
)
MANY = tuple(f"add-node, node: n{n}, capacity: {{memory: 1}}" for n in range(5))

# fmt: off
CASES = [
    ("resources: {max: {memory: 3, vcore: 1}}", (*RUNNING, ASK, CYCLE), "queue root.a uses memory 2 of at most memory 3"),
    ("limits: [{users: [user1], maxresources: {memory: 3}}]", (*RUNNING, ASK, CYCLE), "user user1 in root.a uses memory 2 of at most memory 3"),
    ("limits: [{groups: [staff], maxresources: {memory: 3}}]", STAFF, "group staff in root.a uses memory 2 of at most memory 3"),
    ("maxapplications: 1", (*RUNNING, *OTHER), "other may not start, as queue root.a runs 1 of at most 1 applications"),
    ("limits: [{users: [user1], maxapplications: 1}]", (*RUNNING, *OTHER), "other may not start, as user user1 in root.a runs 1 of at most 1 applications"),
    (BACKING_OFF, (NODE, JOB, ask("k1", 1, more="priority: 1"), "refuse, key: k1, node: n1", ASK, CYCLE, "advance, seconds: 2"), "job backs off for another 3 s (the threshold of unschedulable asks in root.a is 1)"),
    ("", (*RUNNING, SPARE, ask("k2", 3, more="age: 9"), CYCLE, ASK, CYCLE), f"n1 is reserved for k2; {SMALL}"),
    ("", (NODE, SPARE, JOB, recover("k1", 3), ask("m1", 2, more="age: 9"), CYCLE), f"n1, which it has reserved, has memory 1 free; {SMALL}"),
    ("", (NODE, JOB, "refuse, key: m1, node: n1", ASK, CYCLE), "the predicates refuse it on n1"),
    ("", (NODE, JOB, "drain-node, node: n1", ASK, CYCLE), "n1 is drained"),
    ("", (NODE, JOB, ask("m1", 2, more="required-node: n9"), CYCLE), "it requires n9, which is not registered"),
    ("", (JOB, ASK, CYCLE), "there is no node"),
    ("", (*MANY, JOB, ASK), "; ".join([*(f"n{n} is too small, with a capacity of memory 1" for n in range(3)), "2 more like that"])),
    ("", (NODE, GANG, PLACEHOLDER, MEMBER), "its gang's placeholder ph1 is not placed yet"),
    ("", (NODE, GANG, PLACEHOLDER, CYCLE, MEMBER, CYCLE), "it replaces ph1 once the RM confirms that placeholder's release"),
]
# fmt: on


def told(core, *steps, queue=""):
    story = scenario(*steps, queues=f"{{name: a, {queue}}}, {{name: b}}")
    [violation] = play(core, story, teardown=False).violations
    return violation.mismatch.text.partition(". ")[2]


@pytest.mark.parametrize(("queue", "steps", "why"), CASES, ids=[why[:40] for *_, why in CASES])
def test_each_obstacle_is_told_alone_and_with_its_numbers(core, queue, steps, why):
    first, _, of_preemption = told(core, *steps, "expect, key: m1, state: placed", queue=queue).partition(
        ". "
    )
    assert first.removesuffix(".") == f"m1 (memory 2) waits: {why}"
    assert bool(of_preemption) == (why.startswith("queue") or " free" in why)


ENTITLED, NONE = "resources: {guaranteed: {memory: 2}}", "Nothing was preempted for it: "
VICTIM, LATER = recover("v1", 4, "other"), "advance, seconds: 31"

# fmt: off
PREEMPTION = [
    (ENTITLED, "", (recover("k1", 4), ASK, LATER), f"{NONE}it is in the same queue as k1"),
    ("", "", (VICTIM, ASK), f"{NONE}root.a has no guaranteed resources left to claim"),
    (ENTITLED, "", (VICTIM, ASK, "advance, seconds: 2"), f"{NONE}its preemption delay ends in 28 s"),
    (ENTITLED, "", (f"{VICTIM}, priority: 1", ASK, LATER), f"{NONE}it has a lower priority than v1"),
    (ENTITLED, "", (VICTIM, f"{ASK}, may-preempt: false", LATER), f"{NONE}it may not preempt"),
    (ENTITLED, "properties: {preemption.policy: disabled}", (VICTIM, ASK, LATER), f"{NONE}preemption is disabled for v1"),
    (f"{ENTITLED}, properties: {{preemption.policy: fence}}", "", (VICTIM, ASK, LATER), f"{NONE}the preemption fence at root.a keeps it from v1"),
    (ENTITLED, ENTITLED, (VICTIM, ASK, LATER), f"{NONE}taking v1 would leave a queue under its guarantee"),
    (ENTITLED, "", (f"{VICTIM}, required-node: n1", ASK, LATER), f"{NONE}a pod that requires its node is never a victim (v1)"),
    (ENTITLED, "", (recover("v1", 1, "other"), recover("v2", 3, "other", more="priority: 1"), ASK, LATER), f"{NONE}taking v1 would not free enough on any one node; it has a lower priority than v2"),
    (ENTITLED, "", ("foreign, key: f1, node: n1, size: {memory: 4}", ASK, LATER), f"{NONE}there is no allocation to take"),
    (f"{ENTITLED}, limits: [{{users: [user1], maxresources: {{memory: 1}}}}]", "", (VICTIM, ASK, LATER), "Preemption is not tried while the maximum of user user1 in root.a holds it back"),
]
# fmt: on


def told_of_preemption(core, ours, theirs, *steps):
    start = (NODE, JOB, "add-app, app: other, queue: root.b")
    queues = f"{{name: a, {ours}}}, {{name: b, {theirs}}}"
    run = play(
        core, scenario(*start, *steps, "expect, key: m1, state: placed", queues=queues), teardown=False
    )
    return run.violations[-1].mismatch.text.rpartition(". ")[2].removesuffix(".")


@pytest.mark.parametrize(
    ("ours", "theirs", "steps", "why"), PREEMPTION, ids=[why[-40:] for *_, why in PREEMPTION]
)
def test_why_a_cycle_preempted_nothing(core, ours, theirs, steps, why):
    assert told_of_preemption(core, ours, theirs, *steps, CYCLE) == why


def test_an_ask_that_may_preempt_is_told_of_before_and_after_it_does(core):
    victims = recover("v1", 2, "other"), recover("v2", 2, "other")
    before, after = (
        told_of_preemption(core, ENTITLED, "", *victims, ASK, LATER, *more) for more in ((), (CYCLE,))
    )
    assert before == "Nothing has been preempted for it yet, although no rule protects v1, v2"
    assert after == "It has already triggered preemption, which an ask does only once"


@pytest.mark.parametrize(
    ("claim", "is_about_it"),
    [
        ("app: job, pending: {}", True),
        ("queue: root, allocated: {memory: 4}", True),
        ("message: placed, key: m1", True),
        ("user: user1, tracked: {memory: 4}", True),
        ("queue: root.b, allocated: {memory: 4}", False),
        ("key: k1, state: pending", False),
        ("node: n1, capacity: {memory: 5}", False),
    ],
)
def test_a_claim_is_told_of_the_asks_that_it_is_about(core, claim, is_about_it):
    free = "Nothing holds m1 (memory 2) back: it fits n1 and all its limits."
    assert told(core, *RUNNING, ASK, f"expect, {claim}") == free * is_about_it


def test_it_agrees_with_the_properties_on_generated_states(core_spec, core):
    kinds = Counter()

    class Comparing(Fuzzer):
        def _watch(self, step):
            super()._watch(step)
            state = step.after
            for app, each in () if state.waiting else waiting_asks(state):
                obstacles = why_waiting(each, app, state, step.rm).obstacles
                kinds.update([obstacle.kind for obstacle in obstacles] or ["nothing"])
                # To be safe, the properties hold an unbound application to the limit of a group.
                unbound = not group_of(app, state) and step.rm.tree.group_for(app.groups, app.queue)
                if is_reachable(app, state) and not (unbound or placeholders_for(each, app)):
                    assert bool(obstacles) != bool(nodes_with_room(each, app, state, step.rm))

    batch = Batch(engine="fuzz", target=core_spec("v1.8.0"), scope=Scope(core.abilities), seed=1, steps=3000)
    Comparing(batch, core, Recorder(batch, core, None)).search()
    assert {"nothing", "room", "queue limit", "node", "gang"} <= kinds.keys()
