"""Holds the catalogue to what its scenarios really show."""

import re

from yunicheck.catalogue.entries import built_in
from yunicheck.catalogue.releases import releases_with
from yunicheck.run.playing import try_play
from yunicheck.triage.known_bugs import KnownBugs

_FUNCTION = re.compile(r"^func (?:\(\w+ \*?(\w+)\) )?(\w+)", re.MULTILINE)


def unaccounted(known):
    """What the entries' own scenarios show on that target, and no entry explains."""
    runs = (try_play(known.target, entry.scenario, persist=True, record=True) for entry in known.entries)
    return [
        str(each.signature)
        for run in filter(None, runs)
        for each in run.violations
        if each.leads and not _is_listed(known, each)
    ]


def _is_listed(known, violation):
    """Having a bug's symptom is not enough here."""
    listed = (entry for entry in known.entries if any(map(violation.signature.matches, entry.signatures)))
    return any(known.has(entry.name) for entry in listed)


def unshown(specs, *, with_pods):
    """The listed signatures that their own scenario shows on none of the targets."""
    entries = built_in()
    left = [
        (entry, way, listed)
        for entry in entries
        for way in entry.ways
        if with_pods == (way in entry.ways_under_shim)
        for listed in way.scenario.shows
    ]
    for spec in specs:
        with KnownBugs(entries, spec) as known:
            left = [
                (entry, way, listed)
                for entry, way, listed in left
                if not ((shown := known.shown(entry, way)) and listed in shown.patterns)
            ]
    return [f"{way.path}: {listed}" for _, way, listed in left]


def undeclared(bugs, folders_of, versions):
    """The guilty functions that none of these releases declares while it has the bug."""
    declared = {
        version: {name for folder in folders_of(version) for name in _functions(folder)}
        for version in versions
    }
    return [
        f"{bug.name}: {bug.about.function}"
        for bug in bugs
        if not any(bug.about.function in declared.get(each, ()) for each in releases_with(bug.about.affects))
    ]


def _functions(folder):
    for file in (folder / "pkg").rglob("*.go"):
        if not file.name.endswith("_test.go"):
            for receiver, name in _FUNCTION.findall(file.read_text()):
                yield f"{receiver}.{name}" if receiver else name
