"""The circumstances of the core's mismatches.

A wrong decision follows from the state that the cycle met, however that state came about. So most tags read only it.
"""

import re
from contextlib import suppress
from functools import partial

from ...scenario import operations as ops
from ...scenario.config import main_partition, root_queue, walk_queues
from ...scenario.resources import fits, total, within
from ...scenario.snapshot import queue_paths
from ..mismatch import Mismatch
from ..registry import Transition, circumstance
from .admission import placement_rules
from .autoscaling import an_idle_cycle_has_tried_all
from .counters import queue_counts, running_apps
from .headroom import full_queue, is_reachable, waiting_asks
from .limits import outstanding_requests_fit, placements_fit
from .order import AGAINST_PRIORITY, the_first_is_served
from .placement import RECOVERY_QUEUE, Undocumented, names_a_queue_beneath_a_leaf
from .policies import are_apart, parting
from .preemption_due import pinned_ask_gets_victims
from .preemption_laws import OF_HIGHER_PRIORITY, guarantees_are_kept, victims_may_be_taken
from .preemption_useful import no_victim_could_be_spared, preemption_is_useful
from .preemptions import sole_preemption, usage_after_preemption
from .progress import an_ask_that_fits_is_placed
from .promised import by_tags
from .settings import configured_queues_are_as_promised, dynamic_queues_are_as_promised
from .trackers import group_of, tracker_usage

tag = partial(circumstance, part="tag")


@circumstance(placements_fit)
def reused_name(mismatch: Mismatch, step: Transition) -> str:
    is_reused = mismatch.field == "group" and mismatch.subject.name in step.after.ended
    return " for a name used before" if is_reused else ""


@circumstance(placements_fit, outstanding_requests_fit)
def ambiguous_paths(mismatch: Mismatch, step: Transition) -> str:
    """The user manager finds limits by path as written, across all partitions."""
    if mismatch.subject.kind not in ("user", "group") and mismatch.field != "group":
        return ""
    if len(step.rm.config["partitions"]) > 1:
        return " beside another partition"
    names = [str(queue["name"]) for _, queue in walk_queues(root_queue(main_partition(step.rm.config)))]
    return " with capitals in a queue name" if any(name != name.lower() for name in names) else ""


@circumstance(tracker_usage, part="label")
def changed_binding(mismatch: Mismatch, step: Transition) -> str:
    """Any step may bind an application to a group or unbind it. If the application has allocations by then, a
    late binding leaves the group's usage too low, and an early unbinding leaves it too high.
    """
    if mismatch.subject.kind != "group" or step.rm.tree is not step.rm_before.tree:
        return ""
    for name, app in step.after.apps.items():
        earlier = step.before.apps.get(name)
        if earlier and earlier.allocations and app.allocations:
            was, now = group_of(earlier, step.before), group_of(app, step.after)
            if was != now and mismatch.subject.name in (was, now):
                joined = now == mismatch.subject.name
                label = f"{mismatch.label}, with a binding {'made late' if joined else 'dropped early'},"
                return label if joined == (mismatch.direction == "too low") else ""
    return ""


@circumstance(an_ask_that_fits_is_placed, part="label")
def why_the_cycle_missed_it(mismatch: Mismatch, step: Transition) -> str:
    key, apps = mismatch.subject.name, step.after.apps
    if not is_reachable(apps[mismatch.subject.app], step.after):
        return "ask in a queue that changed type"
    # An ask that requires a node can use up every cycle.
    others = (ask for app in apps.values() for ask in app.requests.values() if ask.key != key)
    has_pinned = any(ask.required_node and not ask.allocated for ask in others)
    return f"{mismatch.label} beside one that requires a node" if has_pinned else ""


@tag(placements_fit)
def how_the_limit_was_passed(mismatch: Mismatch, step: Transition) -> str:
    name, state = mismatch.subject.name, step.before
    if (mismatch.subject.kind, mismatch.field) == ("queue", "application limit"):
        is_capped = running_apps(state.apps).get(name, 0) > state.queues[name].running
        return "its running count had stopped at the limit" if is_capped else ""
    was_reserved = mismatch.field == "node" and any(
        name in node.reservations and name in step.after.nodes[node.name].allocations
        for node in state.nodes.values()
    )
    return "it had reserved that node" if was_reserved else ""


@tag(placement_rules)
def beneath_a_leaf(mismatch: Mismatch, step: Transition) -> str:
    op = step.op
    if isinstance(op, ops.AddApp) and op.app not in step.after.apps and mismatch.right:
        with suppress(Undocumented):
            if names_a_queue_beneath_a_leaf(op, step.rm.tree, step.before):
                return "a rule gave a queue beneath a leaf"
    return ""


@tag(configured_queues_are_as_promised, dynamic_queues_are_as_promised)
def source_of_a_setting(mismatch: Mismatch, step: Transition) -> str:
    path, queues, existing = mismatch.subject.name, step.rm.tree.queues, step.before.settings
    if path == RECOVERY_QUEUE:
        return "it is the recovery queue"
    nearest = next((each for each in queue_paths(path) if each in existing), path)
    if step.rm.reloaded and nearest != path and not existing[nearest].managed:
        return "its dynamic parent is older, and there has been a reload"
    templates = [bool(queues[each].template) for each in queue_paths(path) if each in queues]
    if step.rm.reloaded and path not in queues and any(templates) and not templates[0]:
        return "its template is inherited across a reload"
    if mismatch.setting in ("submit_acl", "admin_acl") and path in queues:
        acl = getattr(queues[path], mismatch.setting)
        return "a name in the ACL has punctuation" if re.search(r"[:#/]| .*\.", acl) else ""
    if not (isinstance(mismatch.right, dict) and mismatch.right):
        return ""
    tagged = by_tags(getattr(step.op, "tags", {})).keys() & {"max", "guaranteed"}
    tags = {
        "every type is zero": not any(mismatch.right.values()),
        "a tag sets only one of maximum and guarantee": path not in queues
        and tagged
        and mismatch.setting not in tagged,
    }
    return ", ".join(filter(tags.get, tags))


@tag(the_first_is_served)
def busy_siblings(mismatch: Mismatch, step: Transition) -> str:
    state, rival = step.before, mismatch.subject.queue
    served = state.apps[mismatch.subject.app].queue
    if mismatch.direction == AGAINST_PRIORITY:
        return "there has been a reload" if step.rm.reloaded and served != rival else ""
    if not are_apart(served, rival):
        return ""
    parent = parting(served, rival)[0]
    maxima = [
        state.settings[path].max
        for path, queue in state.queues.items()
        if queue.pending and path.rpartition(".")[0] == parent
    ]
    return "three siblings or more wait, under different maxima" if len(maxima) > 2 and any(maxima) else ""


@tag(guarantees_are_kept)
def what_the_queue_could_spare(mismatch: Mismatch, step: Transition) -> str:
    path, state, found = mismatch.subject.queue, step.before, sole_preemption(step)
    used = usage_after_preemption(path, state)
    if not (found and found.preemptor):
        return "its victims use several types" if len(used) > 1 else "its victims use one type"
    if not within(used, state.settings[path].guaranteed):
        return "it was over its guarantee"
    leaf = found.preemptor[0].queue
    if any(leaf.startswith(each) for each in queue_paths(path) if each not in queue_paths(leaf)):
        return "the victim's queue path is a prefix of the preemptor's"
    return "it was not over its guarantee"


@tag(victims_may_be_taken)
def shared_ancestors(mismatch: Mismatch, step: Transition) -> str:
    found, settings = sole_preemption(step), step.before.settings
    if not (found and found.preemptor and mismatch.subject.queue):
        return ""
    app, ask = found.preemptor
    shared = [
        settings[path] for path in queue_paths(app.queue) if path in queue_paths(mismatch.subject.queue)
    ]
    if mismatch.direction == OF_HIGHER_PRIORITY:
        shifted = any(each.priority_offset or each.priority_policy == "fence" for each in shared)
        return "a queue above both has an offset or a fence" if shifted else ""
    if any(each.guaranteed for each in shared):
        return "a queue above both has a guarantee"
    kinds = {kind for path in queue_paths(app.queue) for kind in settings[path].guaranteed}
    return "the ask has no type that is guaranteed" if kinds and kinds.isdisjoint(ask.size) else ""


@tag(no_victim_could_be_spared)
def free_room(mismatch: Mismatch, step: Transition) -> str:
    found = sole_preemption(step)
    if not (found and found.preemptor):
        return ""
    rest = total(each.size for _, each in found.victims if each.key != mismatch.subject.name)
    return f"the other victims are enough {'alone' if fits(found.preemptor[1].size, rest) else 'with the free room'}"


@tag(preemption_is_useful)
def blocking_allocation(mismatch: Mismatch, step: Transition) -> str:
    key = mismatch.subject.name
    nodes = [node for node in step.after.nodes.values() if key in node.reservations]
    blocked = any(step.rm.refuses(key, node) and (key, node.name) not in step.rm.refused for node in nodes)
    return "an allocation is in the way" if blocked and mismatch.field == "node" else ""


@tag(pinned_ask_gets_victims)
def full_cluster(mismatch: Mismatch, step: Transition) -> str:
    state, subject = step.after, mismatch.subject
    app = state.apps[subject.app]
    ask = app.requests[subject.name]
    if full_queue(ask.size, app, state) == "root":
        return "root has no headroom"
    if min(state.nodes[ask.required_node].available.values(), default=0) < 0:
        return "the node is over its capacity"
    return pinned_to_a_small_node(mismatch, step)


@tag(an_idle_cycle_has_tried_all)
def pinned_to_a_small_node(mismatch: Mismatch, step: Transition) -> str:
    nodes = step.after.nodes
    hopeless = any(
        ask.required_node in nodes and not fits(ask.size, nodes[ask.required_node].capacity)
        for _, ask in waiting_asks(step.after)
    )
    return "an ask requires a node that is too small for it" if hopeless else ""


@tag(queue_counts)
def only_above_the_leaf(mismatch: Mismatch, step: Transition) -> str:
    state = step.after
    if mismatch.field != "starting":
        return ""
    gone = set(state.queues[mismatch.subject.name].starting) - state.apps.keys()
    leaves = (queue for path, queue in state.queues.items() if state.settings[path].leaf)
    in_a_leaf = any(name in gone for queue in leaves for name in queue.starting)
    return "only the parent queues still count it" if gone and not in_a_leaf else ""
