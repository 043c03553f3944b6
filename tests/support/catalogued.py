"""Holds the catalogue to what its scenarios really show."""

from yunicheck.catalogue.entries import built_in
from yunicheck.run.run import try_play
from yunicheck.scenario.operations import AddPod
from yunicheck.triage.known_bugs import KnownBugs


def unaccounted(known):
    """What the entries' own scenarios show on that target, and no entry explains."""
    runs = (try_play(known.target, entry.scenario, persist=True, record=True) for entry in known.entries)
    return [
        str(each.signature)
        for run in filter(None, runs)
        for each in run.violations
        if each.leads and not known.entry_for(each)
    ]


def unshown(specs, *, with_pods):
    """The listed signatures that their own scenario shows on none of the targets."""
    entries = built_in()
    left = [
        (entry, way, listed)
        for entry in entries
        for way in entry.ways
        if with_pods == (entry.is_shims or any(isinstance(op, AddPod) for op in way.scenario.steps))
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
