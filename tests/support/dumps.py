"""Dumps that YuniKorn's own code writes, of states that the search reaches."""

import json
from random import Random

import msgspec
from msgspec.structs import replace
from tracing import dump_after

from yunicheck.audit.dumps import dao
from yunicheck.audit.dumps.books import read_books
from yunicheck.audit.dumps.judging import judge
from yunicheck.audit.dumps.mismatches import observations
from yunicheck.audit.dumps.pending import Pending
from yunicheck.audit.dumps.rebuild import rebuild
from yunicheck.invariants.core.settings import configured_queues_are_as_promised
from yunicheck.invariants.registry import Transition
from yunicheck.rm.history import is_calm, may_be_retried
from yunicheck.run.run import Run
from yunicheck.scenario.errors import ConfigRejected
from yunicheck.scenario.operations import Reload, Restart
from yunicheck.search.batch import Batch, BatchResult
from yunicheck.search.walker import Walker
from yunicheck.strategies.swarm import Scope

SECTIONS = ("partitions", "applications", "nodes", "queues", "rmDiagnostics", "config")
"""In the order in which the core reads them."""


def healthy(target, seed):
    """Without end: scenarios that break no property and leave an application, each with its dump and its run."""
    source = Random(seed)
    batch = Batch(engine="fuzz", target=target.spec, scope=Scope(target.abilities), seed=seed, steps=0)
    walker = Walker(batch, target, BatchResult(), source)
    while True:
        world, setup = walker.draw()
        try:
            run = Run(target, setup)
        except ConfigRejected:
            continue
        walker.open(world, run)
        walker.walk(world, run, len(run.steps) + source.randint(5, 40))
        if not run.violations and run.state.apps and (taken := sound_dump(run.scenario(), target)):
            yield run.scenario(), *taken


def sound_dump(scenario, target, more=()):
    taken = dump_after(scenario, target, more)
    return taken if taken and _is_sound(taken[1]) else None


def _is_sound(run):
    """A run judges only the queues that it has used, and no pod while a call hangs or may be retried."""
    state, view = run.state, run.view
    reload = Transition(Reload(view.config), state, state, (), view, view, fresh=state)
    excused = not is_calm(state) or any(may_be_retried(pod, state) for pod in state.kubernetes.pods.values())
    return not (run.violations or excused or any(configured_queues_are_as_promised(reload)))


def books_of(text, usage=()):
    return read_books("dump.json", msgspec.json.decode(text, type=dao.StateDump), usage)[0]


def observed(*books):
    judged = [(each, judge(each, Pending(each).unhindered())) for each in books]
    return observations(judged, books[-1].releases)


def errors(*books):
    return [each.mismatch.text for each in observed(*books) if each.severity == "error"]


def torn(scenario, text, target):
    """What the core would write if the last step fell between two sections."""
    earlier = sound_dump(replace(scenario, steps=scenario.steps[:-1]), target)
    old, new = json.loads(earlier[0] if earlier else text), json.loads(text)
    for cut in range(1, len(SECTIONS)) if scenario.steps[-1] != Restart() else ():
        spliced = {name: each for name, each in old.items() if name not in SECTIONS[cut:]}
        spliced |= {name: new[name] for name in SECTIONS[cut:] if name in new}
        if any(old.get(name) != new.get(name) for name in SECTIONS[:cut]) and spliced != old:
            yield json.dumps(spliced)


def ledger(books):
    """What a rebuilt state must dump again. An ask that was replacing a placeholder waits again, so it has none."""
    state = books.state
    if any(each.partner for app in state.apps.values() for each in app.requests.values()):
        return None
    return {
        "config": books.config,
        "nodes": {name: replace(each, reservations={}) for name, each in state.nodes.items()},
        "queues": {
            path: (each.allocated, each.pending, state.settings[path].max, state.settings[path].state)
            for path, each in state.queues.items()
            if each.allocated or each.pending
        },
        "apps": {
            name: (app.queue, app.user, app.groups, app.allocated, app.placeholder, app.pending, app.priority)
            for name, app in state.apps.items()
        },
        "asks": {
            key: (
                name,
                each.size,
                each.node,
                each.priority,
                each.placeholder,
                each.task_group,
                each.required_node,
            )
            for name, app in state.apps.items()
            for key, each in app.requests.items()
        },
    }


def dumped_again(books, target):
    return books_of(dump_after(rebuild(books, books.state)[0], target)[0])
