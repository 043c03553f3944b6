from random import Random

import pytest
from stories import GANG, JOB, MEMBER, NODE, PLACEHOLDER, ask, recover

from yunicheck.audit.dumps.rooms import Rooms
from yunicheck.invariants.core import waiting
from yunicheck.scenario.errors import BadInput
from yunicheck.scenario.resources import fits
from yunicheck.scenario.snapshot import Node

WAITS = (NODE, JOB, recover("k1", 2), ask("k2", 2))
OTHER = ("add-app, app: other, queue: root.a", ask("k3", 1, "other"))
RESERVED = (
    NODE,
    "add-node, node: n2, capacity: {memory: 1}, drained: true",
    JOB,
    recover("k1", 3),
    ask("k2", 2, more="required-node: n1"),
    "schedule",
    ask("k3", 1),
)


@pytest.mark.parametrize(
    ("steps", "queue", "name", "reason", "numbers"),
    [
        (WAITS, "resources: {max: {memory: 3}}", "k2", "the maximum of queue root.a", "uses memory 2 of at most memory 3"),
        (WAITS, "limits: [{users: ['*'], maxresources: {memory: 3}}]", "k2", "the maximum of user user1 in root.a", "memory 2 of at most memory 3"),
        (WAITS, "limits: [{groups: [user1], maxresources: {memory: 3}}]", "k2", "the maximum of group user1 in root.a", "memory 2 of at most memory 3"),
        ((*WAITS, *OTHER), "maxapplications: 1", "other", "the application limit of queue root.a", "runs 1 of at most 1"),
        (RESERVED, "", "k2", "a required node; full nodes", "n1, which it has reserved, has memory 1 free"),
        (RESERVED, "", "k3", "reserved nodes; drained nodes", "n1 is reserved for k2"),
        ((NODE, GANG, PLACEHOLDER, MEMBER), "", "m1", "a pending placeholder", "ph1 is not placed yet"),
        (WAITS, "", "k2", "nothing that the dump shows", "Nothing holds k2 of job in root.a (memory 2) back: it fits n1"),
        ((*WAITS, "refuse, key: k2, node: n1", "schedule"), "", "k2", "the predicates", "Its log has"),
    ],
)  # fmt: skip
def test_each_reason_is_told_with_its_numbers(dump_of, audited, steps, queue, name, reason, numbers):
    (group,) = audited(dump_of(*steps, queues=f"{{name: a, {queue}}}"), ask=name).audit.waiting
    assert group.reason == reason
    assert numbers in group.example


def test_asks_are_grouped_by_reason_and_a_large_cluster_is_told_by_its_nearest_node(dump_of, audited):
    nodes = [f"add-node, node: n{number}, capacity: {{memory: 9}}" for number in range(5)]
    held = [recover(f"r{number}", 8 - (number == 3), node=f"n{number}") for number in range(5)]
    asks = [ask("k1", 3, more="age: 600"), ask("k2", 4), ask("k3", 3, "other"), ask("k4", 10)]
    full, small = audited(dump_of(*nodes, JOB, OTHER[0], *held, *asks)).audit.waiting
    assert (full.reason, full.keys, full.applications, full.longest_s) == (
        "full nodes",
        ("k1", "k2", "k3"),
        2,
        600,
    )
    assert full.example.endswith(
        "n3 has memory 2 free. Of 5 nodes: 5 short of memory. "
        "Nothing was preempted for it: it is in the same queue as r0, r1, r2 and 2 more."
    )
    assert (small.reason, small.keys) == ("nodes that are too small", ("k4",))


def test_an_ask_is_named_by_its_pod_and_one_that_does_not_wait_is_said_not_to(dump_of, audited):
    dump = dump_of(*WAITS)
    tags = {"kubernetes.io/meta/namespace": "spark", "kubernetes.io/meta/podName": "driver"}
    dump["applications"][0]["requests"][0]["allocationTags"] |= tags
    for name in ("driver", "spark/driver"):
        assert "k2 (pod spark/driver)" in audited(dump, ask=name).audit.waiting[0].example
    assert audited(dump, ask="k1").notes == ["k1 does not wait: it is placed on n1."]
    with pytest.raises(BadInput, match="no ask, pod or application 'drivr'; did you mean 'driver'"):
        audited(dump, ask="drivr")


def test_a_misspelt_name_is_looked_for_in_every_partition(dump_of, audited):
    dump = dump_of(*WAITS)
    main = dump["config"]["Partitions"][0]
    dump["config"]["Partitions"].append(main | {"Name": "second"})
    for part, field in (("partitions", "name"), ("queues", "partition")):
        dump[part].append(dump[part][0] | {field: "second"})
    dump["applications"][0]["partition"] = "second"
    with pytest.raises(BadInput, match="did you mean 'job'"):
        audited(dump, ask="jobb")


def test_a_large_gang_is_walked_once_and_not_for_each_member(dump_of, audited, monkeypatch):
    group, walked, among = "task-group: workers", [], waiting._among_placeholders
    monkeypatch.setattr(
        waiting,
        "_among_placeholders",
        lambda member, some, *more: walked.extend(some) or among(member, some, *more),
    )
    placeholders = [ask(f"ph{n}", 30, more=f"{group}, placeholder: true") for n in range(20)]
    members = [ask(f"m{n}", n + 1, more=group) for n in range(20)]
    (group,) = audited(dump_of(NODE, JOB, *placeholders, *members), ask="m0").audit.waiting
    assert (group.reason, "17 more like that" in group.example) == ("a pending placeholder", True)
    assert len(walked) == len(placeholders) + len(members)


def test_the_index_of_nodes_agrees_with_a_walk_over_them():
    source = Random(1)

    def amounts(low):
        return {kind: source.randint(low, 5) for kind in ("a", "b") if source.random() < 0.9}

    for _ in range(500):
        nodes = [
            Node(
                str(number),
                amounts(1),
                available=amounts(-1),
                schedulable=source.random() < 0.7,
                reservations={"k": "app"} if source.random() < 0.3 else {},
            )
            for number in range(source.randint(1, 8))
        ]
        size = amounts(1)
        taking = [
            each
            for each in nodes
            if fits(size, each.capacity)
            and fits(size, each.available)
            and each.schedulable
            and not each.reservations
        ]
        telling = Rooms(nodes).telling(size)
        assert telling
        assert [each for each in telling if each in taking] == taking[:1]
        assert Rooms(nodes).tally(size).endswith(f" {len(taking)} with room.") == bool(taking)
