"""Does the gate tell a change's own fault from a catalogued bug with the same symptom, and pass a harmless one?

Each edit is ours, and is made in a temporary copy of the released module. Further arguments go to `check`.
"""

import argparse
import shutil
import subprocess
import tempfile
from pathlib import Path

from harness import yunicheck

from yunicheck.catalogue.entries import look_up
from yunicheck.targets.spec import choose_target

RELEASE = "v1.9.0"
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
# One rename and one lock are on the path of YUNIKORN-3481.
HARMLESS = [
    (APP, "timeoutPlaceholderProcessing", "onPlaceholderTimeout"),
    ("context.go", NODE_ADDED, NODE_ADDED + "sn.Lock()\nsn.Unlock()\n"),
    (PARTITION, ALLOCATE, ALLOCATE + "pc.RLock()\npc.RUnlock()\n"),
    (PARTITION, "pc.allocate(", "pc.commit("),
    (PARTITION, ") allocate(", ") commit("),
    ("objects/node_collection.go", "nr.node.NodeID < other", "nr.node.NodeID > other"),
]


def edited(tree: Path, edits: list[tuple[str, str, str]]) -> Path:
    driver = choose_target(RELEASE).driver
    assert driver
    shutil.copytree(driver.source.folder, tree, copy_function=shutil.copyfile)
    subprocess.run(["chmod", "-R", "u+w", tree], check=True)
    for name, old, new in edits:
        file = tree / "pkg" / "scheduler" / name
        assert old in file.read_text(), old
        file.write_text(file.read_text().replace(old, new))
    return tree


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trees", choices=["faults", "harmless"])
    parser.add_argument("--seeds", type=int, default=5)
    options, flags = parser.parse_known_args()
    for name, edits in FAULTS.items() if options.trees == "faults" else [("harmless", HARMLESS)]:
        listed = look_up(name)[0].signatures if name in FAULTS else set()
        with tempfile.TemporaryDirectory() as scratch:
            tree = edited(Path(scratch) / "core", edits)
            for seed in range(1, options.seeds + 1):
                result = yunicheck("check", "--core", tree, "--base", RELEASE, "--seed", seed, *flags)
                effort = f"{result['steps']:,} steps, {result['wall_s']:.0f} s"
                print(f"{name}, seed {seed}: exit {result['status']}, {effort}", *result["fixed"], flush=True)
                for each in [each for each in result["findings"] if each["status"] == "new"]:
                    same = " (the bug's own signature)" * (each["signature"] in listed)
                    print(f"  new in {each['steps']} steps: {each['signature']}{same}", flush=True)


if __name__ == "__main__":
    main()
