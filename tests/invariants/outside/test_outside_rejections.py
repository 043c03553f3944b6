"""Each costly check rejects one falsehood in what the real core shows, and does not say so of the truth."""

import pytest
from falsehoods import lie
from stories import JOB, NODE, ask, broken, recover, reload, scenario
from tampering import Tampered, altered, answer, doubled, events, field, lost, metric, other

from yunicheck.invariants.outside.leaks import expiry
from yunicheck.invariants.registry import CHECKS
from yunicheck.run.run import Run
from yunicheck.scenario.defaults import RELEASED
from yunicheck.scenario.outside import DiedWhileRead
from yunicheck.scenario.snapshot import Crash, Message

RUNNING = (NODE, JOB, ask("k1", 2), "schedule")
ENDED = (*RUNNING, "release, key: k1", "advance, seconds: 31")
EXPIRED = (*ENDED, "remove-node, node: n1", f"advance, seconds: {expiry(RELEASED).seconds}")
BATCHED = (NODE, JOB, ask("k1", 1), ask("k2", 1), "schedule")
OVER_QUOTA = ("{name: a, resources: {max: {memory: 1}}}", *RUNNING)
HELD_BACK = ("{name: a, maxapplications: 1}", *RUNNING, JOB.replace("job", "next"), ask("k2", 1, "next"), "schedule")  # fmt: skip
PREEMPTED = (
    "{name: a, resources: {guaranteed: {memory: 4}}}, {name: b}",
    NODE,
    JOB,
    "add-app, app: low, queue: root.b",
    recover("v1", 4, "low"),
    ask("k1", 4),
    "advance, seconds: 31",
    "schedule",
)
CHECKED = (
    reload() + ", settings: {health.checkInterval: 10s}",
    "advance, seconds: 11",
    reload(),
    "advance, seconds: 31",
)
UNTRACKED = (reload() + ', settings: {event.trackingEnabled: "false"}', JOB)
ONE = {"memory": 1}


def twin(path, value):
    return {"twin": lie(path, value)}


def one_more_at_the_end(log):
    return lie("marks", [*log.marks[:-1], log.marks[-1] + 1])(
        lie("events", [*log.events, log.events[0]])(log)
    )


CASES = [
    ("rest_gives_applications", RUNNING, field("active", "usedResource", ONE), "applications usedResource wrong"),
    ("rest_gives_applications", RUNNING, answer("application/job", status=404), "application status wrong"),
    ("rest_gives_applications", RUNNING, answer("application/job", body=b"{"), "application not JSON"),
    ("rest_gives_queues", RUNNING, field("queues", "allocatedResource", ONE), "queues allocatedResource wrong"),
    ("rest_gives_nodes", RUNNING, field("nodes", "available", ONE), "nodes available wrong"),
    ("rest_gives_usage", RUNNING, field("users", "resourceUsage", ONE), "users queues resourceUsage wrong"),
    ("rest_gives_partitions", RUNNING, field("partitions", "totalNodes", 2), "partitions totalNodes wrong"),
    ("rest_gives_application_history", RUNNING, field("active", "maxUsedResource", ONE), "applications maxUsedResource wrong"),
    ("rest_lists_ended_applications", ENDED, field("completed", "finishedTime", -1), "completed applications wrong"),
    ("health_follows_the_state", RUNNING, field("healthcheck", "Succeeded", False), "health check negative resources red"),
    ("health_follows_the_state", RUNNING, metric('scheduler_node{state="failed"}', 1), "health check failed nodes green"),
    ("unknown_names_are_refused", RUNNING, answer("node/no-such-name", status=500), "unknown node status wrong"),
    ("history_follows_the_metrics", RUNNING, field("history/apps", "totalApplications", "7"), "history wrong"),
    ("rest_gives_the_configuration", RUNNING, field("validate-conf", "allowed", True), "validate-conf allowed wrong"),
    ("debugging_routes_answer", RUNNING, answer("stack", status=200, body=b""), "stacks wrong"),
    ("compression_changes_nothing", RUNNING, answer("queues", encoding="gzip"), "compression unasked"),
    ("streams_are_limited", RUNNING, answer("stream", status=200), "event stream status wrong"),
    ("reading_changes_nothing", RUNNING, {"books": lie("snapshot/apps/job", None)}, "apps changed by reading"),
    ("no_handler_panics", RUNNING, answer("nodes", panic=Crash("panic", "nil")), "handler panics"),
    ("applications_are_counted", RUNNING, metric('scheduler_application_total{state="running"}', 2), "application_total running too high"),
    ("containers_are_counted", ENDED, metric('scheduler_container_allocation_attempt_total{state="released"}', 0), "container_allocation_attempt_total released too low"),
    ("cycles_are_timed", RUNNING, metric("scheduler_scheduling_latency_milliseconds_count", 0), "scheduling_latency_milliseconds_count too low"),
    ("nodes_are_counted", RUNNING, metric('scheduler_node{state="active"}', 0), "node active too low"),
    ("queue_resources_are_exported", RUNNING, metric('queue_resource{queue="root.a",resource="memory",state="allocated"}', 1), "queue_resource allocated too low"),
    ("queue_applications_are_counted", ENDED, metric('queue_app{queue="root.a",state="completed"}', 0), "queue_app completed too low"),
    ("series_go_with_their_queue", RUNNING, metric('queue_app{queue="root.x",state="new"}', 0), "series of a queue that never was left over"),
    ("events_rebuild_the_state", RUNNING, events("APP_ALLOC", lost), "allocation not announced"),
    ("events_rebuild_the_state", RUNNING, events("NODE_ALLOC", doubled), "node allocation added twice"),
    ("events_rebuild_the_state", ENDED, events("REMOVE UG_USER_RESOURCE", lost), "user usage not withdrawn"),
    ("events_say_what_the_rm_heard", RUNNING, events("APP_RUNNING", lost), "states not as heard"),
    ("events_are_well_formed", RUNNING, events("APP_ALLOC", altered(time_ns=1)), "time out of order"),
    ("paging_loses_nothing", RUNNING, field("count=13", "EventRecords", []), "page too short"),
    ("a_stream_starts_with_recent_events", RUNNING, answer("count=5", body=lambda body: body.splitlines()[0]), "stream too short"),
    ("the_rm_is_sent_events", (*RUNNING, "advance, seconds: 3601"), other("event_log", published=()), "events for the RM wrong"),
    ("tracking_can_be_switched", UNTRACKED, {"event_log": one_more_at_the_end}, "event made while tracking is off"),
    ("victims_get_an_event", PREEMPTED, events("REQUEST", lost), "victim not told"),
    ("application_limits_make_events", HELD_BACK, events("APP_CANNOTRUN_QUEUE", lost), "application limit not told"),
    ("quotas_make_events", OVER_QUOTA, events("REQUEST", lost), "quota not told"),
    ("health_is_checked_at_its_interval", CHECKED, other("leftovers", health_checks=()), "health check ignores its interval"),
    ("no_goroutine_or_timer_leaks", EXPIRED, other("leftovers", goroutines=1), "goroutine left over"),
    ("no_goroutine_or_timer_leaks", EXPIRED, other("leftovers", timers=1), "timer left over"),
    ("no_expired_object_leaks", EXPIRED, metric('scheduler_gpu_node_usage_total{range="x"}', 1), "node usage left over"),
    ("a_batch_does_what_its_parts_do", BATCHED, twin("snapshot/apps/job", None), "request for applications gives other apps"),
    ("a_second_partition_works_alike", RUNNING, twin("snapshot/nodes/n1", None), "second partition has other nodes"),
    ("an_unknown_partition_is_refused", RUNNING, twin("messages", (Message("node-accepted"),)), "unknown partition not refused"),
]  # fmt: skip


@pytest.fixture(scope="module")
def latest(core_spec):
    with core_spec("v1.9.0").open() as target:
        yield target


def told(target, story):
    queues, steps = (story[0], story[1:]) if story[0].startswith("{") else ("{name: a}, {name: b}", story)
    written = scenario(*steps, queues=queues)
    run = Run(target, written.setup)
    run.apply_all(written.steps)
    assert run.violations == []
    return run


def said_by(check, run):
    [own] = [each for each in CHECKS if each.function.__name__ == check]
    run.inspect([own.property], finished=True)
    return [
        f"{each.mismatch.label} {each.mismatch.direction}" for each in run.violations if each.check == check
    ]


@pytest.mark.parametrize(("check", "story", "lies", "expected"), CASES, ids=[case[3] for case in CASES])
def test_a_falsehood_is_rejected(latest, monkeypatch, check, story, lies, expected):
    run, honest = told(latest, story), latest.outside
    assert expected not in said_by(check, run)
    monkeypatch.setattr(latest, "outside", lambda: Tampered(honest(), lies))
    assert expected in said_by(check, run)


@pytest.mark.parametrize(("version", "seconds", "expected"), [
    ("v1.8.0", 200, []), ("v1.8.0", 400, ["groups stale"]), ("v1.9.0", 200, []), ("v1.9.0", 400, []),
])  # fmt: skip
def test_cached_groups_serve_for_five_minutes(core_spec, version, seconds, expected):
    story = (f"{JOB}, groups: [staff]", f"advance, seconds: {seconds}", JOB.replace("job", "next") + ", resolve: true")  # fmt: skip
    with core_spec(version).open() as target:
        assert said_by("groups_are_sent_or_resolved", told(target, story)) == expected


def test_every_check_has_a_case():
    costly = {check.function.__name__ for check in CHECKS if ".outside." in check.function.__module__}
    assert costly == {case[0] for case in CASES} | {"groups_are_sent_or_resolved"}


def test_a_core_that_dies_of_being_read_is_read_in_the_findings_scenario(latest, monkeypatch):
    def die(*_):
        raise DiedWhileRead(Crash("deadlock"))

    run, honest = told(latest, RUNNING), latest.outside
    monkeypatch.setattr(latest, "outside", lambda: Tampered(honest(), {"call": die}))
    run.inspect(["metrics"])
    [death] = run.violations
    assert str(death.signature) in broken(latest, run.scenario(death))
