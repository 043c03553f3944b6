"""The build overlay that takes chance out of the Go runtime.

It is generated from the installed runtime by exact substitution, so a runtime that has changed is refused.
"""

import json
from pathlib import Path

from ...scenario.errors import CannotRun
from .toolchain import HOW_TO_GET_GO, Toolchain

GO_SOURCE = Path(__file__).parent / "go"

_ADDED = {"runtime/yunicheck.go": "runtime.go.in", "runtime/coverage/yunicheck.go": "coverage.go.in"}

_SUBSTITUTIONS = [
    # Map seeds and the start of each iteration.
    (
        "runtime/rand.go",
        "func maps_rand() uint64 {\n\treturn rand()",
        "func maps_rand() uint64 {\n\treturn YunicheckMapRand",
    ),
    # The core sorts copies of its maps, and two rotations can cancel. In a step with an order of its own, a
    # map that was made in that step is not rotated again.
    (
        "internal/runtime/maps/table.go",
        "it.entryOffset = rand()",
        "it.entryOffset = rand()\n"
        "if it.entryOffset>>32 == 1 && uint64(m.seed) == it.entryOffset { it.entryOffset = 0 }",
    ),
    # The order of select cases, and of timers due at one instant.
    ("runtime/select.go", "j := cheaprandn(uint32(norder + 1))", "j := uint32(norder)"),
    ("runtime/time.go", "t.rand = cheaprand()", "t.rand = 0"),
    # No goroutine loses the processor, or gains a lock, because of the wall clock.
    ("runtime/proc.go", "const forcePreemptNS = 10 * 1000 * 1000", "const forcePreemptNS = 1 << 62"),
    ("internal/sync/mutex.go", "starvationThresholdNs = 1e6", "starvationThresholdNs = 1 << 62"),
    # A goroutine that waits for a lock counts as settled.
    (
        "runtime/runtime2.go",
        "var isIdleInSynctest = [len(waitReasonStrings)]bool{",
        "var isIdleInSynctest = [len(waitReasonStrings)]bool{\n"
        "waitReasonSyncMutexLock: true, waitReasonSyncRWMutexRLock: true, waitReasonSyncRWMutexLock: true,",
    ),
    # Only the event queues are this long. Shorter channels may rely on their exact size.
    (
        "runtime/chan.go",
        "func makechan(t *chantype, size int) *hchan {",
        "func makechan(t *chantype, size int) *hchan {\n"
        "if size >= 1000 && getg().bubble != nil { size = min(size, YunicheckChannelCap) }",
    ),
]


def _hashing(toolchain: Toolchain) -> list[tuple[str, str, str]]:
    """Fixed hash keys, and the one hash function that every processor has."""
    moved = "internal/runtime/maps/runtime_alg.go"
    if (toolchain.root / "src" / moved).exists():
        file, opening = moved, "func AlgInit() {"
    else:
        file, opening = "runtime/alg.go", "func alginit() {"
    fixed = "\nfor i := range hashkey { hashkey[i] = uintptr(0x9E3779B97F4A7C15 * uint64(2*i+1)) }\nif true { return }"
    return [(file, opening, opening + fixed)]


def write_overlay(toolchain: Toolchain, folder: Path) -> Path:
    """Returns the file to give to `go build -overlay`."""
    source = toolchain.root / "src"
    files = {name: (GO_SOURCE / "overlay" / ours).read_text("utf-8") for name, ours in _ADDED.items()}
    for name, old, new in _SUBSTITUTIONS + _hashing(toolchain):
        text = (source / name).read_text("utf-8")
        if text.count(old) != 1:
            raise CannotRun(
                f"The runtime of {toolchain.version} is not as expected in {name}. {HOW_TO_GET_GO}"
            )
        files[name] = text.replace(old, new)
    folder.mkdir()
    replaced = {}
    for name, text in files.items():
        copy = folder / f"{name.replace('/', '_')}.in"
        copy.write_text(text, "utf-8")
        replaced[str(source / name)] = str(copy)
    index = folder / "overlay.json"
    index.write_text(json.dumps({"Replace": replaced}), "utf-8")
    return index
