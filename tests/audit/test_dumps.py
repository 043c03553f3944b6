"""Judging dumps that the real core wrote."""

import copy
from itertools import islice

import dumps
import pytest
from stories import GANG, JOB, LEAK, MEMBER, NODE, PLACEHOLDER, ask, recover, scenario
from tracing import dump_after, dumped, shown, usage_answers

from yunicheck.audit.dumps.judging import judge
from yunicheck.catalogue.entries import look_up
from yunicheck.invariants import registry
from yunicheck.invariants.mismatch import SCHEDULER, Mismatch
from yunicheck.scenario import operations as ops

RUNNING = (NODE, JOB, recover("k1", 3))


def told(result):
    return [(each.severity, each.signature) for each in result.observations]


def later(dump):
    return dump | {"timestamp": dump["timestamp"] + 60 * 10**9}


def queue(dump, path):
    return next(each for each in dump["queues"][0]["children"] if each["queuename"] == path)


@pytest.mark.parametrize(
    ("release", "span"), [("v1.6.0", "v1.6.3"), ("v1.8.0", "v1.9.0"), ("v1.9.0", "v1.9.0")]
)
def test_healthy_states_give_no_error_even_if_torn_and_are_read_as_the_driver_reads_them(
    core_spec, release, span
):
    with core_spec(release).open() as target:
        for story, text, run in islice(dumps.healthy(target, 2), 15):
            books, live = dumps.books_of(text), run.state
            assert release in books.releases
            assert books.releases[-1] == span
            assert (books.state.queues.keys(), books.state.apps.keys()) == (
                live.queues.keys(),
                live.apps.keys(),
            )
            for name, app in live.apps.items():
                ours = books.state.apps[name]
                assert (ours.allocated, ours.placeholder, ours.reservations) == (
                    app.allocated,
                    app.placeholder,
                    app.reservations,
                )
            for name, node in live.nodes.items():
                assert (books.state.nodes[name].available, books.state.nodes[name].reservations) == (
                    node.available,
                    node.reservations,
                )
            assert dumps.errors(books) == dumps.errors(dumped(story, target)) == []
            for each in dumps.torn(story, text, target):
                assert dumps.errors(dumps.books_of(each)) == []


def test_a_replacement_across_nodes_is_no_mismatch(dump_of, audited):
    other = ("add-node, node: n2, capacity: {memory: 4}", "refuse, key: m1, node: n1")
    dump = dump_of(NODE, GANG, PLACEHOLDER, "schedule", *other, MEMBER, "schedule")
    result = audited(dump, later(dump))
    assert told(result) == []
    assert result.audit.waiting[0].reason == "a replacement under way"


def test_what_one_operation_explains_is_a_warning_until_a_second_dump_shows_it_too(dump_of, audited):
    sound, wrong = dump_of(*RUNNING), dump_of(*RUNNING)
    queue(wrong, "root.a")["allocatedResource"] = {"memory": 4}
    mark = "ledgers: queue allocated too high"
    assert (told(audited(wrong)), audited(wrong).verdict) == ([("warning", mark)], "pass")
    assert (told(audited(wrong, later(wrong))), audited(wrong, later(wrong)).verdict) == (
        [("error", mark)],
        "fail",
    )
    otherwise = later(copy.deepcopy(wrong))
    queue(otherwise, "root.a")["allocatedResource"] = {"memory": 5}
    for second in (wrong, later(sound), otherwise):
        assert told(audited(wrong, second)) == [("warning", mark)]


@pytest.mark.parametrize(("path", "memory"), [("root.a", 50), ("root.a", -1), ("root.b", 1)])
def test_what_no_operation_explains_is_an_error_at_once(dump_of, audited, path, memory):
    dump = dump_of(*RUNNING)
    queue(dump, path)["allocatedResource"] = {"memory": memory}
    assert [each.severity for each in audited(dump).observations] == ["error"]


def test_a_scheduler_that_is_seen_at_work_explains_more(dump_of, audited):
    dump = dump_of(*RUNNING)
    for each in (dump["queues"][0], queue(dump, "root.a")):
        each["allocatedResource"] = {"memory": 50}
    (finding,) = audited(dump).observations
    assert (finding.severity, finding.count, finding.why[:25]) == ("warning", 2, "The scheduler was at work")


def test_an_application_that_ended_long_ago_has_no_operation_under_way(core, audited):
    steps = shown(look_up("completed-with-an-allocation")[0].scenario, core)[0][0]
    soon, late = (audited(dump_after(steps, core, [ops.Advance(seconds)])[0]) for seconds in (1, 61))
    assert (soon.verdict, late.verdict) == ("pass", "fail")
    assert late.observations[0].mismatch.label == "Completed application"
    assert "completed-with-an-allocation" in [each.bug for each in late.observations[0].leads]


def test_trackers_are_judged_only_with_their_answers_and_each_dump_needs_its_own(core, audited):
    (first, _), (second, run) = (dump_after(scenario(*LEAK), core, more) for more in ((), [ops.Advance(5)]))
    users = usage_answers(run)[0]
    alone = audited(first)
    assert (told(alone), alone.audit.unjudged["the usage answers"][0]) == ([], "tracker-usage")
    assert told(audited(first, second, users, "[]")) == [("warning", "tracker-usage: user tracked too high")]
    (finding,) = audited(first, users, second, users).observations
    assert (finding.severity, finding.match().jira) == ("error", "YUNIKORN-3380")


def test_a_bug_is_named_only_in_a_release_that_has_it(core, audited):
    steps = shown(look_up("YUNIKORN-3285")[0].scenario, core)[0][0]
    text = dump_after(steps, core)[0]
    assert audited(text).observations[0].match().command == (
        "replay",
        "3285-reload-skips-inheritance",
        "--core",
        "v1.8.0",
    )
    newer = text.replace('"rmId"', '"buildVersion": "1.9.0", "rmId"')
    assert "3285-reload-skips-inheritance" not in [each.bug for each in audited(newer).observations[0].leads]


def test_which_checks_a_dump_feeds_follows_from_what_they_declare_and_read(core, monkeypatch):
    books = dumps.books_of(dump_after(scenario(*RUNNING), core)[0])
    wrong = [Mismatch(SCHEDULER, "it", "wrong", "")]
    checks = {
        "nodes": registry.Check("", lambda state: wrong * len(state.nodes), "state", ("nodes",)),
        "rm": registry.Check("", lambda step: wrong, "step", ("nodes", "rm")),
        "a request": registry.Check("", lambda step: wrong, "step", on=(ops.Ask,)),
        "a feature": registry.Check("", lambda state: wrong, "state", ("nodes",), needs="reservations"),
        "messages": registry.Check("", lambda step: [*step.messages, *wrong], "step", on=(ops.Schedule,)),
        "sorted": registry.Check("", lambda app: [*app.sorted, *wrong], "app", ("apps",)),
    }
    monkeypatch.setattr("yunicheck.audit.dumps.judging.CHECKS", list(checks.values()))
    verdict = judge(books)
    assert [each.check for each in verdict.found] == verdict.judged == [checks["nodes"]]
    assert len(verdict.unjudged) == len(checks) - 1


def test_an_ask_that_fits_is_an_error_only_if_the_scheduler_did_nothing_between_two_dumps(dump_of, audited):
    waits = (NODE, JOB, ask("k1", 1))
    first, mark = dump_of(*waits), "progress: ask that fits a node not placed"
    assert told(audited(first, later(first))) == [("error", mark)]
    (finding,) = audited(first).observations
    assert finding.mismatch.text == "k1 of job fits n1 and all its limits, yet it still waits."
    assert told(audited(first, later(dump_of(*waits, recover("k2", 1))))) == [("warning", mark)]


@pytest.mark.parametrize(
    "bug",
    ["queue-type-change-strands-apps", "recovery-queue-takes-child-template", "release-all-stops-the-clock"],
)
def test_damage_that_a_run_judges_at_some_step_is_noticed_in_a_dump(core, audited, bug):
    steps = shown(look_up(bug)[0].scenario, core)[0][0]
    first, second = (dump_after(steps, core, [ops.Advance(seconds)])[0] for seconds in (91, 200))
    for result, severity in ((audited(first), "warning"), (audited(first, second), "error")):
        (finding,) = result.observations
        assert (finding.severity, bug in [each.bug for each in finding.leads]) == (severity, True)


def test_an_application_has_time_to_complete(dump_of, audited):
    dump = dump_of(*RUNNING, "release, key: k1", "advance, seconds: 29")
    assert dump["applications"][0]["applicationState"] == "Completing"
    assert told(audited(dump, later(dump))) == []


def with_shim(dump, pods, memory="4"):
    cache = {
        "nodes": {"n1": {"allocatable": {"memory": memory, "cpu": "0"}}},
        "pods": {
            f"ns/{key}": {"uid": key, "nodeName": node, "schedulerName": "yunikorn"}
            for key, node in pods.items()
        },
        "schedulingState": {f"ns/{key}": {"assignedNode": node} for key, node in pods.items()},
    }
    return dump | {"rmDiagnostics": {"cache": cache}}


@pytest.mark.parametrize(
    ("pods", "memory", "marks"),
    [
        ({"k1": "n1", "k2": ""}, "4", []),
        ({"k1": "n1"}, "3500m", []),
        ({"k1": "n1"}, "1Ki", ["node-capacity-agrees: capacity in the core too low"]),
        ({}, "4", ["pods-agree: pod in the core left over when deleted"]),
        ({"k1": "n1", "k2": "n1"}, "4", ["pods-agree: pod in the core missing"]),
    ],
)
def test_the_shims_part_is_held_against_the_core(dump_of, audited, pods, memory, marks):
    result = audited(with_shim(dump_of(*RUNNING), pods, memory))
    assert [each.signature for each in result.observations] == marks
    assert "pods-agree" in result.audit.judged
    # They read what a dump does not tell of a pod, or of the step before.
    assert not {"pods-progress", "metadata", "pod-fate", "constraints"}.intersection(result.audit.judged)
    assert [each.keys for each in result.audit.waiting] == [(key,) for key, node in pods.items() if not node]


def test_a_cordon_is_known_by_its_taint(dump_of, audited):
    for steps, marks in (
        ((), ["node-capacity-agrees: cordon in the core missing"]),
        (["drain-node, node: n1"], []),
    ):
        dump = with_shim(dump_of(*RUNNING, *steps), {"k1": "n1"})
        taint = {"key": "node.kubernetes.io/unschedulable", "effect": "NoSchedule"}
        dump["rmDiagnostics"]["cache"]["nodes"]["n1"]["taints"] = [taint]
        assert [each.signature for each in audited(dump).observations] == marks
