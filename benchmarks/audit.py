"""What `audit` makes of real dumps, and what a large one costs.

python benchmarks/audit.py healthy|bugs [core v1.9.0 | shim v1.9.0]...
python benchmarks/audit.py size
"""

import copy
import json
import subprocess
import sys
import tempfile
import uuid
from collections import Counter
from itertools import islice, product
from pathlib import Path
from random import Random

from yunicheck.audit.dumps.pending import Pending
from yunicheck.catalogue.entries import built_in
from yunicheck.catalogue.releases import releases_with
from yunicheck.scenario import operations as ops
from yunicheck.scenario.scenario import Scenario
from yunicheck.targets.spec import choose_target

sys.path.append(str(Path(__file__).parents[1] / "tests" / "support"))
import dumps
from tracing import SEQUELS, dump_after, shown, usage_of

DUMPS_EACH = 60
CYCLES, A_MOMENT = ops.Schedule(cycles=40), ops.Advance(1)


def with_usage(taken):
    return taken and dumps.books_of(taken[0], usage_of(taken[1]))


def healthy(spec, core):
    counts = Counter()

    def note(what, faults):
        counts[what] += 1
        counts[f"{what}, wrong"] += bool(faults)
        if faults:
            print(f"  {what}: {faults}"[:600])

    with spec.open() as target, core.open() as rebuilder:
        for scenario, text, run in islice(dumps.healthy(target, 1), DUMPS_EACH):
            books, tracked = dumps.books_of(text), with_usage((text, run))
            note("dumps", dumps.errors(books))
            note("with usage", dumps.errors(tracked))
            counts.update(f"warned of {each.signature}" for each in dumps.observed(tracked))
            for each in dumps.torn(scenario, text, target):
                note("torn", dumps.errors(dumps.books_of(each)))
            pair = [
                with_usage(dumps.sound_dump(scenario, target, [CYCLES, A_MOMENT, CYCLES] * times))
                for times in (1, 2)
            ]
            if all(pair):
                note("pairs", dumps.errors(*pair))
            if was := dumps.ledger(books):
                now = dumps.ledger(dumps.dumped_again(books, rebuilder))
                note("rebuilt", [(was[part], now[part]) for part in was if was[part] != now[part]])
    print(spec.label, dict(counts))


def bugs(specs):
    """Each bug's own scenario, up to a step that shows it, on the latest of the targets that has it."""
    outcomes = {}
    for spec in specs:
        with spec.open() as target:
            for entry in built_in():
                has_it = spec.label.split()[1] in releases_with(entry.scenario.affects)
                if (
                    has_it
                    and entry.is_shims == (spec.kind == "shim")
                    and (seen := shown(entry.scenario, target))
                ):
                    outcomes[entry.name] = _outcome(entry, seen[0], target), seen[1][0].signature.property
    for outcome in sorted({each for each, _ in outcomes.values()}):
        names = [f"{name} ({broken})" for name, (each, broken) in outcomes.items() if each == outcome]
        print(f"{len(names)} {outcome}: {', '.join(names)}\n")


def _outcome(entry, scenarios, target):
    alone, tracked = [], []
    for scenario, more in product(scenarios, SEQUELS):
        if taken := dump_after(scenario, target, more):
            alone.append(dumps.books_of(taken[0]))
            tracked.append(with_usage(taken))
    for where, books in (("the dump alone", alone), ("the dump with usage", tracked)):
        found = [each for one in books for each in dumps.observed(one)]
        if named := {each.severity for each in found if any(lead.bug == entry.name for lead in each.leads)}:
            return f"are noticed and named from {where}, as {min(named)}s"
    if alone and all(Pending(each).unasked() for each in alone[-len(SEQUELS) :]):
        return "are no finding, but leave a pod that is told to have no ask"
    return "leave nothing that is noticed" if alone else "leave no dump, as the scheduler is dead or locked"


def large(nodes: int, template: dict) -> dict:
    """A real dump's records, copied: ten pods and one waiting pod for each node, in applications of twenty."""
    source, dump = Random(1), copy.deepcopy(template)
    (app,), (node,), cache = (
        dump["applications"],
        dump["nodes"][0]["nodesInfo"],
        dump["rmDiagnostics"]["cache"],
    )
    placed, waiting, pod = app["allocations"][0], app["requests"][0], cache["pods"]["default/p1"]
    # What a kubelet adds, which a faked cluster has not.
    conditions = [
        {"type": f"Condition{n}", "status": "True", "lastTransitionTime": pod["creationTimestamp"]}
        for n in range(5)
    ]
    containers = [
        {"name": "main", "image": "registry/image:1.0", "imageID": "f" * 100, "containerID": "e" * 80}
    ]
    status = {
        "conditions": conditions,
        "containerStatuses": containers,
        "hostIP": "10.0.0.1",
        "podIP": "10.1.0.1",
    }
    capacity = {"memory": 64 * 2**30, "vcore": 12_000, "pods": 110}
    apps = [
        app | {"applicationID": f"spark-{n}", "allocations": [], "requests": []} for n in range(nodes // 2)
    ]
    hosts = [node | {"nodeID": f"node-{n}", "capacity": capacity, "allocations": []} for n in range(nodes)]
    cache["nodes"] = {
        each["nodeID"]: cache["nodes"]["n1"] | {"allocatable": {"memory": "64Gi", "cpu": "12", "pods": "110"}}
        for each in hosts
    }
    cache["pods"], cache["schedulingState"] = {}, {}
    for number in range(11 * nodes):
        host, owner, key = (
            hosts[number // 10]["nodeID"] if number < 10 * nodes else "",
            source.choice(apps),
            str(uuid.UUID(int=source.getrandbits(128))),
        )
        size = {
            "memory": source.randint(1, 6000) * 2**20,
            "vcore": source.randint(1100, 1200) if host else source.randint(1001, 4000),
            "pods": 1,
        }
        record = (placed | {"nodeId": host} if host else waiting) | {
            "allocationKey": key,
            "resource": size,
            "applicationId": owner["applicationID"],
        }
        owner["allocations" if host else "requests"].append(record)
        if host:
            hosts[number // 10]["allocations"].append(record)
        cache["pods"][f"default/pod-{number}"] = pod | {
            "uid": key,
            "nodeName": host,
            "status": status | {"phase": "Running" if host else "Pending"},
        }
        cache["schedulingState"][f"default/pod-{number}"] = {"uid": key, "assignedNode": host}

    def total(records):
        return {kind: sum(each["resource"][kind] for each in records) for kind in capacity}

    for each in apps:
        each |= {"usedResource": total(each["allocations"]), "pendingResource": total(each["requests"])}
        each["maxRequestPriority"] = 0 if each["requests"] else -(2**31)
    for each in hosts:
        each["allocated"] = total(each["allocations"])
        each["available"] = {kind: capacity[kind] - each["allocated"][kind] for kind in capacity}
    used, pending = (
        total([record for each in apps for record in each[part]]) for part in ("allocations", "requests")
    )
    whole = {kind: amount * nodes for kind, amount in capacity.items()}
    root = dump["queues"][0]
    for queue in (root, next(each for each in root["children"] if each["queuename"] == "root.a")):
        queue |= {"allocatedResource": used, "pendingResource": pending, "runningApps": len(apps)}
    root["maxResource"] = whole
    dump["partitions"][0] |= {
        "capacity": {"capacity": whole, "usedCapacity": used},
        "totalContainers": 10 * nodes,
        "applications": {"Running": len(apps)},
    }
    dump["applications"], dump["nodes"][0]["nodesInfo"] = apps, hosts
    return dump


def size():
    pods = [
        ops.AddPod(key, {"memory": memory}, app="job", queue="root.a")
        for key, memory in (("p1", 1), ("p2", 9))
    ]
    steps = (ops.AddNode("n1", {"memory": 4, "pods": 9}), *pods, ops.Schedule(cycles=5))
    with choose_target(None, shim="v1.9.0").open() as target:
        template = json.loads(dump_after(Scenario(steps), target)[0])
    with tempfile.TemporaryDirectory() as scratch:
        for nodes in (50, 500, 5000):
            file = Path(scratch, "dump.json")
            with file.open("w") as out:
                json.dump(large(nodes, template), out, indent=2)
            # Through a small process, since a child starts with its parent's peak of memory.
            timed = (
                "import os, subprocess, sys; print(*os.wait4(subprocess.Popen(sys.argv[1:]).pid, 0)[2][:3])"
            )
            command = [
                sys.executable,
                "-c",
                timed,
                sys.executable,
                "-m",
                "yunicheck",
                "audit",
                file,
                "--out",
                scratch,
            ]
            *told, figures = subprocess.run(
                command, capture_output=True, text=True, check=True
            ).stdout.splitlines()
            user_s, system_s, peak_kb = map(float, figures.split())
            print(
                f"{nodes:,} nodes, {file.stat().st_size / 1e6:.0f} MB: {user_s + system_s:.1f} CPU s, "
                f"{peak_kb / 1e3:.0f} MB. {told[-2]}"
            )


if __name__ == "__main__":
    job, *words = sys.argv[1:]
    named = list(zip(words[::2], words[1::2], strict=True)) or [
        *(("core", each) for each in ("v1.6.0", "v1.8.0", "v1.9.0")),
        *(("shim", each) for each in ("v1.8.0", "v1.9.0")),
    ]
    specs = (
        choose_target(release) if kind == "core" else choose_target(None, shim=release)
        for kind, release in named
    )
    if job == "size":
        size()
    elif job == "bugs":
        bugs(specs)
    else:
        for each in specs:
            healthy(each, choose_target(each.label.split()[1]))
