"""Plays what was done to the driver's API server on a real one, and compares verdicts, events and objects."""

import json
import time
from itertools import count, takewhile

from yunicheck.run.playing import play
from yunicheck.search.batch import Batch
from yunicheck.search.fuzzer import Fuzzer
from yunicheck.search.recorder import Recorder
from yunicheck.strategies.swarm import Scope
from yunicheck.targets.shim.target import ShimTarget
from yunicheck.targets.shim.wire import decode_shim_reply

GROUPS = {
    "priorityclasses": "/apis/scheduling.k8s.io/v1",
    "runtimeclasses": "/apis/node.k8s.io/v1",
    "storageclasses": "/apis/storage.k8s.io/v1",
}
# The fake runs on virtual time, and keeps none of the server's own books.
TIMES = {
    "creationTimestamp",
    "deletionTimestamp",
    "lastTransitionTime",
    "lastProbeTime",
    "lastPhaseTransitionTime",
}
BOOKS = {"resourceVersion", "managedFields", "generation", "observedGeneration"}
NAMESPACE_FIELDS = {"namespace", "kubernetes.io/metadata.name"}
_NUMBERS = count(1)


class Journalling(ShimTarget):
    """Keeps the journal of one sequence, through its restarts."""

    def reset(self, setup):
        self._kept = {"calls": [], "events": []}
        return super().reset(setup)

    def _restart(self):
        self._kept = self.journal()
        return super()._restart()

    def journal(self):
        latest = (
            json.loads(decode_shim_reply(self._ask(b'{"op":"journal"}\n')).saved) if self._process else {}
        )
        return {part: kept + (latest.get(part) or []) for part, kept in self._kept.items()}


def journal_of(spec, scenario):
    with Journalling(spec.driver) as target:
        play(target, scenario, persist=True)
        return target.journal()


def generated_journals(spec, sequences):
    journals = []

    class Keeping(Recorder):
        def steps_left(self):
            return 1000 * (len(journals) < sequences)

        def finish(self, run):
            journals.append(target.journal())
            return []

    with Journalling(spec.driver) as target:
        batch = Batch(engine="fuzz", target=spec, scope=Scope(target.abilities), seed=1, steps=0)
        Fuzzer(batch, target, Keeping(batch, target, None)).search()
    return journals


def _path(resource, namespace="", name="", subresource=""):
    parts = (
        GROUPS.get(resource, "/api/v1"),
        namespace and f"namespaces/{namespace}",
        resource,
        name,
        subresource,
    )
    return "/".join(filter(None, parts))


def _plain(value):
    """Without what is empty, and with only the fact that a pod is being deleted."""
    if isinstance(value, list):
        return [_plain(each) for each in value]
    if not isinstance(value, dict):
        return value
    kept = {key: _plain(each) for key, each in value.items() if key not in TIMES | BOOKS}
    kept |= {"deleting": True} if value.get("deletionTimestamp") else {}
    return {key: each for key, each in kept.items() if each not in (None, {}, [], "")}


def _take_times(pod, real):
    """A client writes back the times that it read. Virtual ones would turn a write of nothing new into a change."""
    read = real["status"].get("conditions", ()) if real["kind"] == "Pod" else ()
    times = {(each["type"], each["status"]): each["lastTransitionTime"] for each in read}
    for each in pod["status"].get("conditions", ()):
        each["lastTransitionTime"] = times.get((each["type"], each["status"]), each["lastTransitionTime"])


def _first_difference(fake, real, path=""):
    if isinstance(fake, dict) and isinstance(real, dict):
        inner = (_first_difference(fake.get(key), real.get(key), f"{path}.{key}") for key in fake | real)
        return next(filter(None, inner), None)
    if isinstance(fake, list) and isinstance(real, list) and len(fake) == len(real):
        return _first_difference(dict(enumerate(fake)), dict(enumerate(real)), path)
    return None if fake == real else f"{path} is {fake} in the fake, and really {real}"


class Comparison:
    """A namespace cannot be deleted without its controller, so each sequence gets its own. The server picks UIDs."""

    def __init__(self, server, journal):
        self._server, self._journal, self._suffix, self._uids = server, journal, f"-{next(_NUMBERS)}", {}
        added = (event for event in journal["events"] if event["type"] == "ADDED")
        self._fake_uids = (event["object"]["metadata"]["uid"] for event in added)

    def differences(self):
        since = self._version()
        found = list(filter(None, map(self._play, self._journal["calls"])))
        resources = dict.fromkeys(call["resource"] for call in self._journal["calls"])
        left = {
            resource: self._own(self._server.call("GET", _path(resource))[1]["items"])
            for resource in resources
        }
        until = self._version()
        for resource, objects in left.items():
            self._clear(resource, objects)
            found += self._compare_events(resource, since, until, has_more=bool(objects))
            found += self._compare_objects(resource, objects)
        return found

    def _version(self):
        return int(self._server.call("GET", "/api/v1/nodes?limit=1")[1]["metadata"]["resourceVersion"])

    def _own(self, objects):
        return [each for each in objects if each["metadata"]["uid"] in self._uids.values()]

    def _as_real(self, value, resource=""):
        if isinstance(value, list):
            return [self._as_real(each) for each in value]
        if not isinstance(value, dict):
            return value
        real = {key: self._as_real(each) for key, each in value.items()}
        real |= {key: real[key] + self._suffix for key in NAMESPACE_FIELDS if real.get(key)}
        real |= {"uid": self._uids.get(real["uid"], real["uid"])} if "uid" in real else {}
        if resource == "namespaces":
            real["metadata"]["name"] += self._suffix
        return real

    def _play(self, call):
        method, resource, subresource = call["method"], call["resource"], call["subresource"]
        creates, namespace = (
            method == "POST" and not subresource,
            call["namespace"] and call["namespace"] + self._suffix,
        )
        name = "" if creates else call["name"] + self._suffix * (resource == "namespaces")
        body = self._as_real(call["body"], resource)
        for stamp in TIMES | BOOKS | ({"uid"} if creates else set()):
            (body or {}).get("metadata", {}).pop(stamp, None)
        if (method, resource) == ("PUT", "pods"):
            _take_times(body, self._server.call("GET", _path(resource, namespace, name))[1])
        status, answer = self._server.call(method, _path(resource, namespace, name, subresource), body)
        if creates and not call["refusal"]:
            self._uids[next(self._fake_uids)] = answer["metadata"].get("uid")
        if resource == "priorityclasses":
            self._await_class(call["name"])
        if (status if status >= 400 else 0) != call["refusal"]:
            verdicts = f"{call['refusal'] or 'accepted'} in the fake, and really {status} {answer.get('message', '')}"
            return f"{method} {resource} {call['name']} {subresource}: {verdicts}"
        return None

    def _await_class(self, name):
        """The plugin that looks classes up has a cache of its own."""
        status, real = self._server.call("GET", _path("priorityclasses", name=name))
        wanted = (real["value"], real["preemptionPolicy"]) if status == 200 else (None, None)
        spec = {"priorityClassName": name, "containers": [{"name": "main", "image": "pause:1"}]}
        for _ in range(1000):
            probe = {"metadata": {"name": "probe"}, "spec": spec}
            seen = self._server.call("POST", _path("pods", "default") + "?dryRun=All", probe)[1].get(
                "spec", {}
            )
            if (seen.get("priority"), seen.get("preemptionPolicy")) == wanted:
                return
            time.sleep(0.02)
        raise TimeoutError(name)

    def _clear(self, resource, objects):
        for each in objects:
            name, namespace = each["metadata"]["name"], each["metadata"].get("namespace", "")
            self._server.call("DELETE", _path(resource, namespace, name), {"gracePeriodSeconds": 0})
            if resource == "priorityclasses":
                self._await_class(name)

    def _compare_events(self, resource, since, until, has_more):
        """A watch does not tell when it has caught up, but the clearing's events come after all others."""
        fake = [event for event in self._journal["events"] if event["resource"] == resource]
        watch, real, there = self._server.watch(_path(resource), since), [], set()
        early = takewhile(lambda event: int(event["object"]["metadata"]["resourceVersion"]) <= until, watch)
        while self._uids and (has_more or there or len(real) < len(fake)) and (event := next(early, None)):
            uid = event["object"]["metadata"]["uid"]
            if uid in self._uids.values():
                real.append(event)
                there = there - {uid} if event["type"] == "DELETED" else there | {uid}
        watch.close()
        for number, (ours, theirs) in enumerate(zip(fake, real, strict=False), 1):
            if difference := _first_difference(ours["type"], theirs["type"], "its type") or self._differs(
                ours["object"], theirs["object"], resource
            ):
                return [
                    f"event {number} of {resource}, about {ours['object']['metadata']['name']}: {difference}"
                ]
        return (
            [] if len(fake) == len(real) else [f"{resource} has {len(fake)} events, and really {len(real)}"]
        )

    def _compare_objects(self, resource, objects):
        last = {
            self._uids.get(event["object"]["metadata"]["uid"]): event
            for event in self._journal["events"]
            if event["resource"] == resource
        }
        fake = {uid: event["object"] for uid, event in last.items() if event["type"] != "DELETED"}
        real = {each["metadata"]["uid"]: each for each in objects}
        if fake.keys() != real.keys():
            return [f"other {resource} are left in the fake than really are"]
        return list(filter(None, (self._differs(fake[uid], real[uid], resource) for uid in fake)))

    def _differs(self, fake, real, resource):
        untyped = {key: each for key, each in real.items() if key not in ("kind", "apiVersion")}
        return _first_difference(_plain(self._as_real(fake, resource)), _plain(untyped))
