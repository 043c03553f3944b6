import gzip
import html
import json
import quopri
import textwrap

import pytest
from pasting import as_curl_writes
from stories import JOB, NODE, ask, recover, scenario, text
from tracing import dump_after, usage_answers

from yunicheck.audit import files
from yunicheck.scenario.errors import BadInput

STEPS = (NODE, JOB, recover("k1", 3), ask("k2", 2))
LOG = (
    '2025-01-01T10:00:00.000Z\tINFO\tcore.scheduler\tscheduler/context.go:1\tloaded\t{"config": {"a": 1}}\n'
    '2025-01-01T10:00:00.000Z\tDEBUG\tcore.ugm\tugm/manager.go:1\tseen\t{"userName": "u", "queuePath": "root"}\n'
)
REWRITTEN = {
    "quoted in a reply": lambda text: textwrap.indent(text, "> "),
    "as one JSON string": lambda text: json.dumps({"message": text}),
    "with its quotes escaped for a page": html.escape,
    "as a browser's archive": lambda text: quopri.encodestring(
        text.replace('"', '"' + " " * 9).encode()
    ).decode(),
    "as a browser's tree": lambda text: text.translate(str.maketrans(":", "\t", '{}[]",')),
    "with sorted keys, quoted": lambda text: textwrap.indent(SAVED_AS["by jq -S"](text), "> "),
    "cut off in the middle of a line": lambda text: f"the dump: {text[:300]} and so on",
    "cut off at its start": lambda text: f"the dump: {text[:65]}",
}
SAVED_AS = {
    "gzipped": lambda text: gzip.compress(text.encode()),
    "on Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "on one line": lambda text: json.dumps(json.loads(text)),
    "by jq -S": lambda text: json.dumps(json.loads(text), sort_keys=True, indent=1),
    "with its keys reversed": lambda text: json.dumps(dict(reversed(json.loads(text).items()))),
    "by curl -i": lambda text: f"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\n\r\n{text}\n",
    "in JIRA": lambda text: f"Here it is:\n{{code:json}}{text}{{code}}\nThanks",
    "in the middle of a line": lambda text: f"the dump: {text} and that is all",
    "after a time": lambda text: f"2025-01-01T10:00:00Z {json.dumps(json.loads(text))}",
    "by curl with 2>&1": as_curl_writes,
    "by curl -v with 2>&1": lambda text: (
        f"< HTTP/1.1 200 OK\r\n< \r\n{{ [512 bytes data]\n{text[:99]}"
        f"* Connection #0 to host localhost left intact\n{text[99:]}"
    ),
    "by a browser": lambda text: (
        f'<html><head><meta charset="utf-8"></head><body><pre>{text}</pre><div></div></body></html>'
    ),
    "after a log whose fields start alike": lambda text: f"{LOG}{text}",
    "in Markdown": lambda text: f"```json\n{text}\n```\n",
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_dump_gives_the_same_however_it_was_saved(dump_of, audited, way):
    clean = json.dumps(dump_of(*STEPS), indent=2)
    ours, theirs = audited(clean).audit, audited(SAVED_AS[way](clean)).audit
    assert ours.waiting[0].keys == ("k2",)
    assert (theirs.waiting, theirs.state_text) == (ours.waiting, ours.state_text)


@pytest.mark.parametrize("layout", ["{}{}", "Before: {}\nAfter a minute: {}\nAny ideas?", "{} and then {}"])
def test_all_dumps_of_one_file_are_read(dump_of, audited, layout):
    both = layout.format(*(json.dumps(dump_of(*STEPS, *more)) for more in ((), ("advance, seconds: 60",))))
    assert [each.split("taken ")[1][:19] for each in audited(both).audit.files] == [
        "2000-01-01 00:00:00",
        "2000-01-01 00:01:00",
    ]


@pytest.mark.parametrize("way", REWRITTEN)
def test_a_dump_that_cannot_be_read_is_never_skipped(dump_of, audited, way):
    clean = json.dumps(dump_of(*STEPS), indent=2)
    for before in ("", f"{clean}\nAnd the second:\n"):
        with pytest.raises(BadInput, match=r"the state dump is cut off.*`curl -sS"):
            audited(before + REWRITTEN[way](clean))


def test_a_usage_answer_is_read_in_the_middle_of_a_line(core, audited):
    dump, run = dump_after(scenario(*STEPS), core)
    users, groups = (each.decode() for each in usage_answers(run))
    told = audited(f"{LOG}state: {dump} users: {users} end", groups).audit
    assert told.files[1].endswith("the usage of 1 user.")


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (LOG, "a log"),
        ('{"level":"info","ts":1735725600.1,"msg":"started"}', "a log"),
        ("I0101 10:00:00.000000 1 reflector.go:1] Caches populated", "a log"),
        ("LAST SEEN   TYPE     REASON       OBJECT\n2m   Normal   Scheduling   pod/p1", "events"),
        (
            "Name: p1\nEvents:\n  Type    Reason      Age   From\n  Normal  Scheduling  2m    yunikorn",
            "events",
        ),
        ("apiVersion: v1\nitems:\n- apiVersion: v1\n  kind: Event\n", "events"),
        ('{"InstanceUUID": "a", "EventRecords": [{"type": 2}]}', "events"),
        ("apiVersion: v1\nkind: Pod\nspec:\n  schedulerName: yunikorn\n", "a Kubernetes manifest"),
        ('{\n  "apiVersion": "v1",\n  "kind": "Pod"\n}', "a Kubernetes manifest"),
    ],
)
def test_a_log_events_or_a_manifest_is_refused_with_what_to_fetch(audited, content, kind):
    with pytest.raises(BadInput, match=f"It looks like {kind}.*/debug/fullstatedump.*/debug/stack"):
        audited(content)


def test_a_dump_is_refused_wherever_it_is_cut_off(dump_of, audited):
    whole = json.dumps(dump_of(*STEPS), indent=2)
    for length in range(60, len(whole), 97):
        for ending in ("", "\n{code}\n"):
            with pytest.raises(BadInput, match=r"the state dump is (cut off|not as YuniKorn writes it)"):
                audited(whole[:length] + ending)
    with pytest.raises(BadInput, match="the gzipped file is cut off"):
        audited(gzip.compress(whole.encode())[:-20])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "It is empty"),
        ("my pod is pending", "no YuniKorn stack trace. Fetch a state dump"),
        (text(NODE), "for `replay`"),
        ('<a href="/debug/fullstatedump">Moved Permanently</a>.', "ask for /debug/fullstatedump"),
        ("curl: (7) Failed to connect", "an error from curl"),
        ("<!doctype html><title>YuniKorn</title>", "a web page"),
        ('{"status_code": 500, "message": "no"}', "an error from the REST API"),
        ('[{"nodeID": "n1"}]', "other JSON"),
        ('{"timestamp": 1, "partitions": []}'.encode("utf-16"), "Save it as UTF-8"),
        (b"PK\x03\x04\x00", "Unpack it"),
        ("goroutine 1 [running]:\nmain.main()\n\t/src/main.go:3 +0x1", "none of them is in YuniKorn's code"),
        ('{"timestamp": 1e18, "partitions": []}', "Expected `int`, got `float` - at `..timestamp`"),
        ("[]", "checked against a state dump"),
    ],
)
def test_any_other_file_is_refused_with_the_cause(audited, content, cause):
    with pytest.raises(BadInput, match=cause):
        audited(content)


def test_a_dump_with_a_part_taken_out_or_of_an_old_release_is_refused(dump_of, audited):
    dump = dump_of(*STEPS, "add-app, app: other, queue: root.b")
    for part in ("nodes", "queues", "config", "applications"):
        with pytest.raises(BadInput, match=f"`{part}`"):
            audited({name: each for name, each in dump.items() if name != part})
    next(each for each in dump["applications"] if "requests" in each)["requests"][0]["pendingCount"] = 1
    with pytest.raises(BadInput, match=r"before v1\.6\.0"):
        audited(dump)


def test_a_file_past_the_limit_is_refused_packed_or_not(audited, monkeypatch):
    monkeypatch.setattr(files, "MOST_BYTES", 2**20)
    for content, when in ((b" " * (2**20 + 1), ""), (gzip.compress(b" " * 2**22), " once unpacked")):
        with pytest.raises(BadInput, match=f"larger than the limit of 1 MiB{when}$"):
            audited(content)


@pytest.mark.parametrize("release", ["v1.6.0", "v1.9.0"])
def test_the_cores_own_usage_answers_are_read_in_both_their_shapes(core_spec, saved, release):
    limits = "{name: a, limits: [{users: [user1], maxresources: {memory: 3}}, {groups: [user1], maxapplications: 2}]}"
    with core_spec(release).open() as core:
        run = dump_after(scenario(*STEPS, queues=limits), core)[1]
        state, paths = run.state, [*map(saved, usage_answers(run))]
    (_, users), (_, groups) = files.read_files(paths).usage
    assert (users.users, groups.groups) == (state.users, state.groups)
    assert users.users["user1"].queues["root.a"].max == {"memory": 3}
