"""Does the gate tell a change's own fault from a catalogued bug with the same symptom, catch an inverted
rule of order, and pass a harmless change?

Each edit is ours, and is made in a temporary copy of the released module. Further arguments go to `check`.
"""

import argparse
import re
import tempfile
from pathlib import Path

from harness import RELEASE, edited, yunicheck

from yunicheck.catalogue.entries import look_up
from yunicheck.run.pause_points import has_pause
from yunicheck.run.playing import play
from yunicheck.scenario.reader import load_scenario
from yunicheck.targets.spec import choose_target

APP, QUEUE, PARTITION = "objects/application.go", "objects/queue.go", "partition.go"
NODE_ADDED = "sn := objects.NewNode(nodeInfo)\n"
ALLOCATE = ") allocate(result *objects.AllocationResult) *objects.AllocationResult {\n"

# By the catalogued bug that each stands next to: the file, the old text and the new.
FAULTS = {
    "tracker-keeps-ended-app": [(APP, "{\n\t\t\tremoveApp = true\n", "{\n")],
    "3380-release-all-leaks-usage": [(APP, "!= nil && resources.IsZero(sa.pending)", "== nil")],
    "3319-expired-reservation-stays-counted": [(PARTITION, "\tpc.decReservationCount(num)\n", "")],
    "parent-queue-keeps-starting-app": [
        (QUEUE, "delete(sq.allocatingAcceptedApps, appID)\n\tsq.runningApps++", "sq.runningApps++")
    ],
    "gang-timeout-counts-real-asks": [(APP, "\t\t\t\t\tphData.TimedOut++", "phData.TimedOut += 2")],
    "preemption-breaks-guarantee": [
        (QUEUE, "remaining != nil && resources.StrictlyGreaterThanOrEquals(", "false && resources.Equals("),
        ("objects/preemption.go", "if val < 0 {", "if val <= 0 {"),
    ],
}
# Each inverts one documented rule of order.
SORTERS, NODES = "objects/sorters.go", "objects/nodesorting.go"
VICTIMS, PREEMPTION = "objects/preemption_utilities.go", "objects/preemption.go"
INVERSIONS = {
    "application priority": [
        (SORTERS, "leftPriority := l.", "leftPriority := -l."),
        (SORTERS, "rightPriority := r.", "rightPriority := -r."),
    ],
    "FIFO": [(SORTERS, "l.GetSubmissionTime().Before(", "l.GetSubmissionTime().After(")],
    "FIFO without priorities": [
        (SORTERS, "lSubTime.Before(", "lSubTime.After("),
        (SORTERS, "rSubTime.Before(", "rSubTime.After("),
    ],
    "fair applications": [(SORTERS, "globalResource) < 0", "globalResource) > 0")],
    "queue priority": [
        (SORTERS, "lPriority := l.", "lPriority := -l."),
        (SORTERS, "rPriority := r.", "rPriority := -r."),
    ],
    "fair share": [(SORTERS, "\t\t}\n\t\treturn comp < 0", "}\nreturn comp > 0")],
    "priority offset": [(QUEUE, "result := int64(offset) +", "result := -int64(offset) +")],
    "priority fence": [(QUEUE, "Policy:\n\t\treturn offset", "Policy:\nreturn offset - priority")],
    "fair nodes": [(NODES, "return absResourceUsage(", "return -absResourceUsage(")],
    "bin packing": [(NODES, "float64(1) - absRes", "absRes")],
    "resource weights": [(NODES, "\t\tusage += v * weight", "weight = 1 / weight\nusage += v * weight")],
    "opting out": [(PREEMPTION, "Ask.IsAllowPreemptSelf() && !", "Ask.IsAllowPreemptSelf() == false && ")],
    "priority of victims": [
        (VICTIMS, "lPriority := l.", "lPriority := -l."),
        (VICTIMS, "rPriority := r.", "rPriority := -r."),
    ],
}
# One rename and one lock are on the path of YUNIKORN-3481.
HARMLESS = [
    (APP, "timeoutPlaceholderProcessing", "onPlaceholderTimeout"),
    ("context.go", NODE_ADDED, NODE_ADDED + "sn.Lock()\nsn.Unlock()\n"),
    (PARTITION, ALLOCATE, ALLOCATE + "pc.RLock()\npc.RUnlock()\n"),
    (PARTITION, "pc.allocate(", "pc.commit("),
    (PARTITION, ") allocate(", ") commit("),
    ("objects/node_collection.go", "nr.node.NodeID < other", "nr.node.NodeID > other"),
]
CYCLE = ") tryAllocate() *objects.AllocationResult {\n"
QUADRATIC = [
    (PARTITION, CYCLE, CYCLE + "for range pc.applications { for range pc.applications { _ = pc.Name } }\n")
]
CONFIRMED = "confirmed = append(confirmed, release)\n"


def dropped(file: str, lock: str, before: str) -> list[tuple[str, str, str]]:
    return [(file, before, f"{lock}.Unlock()\ndefer {lock}.Lock()\n{before}")]


SHIM_LOCKS = {
    "AssumePod": dropped("context.go", "ctx.lock", "assumedPod.Spec.NodeName = node\n"),
    "ForgetPod": dropped("context.go", "ctx.lock", "ctx.schedulerCache.ForgetPod(pod)\n"),
    "updateAllocation": dropped(
        "task.go", "task.lock", 'log.Log(log.ShimCacheTask).Debug("send update request"'
    ),
}
LOOK_UP = "taskID := string(pod.UID)\n"
SHIM_HARMLESS = [
    ("context.go", "notifyTaskComplete", "completeTask"),
    (
        "context.go",
        LOOK_UP,
        LOOK_UP + "ctx.schedulerCache.LockForReads()\nctx.schedulerCache.UnlockForReads()\n",
    ),
]
TREES = {
    "shim-locks": SHIM_LOCKS,
    "shim-harmless": {"harmless": SHIM_HARMLESS},
    "small": {"one line": [(PARTITION, CONFIRMED, CONFIRMED + "_ = node.NodeID\n")]},
    "faults": FAULTS,
    "inversions": INVERSIONS,
    "harmless": {"harmless": HARMLESS},
    "slow": {"quadratic": QUADRATIC},
}


def replays(tree: Path, file: Path, signature: str) -> str:
    scenario = load_scenario(file)
    with choose_target(None, shim=str(tree)).open() as target:
        runs = (play(target, scenario, persist=True) for _ in range(100))
        shown = sum(any(str(each.signature) == signature for each in run.violations) for run in runs)
    return f"{'with' if has_pause(scenario) else 'without'} a pause, and {shown} of 100 replays show it"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trees", choices=TREES)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--named", default="", help="only the trees whose names match this pattern")
    options, flags = parser.parse_known_args()
    for name, edits in TREES[options.trees].items():
        if not re.search(options.named, name):
            continue
        listed = look_up(name)[0].signatures if name in FAULTS else set()
        with tempfile.TemporaryDirectory() as scratch:
            project = "shim" if options.trees.startswith("shim") else "core"
            tree, out = edited(Path(scratch) / project, edits, project), Path(scratch) / "out"
            for seed in range(1, options.seeds + 1):
                result = yunicheck(
                    "check", f"--{project}", tree, "--base", RELEASE, "--seed", seed, *flags, out=out
                )
                effort = f"{result['steps']:,} steps, {result['wall_s']:.0f} s"
                print(
                    f"{name}, seed {seed}: exit {result['status']}, {effort}",
                    *result["fixed"],
                    *result["partly_fixed"],
                    *result["slowdowns"],
                    flush=True,
                )
                for each in [each for each in result["findings"] if each["status"] == "new"]:
                    same = " (the bug's own signature)" * (each["signature"] in listed)
                    print(f"  new in {each['steps']} steps: {each['signature']}{same}", flush=True)
                    if project == "shim":
                        print(f"    {replays(tree, out / each['scenario'], each['signature'])}", flush=True)


if __name__ == "__main__":
    main()
