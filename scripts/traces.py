"""Writes catalogue/traces.jsonl: what each catalogued bug leaves in a state dump or a stack.

python scripts/traces.py [core | shim] [NAME...]

It replays only the named entries, or only on that kind of target, and keeps the rest. A driver is built only for a
release that has one of them.
"""

import sys
from pathlib import Path

import msgspec
from msgspec.structs import replace

from yunicheck.catalogue.entries import built_in
from yunicheck.catalogue.traces import FILE, traces
from yunicheck.targets.spec import choose_target

sys.path.append(str(Path(__file__).parents[1] / "tests" / "support"))
from tracing import merged, traces_on, ways_on

RELEASES = {"core": ("v1.6.0", "v1.8.0", "v1.9.0"), "shim": ("v1.8.0", "v1.9.0")}


def main(words: set[str]) -> None:
    known = {entry.name for entry in built_in()}
    if unknown := words - known - RELEASES.keys() - {each.bug for each in traces()}:
        sys.exit(f"The catalogue has no {', '.join(sorted(unknown))}.")
    kinds, names = words & RELEASES.keys() or RELEASES.keys(), words - RELEASES.keys() or known
    found = [
        replace(each, on=(on,))
        for each in traces()
        for on in each.on
        if each.bug in known and not (each.bug in names and on.split()[0] in kinds)
    ]
    for kind in sorted(kinds):
        for release in RELEASES[kind]:
            entries = [
                each for each in built_in() if each.name in names and ways_on(f"{kind} {release}", each)
            ]
            if entries:
                spec = choose_target(release) if kind == "core" else choose_target(None, shim=release)
                found += traces_on(spec, entries)
    FILE.write_bytes(msgspec.json.Encoder().encode_lines(merged(found)))


if __name__ == "__main__":
    main(set(sys.argv[1:]))
