"""The rest of the REST API: errors, the routes about the scheduler itself, and that reading has no effects."""

import gzip
from collections.abc import Iterator
from itertools import product
from typing import Any
from zlib import error as ZlibError

import msgspec

from ...scenario.config import read_tree
from ...scenario.outside import METRICS, Answer, WebRequest
from ..mismatch import SCHEDULER, Mismatch, Subject
from ..registry import inspected
from .inspection import Inspection
from .routes import (
    STREAM,
    Call,
    Fields,
    Holds,
    escaped,
    judged,
    refused,
    rest_check,
    wrong,
    wrong_fields,
    wrong_status,
)

_NOBODY = "no-such-name"
_OF_A_PARTITION = (
    "placementrules", "queues", "nodes", "node/n", "application/a", "applications/active", "queue/root",
    "queue/root/applications", "queue/root/applications/active", "queue/root/application/a",
)  # fmt: skip
_OF_A_QUEUE = ("", "/applications", "/applications/active", "/application/a")
# Invalid names: one has a dollar in its middle, and the other a broken escape.
_ODD = ("a%24b", "%25zz")
_CONFIG, _VALIDATE = "/ws/v1/config", "/ws/v1/validate-conf"
# More would cost too much.
_MOST_STREAMS = 16


@rest_check
def unknown_names_are_refused(look: Inspection) -> Iterator[Call]:
    """The REST API answers 404 for an unknown name, and 400 for an invalid name or state, with one JSON error."""
    if not look.thorough:
        return
    here = look.partition_path
    for rest in _OF_A_PARTITION:
        yield refused("unknown partition", f"/ws/v1/partition/{_NOBODY}/{rest}", 404)
    for rest in _OF_A_QUEUE:
        yield refused("unknown queue", f"{here}/queue/root.{_NOBODY}{rest}", 404)
        yield from (refused("invalid queue", f"{here}/queue/root.{odd}{rest}", 400) for odd in _ODD)
    for kind in ("node", "application", "queue/root/application", "usage/user", "usage/group"):
        yield refused(f"unknown {kind.rpartition('/')[2]}", f"{here}/{kind}/{_NOBODY}", 404)
    for kind, odd in product(("user", "group"), _ODD):
        # Older releases do not check the spelling.
        yield refused(f"invalid {kind}", f"{here}/usage/{kind}/{odd}", 400, 404)
    for rest, queue in product(("odd", "active?status=completed", "active?status=odd"), ("", "queue/root/")):
        yield refused("invalid state", f"{here}/{queue}applications/{rest}", 400)
    yield refused("invalid state", f"{here}/queue/root/applications/completed", 400)
    for _, spelt in escaped([*look.after.apps][:1]):
        yield refused("application of another queue", f"{here}/queue/root/application/{spelt}", 404)
    if look.tracking[-1]:
        for query in ("batch?count=0", "batch?count=x", "batch?start=-1", "stream?count=x"):
            yield refused("invalid query", f"/ws/v1/events/{query}", 400)


@inspected("rest", routes=(METRICS,))
def history_follows_the_metrics(look: Inspection) -> Iterator[Mismatch]:
    """The REST histories of applications and containers end with the counts that the metrics have now."""
    value = look.scheduler_metric

    def ending_in(field: str, count: int) -> Holds:
        def test(records: list[dict[str, object]]) -> bool:
            times = [int(str(each["timestamp"])) for each in records]
            return records[-1][field] == str(count) and times == sorted(times)

        return Holds(test, f"records in order of time, the last with {count}")

    attempts = "container_allocation_attempt_total"
    apps = ending_in("totalApplications", value("application_total", "running"))
    containers = ending_in("totalContainers", value(attempts, "allocated") - value(attempts, "released"))
    if (answer := look.outside.answers[METRICS]).status != 200:
        yield wrong_status("metrics", METRICS, answer, 200)
    else:
        shapes = {"/ws/v1/history/apps": apps, "/ws/v1/history/containers": containers}
        yield from judged(look, [Call("history", path, shape) for path, shape in shapes.items()])


@inspected("rest", routes=(_CONFIG, _VALIDATE))
def rest_gives_the_configuration(look: Inspection) -> Iterator[Mismatch]:
    """The REST API gives the current configuration as YAML or, if asked, as JSON. Its validator accepts that
    configuration, and rejects a broken one.
    """
    if not look.thorough:
        return
    requests = [
        WebRequest(_CONFIG),
        WebRequest(_CONFIG, {"Accept": "application/json"}),
        WebRequest(_VALIDATE, body=msgspec.json.encode(look.rm.config).decode()),
        WebRequest(_VALIDATE, body='{"partitions": [{"name": "default", "no-such-field": 1}]}'),
    ]
    answers = look.outside.call(requests)
    for request, answer in zip(requests, answers, strict=True):
        if answer.status != 200:
            yield wrong_status("configuration", request.path, answer, 200)
            return
    if "yaml" not in answers[0].content_type or b"partitions:" not in answers[0].body:
        yield wrong("configuration", _CONFIG, "not YAML", "does not give the partitions as YAML")
    queues = sorted(look.rm.tree.queues)
    shapes = (
        Holds(lambda told: sorted(read_tree(_in_lower_case(told)).queues) == queues, f"the queues {queues}"),
        Fields(allowed=True, reason=""),
        Fields(allowed=False, reason=Holds(bool, "a reason")),
    )
    for request, answer, shape in zip(requests[1:], answers[1:], shapes, strict=True):
        yield from wrong_fields(request.path.rpartition("/")[2], request.path, answer.json(), shape)


def _in_lower_case(told: object) -> dict[str, object]:
    """Only the names of partitions and queues, under the keys of the file."""
    assert isinstance(told, dict)
    lists = {key.lower(): [*map(_in_lower_case, told.get(key) or ())] for key in ("Partitions", "Queues")}
    return lists | {"name": told.get("Name")}


@inspected("rest")
def debugging_routes_answer(look: Inspection) -> Iterator[Mismatch]:
    """The stacks and the state dump are served, or redirected to. The dump has every application and node."""
    for path, stacks in _debugging(look, "stack"):
        is_whole = stacks.body.startswith(b"goroutine ") and stacks.body.endswith(b"\n")
        if stacks.status != 200 or not is_whole:
            clause = f"answers with status {stacks.status}, and not with whole stacks"
            yield wrong("stacks", path, "wrong", clause)

    def has_apps(told: list[Any] | None) -> bool:
        return look.after.apps.keys() <= {each["applicationID"] for each in told or ()}

    def has_nodes(told: list[Any]) -> bool:
        listed = {node["nodeID"] for each in told for node in each.get("nodesInfo", ())}
        return look.after.nodes.keys() == listed

    whole = Fields(applications=Holds(has_apps, "every application"), nodes=Holds(has_nodes, "every node"))
    for name in ("partitions", "queues", "clusterInfo", "config", "placementRules"):
        whole[name] = Holds(bool, "its part")
    for path, dump in _debugging(look, "fullstatedump"):
        if not dump.panic:
            yield from wrong_fields("state dump", path, dump.json(), whole)


def _debugging(look: Inspection, name: str) -> Iterator[tuple[str, Answer]]:
    """Under the new path and the old, where this core has them. Redirects are followed."""
    paths = [*filter(look.rm.defaults.serves, (f"/debug/{name}", f"/ws/v1/{name}"))] if look.thorough else []
    first = zip(paths, look.outside.get(paths), strict=True)
    paths = [*dict.fromkeys(answer.location if answer.status == 301 else path for path, answer in first)]
    return zip(paths, look.outside.get(paths), strict=True)


@inspected("rest")
def compression_changes_nothing(look: Inspection) -> Iterator[Mismatch]:
    """A REST answer is compressed only for a client that accepts gzip, and its content stays the same."""
    here = look.partition_path
    paths = [f"{here}/queues", f"{here}/node/{_NOBODY}"] if look.thorough else []
    for path, plain in zip(paths, look.outside.get(paths), strict=True):
        offers = {"gzip": True, "br, gzip;q=0.5": True, "gzip;q=0": False, "br": False}
        answers = look.outside.call([WebRequest(path, {"Accept-Encoding": offer}) for offer in offers])
        for (offer, takes), answer in zip(offers.items(), answers, strict=True):
            client = f"a client that accepts {offer!r}"
            if plain.encoding or (answer.encoding and not takes):
                yield wrong("compression", path, "unasked", f"is compressed for {client}")
            elif (answer.status, len(_unpacked(answer))) != (plain.status, len(plain.body)):
                yield wrong("compression", path, "wrong", f"gives another answer to {client}")


def _unpacked(answer: Answer) -> bytes:
    try:
        return gzip.decompress(answer.body) if answer.encoding else answer.body
    except (OSError, EOFError, ZlibError):
        return b""


@inspected("rest", routes=(STREAM,))
def streams_are_limited(look: Inspection) -> Iterator[Mismatch]:
    """A host may open the configured number of event streams, and then gets a 503. Closed streams do not count."""
    if not (look.thorough and look.tracking[-1]):
        return
    most = min(
        look.setting("event.maxStreamsPerHost", look.rm.defaults.event_streams_per_host)[-1],
        look.setting("event.maxStreams", look.rm.defaults.event_streams)[-1],
    )
    for count in (min(most + 1, _MOST_STREAMS), 1):
        for at, answer in enumerate(look.outside.call([WebRequest(STREAM)] * count)):
            if answer.status != (status := 200 if at < most else 503):
                yield wrong_status("event stream", STREAM, answer, status)
                return


@inspected("rest")
def reading_changes_nothing(look: Inspection) -> Iterator[Mismatch]:
    """Reading the REST API changes no state, and sends the RM nothing."""
    again = look.outside.books()
    for table in again.snapshot.__struct_fields__:
        if getattr(again.snapshot, table) != getattr(look.after, table):
            yield Mismatch(
                SCHEDULER, f"{table}", "changed by reading", f"Reading the REST API changed the {table}."
            )
    if again.messages or again.crash:
        what = again.crash.kind if again.crash else f"the message {again.messages[0].kind}"
        yield Mismatch(SCHEDULER, "reading", "has an effect", f"Reading the REST API led to {what}.")


@inspected("rest", warning=True)
def no_handler_panics(look: Inspection) -> Iterator[Mismatch]:
    """No REST handler panics. The web server would survive it, but its client would get no answer."""
    for path, answer in look.outside.answers.items():
        if crash := answer.panic:
            where = tuple(frame.function for stack in crash.stacks[:1] for frame in stack[:1])
            text = f"GET {path} panics: {crash.text}"
            yield Mismatch(
                Subject("route", path), "handler", "panics", text, where=where, stacks=crash.stacks
            )
