"""The judge skips what a step cannot have broken. That must change nothing but the time."""

from collections import defaultdict
from copy import copy
from random import Random
from typing import get_args

import pytest
from msgspec.structs import replace
from stories import LEAK, scenario

from yunicheck.invariants import judge
from yunicheck.invariants.registry import CHECKS, Table, Transition
from yunicheck.model.defects import DEFECTS
from yunicheck.rm.view import first_view
from yunicheck.run import run as running
from yunicheck.run.playing import play
from yunicheck.scenario import operations as ops
from yunicheck.scenario.errors import ConfigRejected
from yunicheck.scenario.scenario import DEFAULT_CONFIG
from yunicheck.scenario.snapshot import HeldLock, Partition, Snapshot
from yunicheck.search.batch import Batch, BatchResult
from yunicheck.search.walker import Walker
from yunicheck.strategies.choice import at_random
from yunicheck.strategies.swarm import Scope, draw_start
from yunicheck.targets.spec import TargetSpec

TABLE_OF = {"users": "trackers", "groups": "trackers", "live": "rm", "messages": "rm"}
ALL_DEFECTS = TargetSpec(defects=frozenset(DEFECTS))


def _unshared(table):
    return {name: copy(each) for name, each in table.items()}


class Thorough(judge.Judge):
    """Runs every check, and leaves none an unchanged application, node or key to pass over by itself."""

    def step(self, step):
        apps = {
            name: replace(app, requests=_unshared(app.requests), allocations=_unshared(app.allocations))
            for name, app in step.before.apps.items()
        }
        before = replace(step.before, apps=apps, nodes=_unshared(step.before.nodes))
        known = replace(step.rm_before, live=_unshared(step.rm_before.live))
        return super().step(replace(step, before=before, rm_before=known))

    def _plan(self, changes, *rest):
        return super()._plan(-1, *rest)


class Spy:
    """Notes the tables that are read of a step, of its snapshots and of the RM's view."""

    def __init__(self, value, read):
        self._value, self._read = value, read

    def __getattr__(self, name):
        value = getattr(self._value, name)
        if isinstance(self._value, Transition) and name in ("before", "after", "rm", "rm_before"):
            return Spy(value, self._read)
        # When the waiting ends, the judge runs everything.
        if name in TABLE_OF or (isinstance(self._value, Snapshot) and name != "waiting"):
            self._read.add(TABLE_OF.get(name, name))
        return value


def generated(spec, target, count):
    """Each sequence as a run, and all their steps."""
    scope, source, runs, steps = Scope(target.abilities), Random(1), [], []
    walker = Walker(
        Batch(engine="fuzz", target=spec, scope=scope, seed=1, steps=0), target, BatchResult(), source
    )
    while len(runs) < count:
        world, setup = draw_start(scope, at_random(source))
        try:
            run = running.Run(target, setup, watch=steps.append)
        except ConfigRejected:
            continue
        walker.open(world, run)
        walker.walk(world, run, 60)
        run.tear_down()
        runs.append(run)
    return runs, steps


@pytest.fixture(scope="module", params=["model", "core"])
def searched(request):
    spec = ALL_DEFECTS if request.param == "model" else request.getfixturevalue("core_spec")("v1.8.0")
    with spec.open() as target:
        yield target, *generated(spec, target, 40)


def found(run):
    return [(str(each.signature), each.step, each.leads, each.mismatch.text) for each in run.violations]


def undeclared(checks, steps):
    read = defaultdict(set)
    # One that names no table is about an operation, or runs always. One of an application gets nothing else.
    for check in [each for each in checks if each.reads and each.takes != "app"]:
        for step in steps:
            if not step.crash and (check.when == "ever" or not step.after.waiting):
                given = step if check.takes == "step" else step.after
                list(check.function(Spy(given, tables := set())))
                read[check.function.__name__] |= tables - set(check.reads)
    return {name: tables for name, tables in read.items() if tables}


def test_judging_everything_finds_the_same(searched, monkeypatch):
    target, runs, _ = searched
    assert len({each.signature.property for run in runs for each in run.violations}) >= 3
    monkeypatch.setattr(running, "_judge_for", Thorough)
    for run in runs:
        assert found(play(target, run.scenario())) == found(run)


def test_no_check_reads_a_table_that_it_does_not_declare(searched):
    assert undeclared(CHECKS, searched[2]) == {}


@pytest.mark.parametrize("field", sorted({*get_args(Table), *TABLE_OF} - {"trackers", "rm"}))
def test_a_change_is_put_down_to_its_own_table(field):
    state, view = Snapshot(), first_view(DEFAULT_CONFIG)
    step = Transition(ops.Scan(), state, state, (), view, view)
    if field == "messages":
        step = replace(step, messages=("any",))
    elif field == "live":
        step = replace(step, rm=replace(view, live={}))
    else:
        new = {"partition": Partition(), "locks": (HeldLock("node", "n1", "f"),)}.get(field, {})
        step = replace(step, after=replace(state, **{field: new}))
    assert judge._changes(step) == judge._BIT[TABLE_OF.get(field, field)]


def declaring(name, *tables):
    return [replace(each, reads=tables) if each.function.__name__ == name else each for each in CHECKS]


def test_a_forgotten_table_makes_the_judges_differ(monkeypatch):
    monkeypatch.setattr(judge, "CHECKS", declaring("tracker_usage", "trackers"))
    properties = []
    for kind in (judge.Judge, Thorough):
        monkeypatch.setattr(running, "_judge_for", kind)
        run = play(ALL_DEFECTS.open(), scenario(*LEAK), teardown=False)
        properties.append([each.signature.property for each in run.violations])
    assert properties == [[], ["tracker-usage"]]


def test_a_forgotten_table_is_seen_to_be_read(searched):
    forgetful = [each for each in declaring("queue_counts", "apps", "queues") if each not in CHECKS]
    assert undeclared(forgetful, searched[2]) == {"queue_counts": {"settings"}}
