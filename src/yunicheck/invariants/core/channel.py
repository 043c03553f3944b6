"""What must hold while the RM is slow to answer."""

from collections.abc import Iterator
from typing import cast, get_args

from msgspec.structs import replace

from ...scenario import operations as ops
from ..mismatch import Kind, Mismatch, Subject
from ..registry import Transition, each_step


@each_step("no-lock-across-rm", reads=("locks",), when="ever", any_step=True)
def no_lock_across_rm(step: Transition) -> Iterator[Mismatch]:
    """While the RM has not answered a callback, no application, queue, node or partition lock is held."""
    locks = [lock for lock in step.after.locks if lock.kind != "other"]
    # If a holder only waits for another lock, blame that lock's holder.
    for lock in [lock for lock in locks if not lock.blocked] or locks:
        subject = Subject(cast(Kind, lock.kind), lock.owner)
        mode = "write" if lock.write else "read"
        text = f"{lock.function} holds the {mode} lock of {subject} while it waits for the RM."
        yield Mismatch(
            subject,
            f"{lock.kind} lock",
            "held",
            text,
            where=(lock.function,),
            stacks=(lock.stack,) if lock.stack else (),
        )


@each_step("node-not-starved", on=get_args(ops.NodeOp), when="ever", any_step=True)
def node_request_is_applied_at_once(step: Transition) -> Iterator[Mismatch]:
    """A node request is applied without waiting for allocation work."""
    # Node requests keep their order, and a removal must wait for the RM to take its releases.
    if not step.before.waiting or step.rm_before.removing_node or not isinstance(step.op, ops.NodeOp):
        return
    # A paused goroutine may hold a lock that the request needs, or be the one that serves it.
    if step.before.paused or step.after.paused:
        return
    name = step.op.node
    wanted, node = step.rm.nodes.get(name), step.after.nodes.get(name)
    if (wanted and (wanted.capacity, wanted.schedulable)) != (node and (node.capacity, node.schedulable)):
        text = (
            f"The {ops.name_of(step.op)} request for {name} waits behind work that the RM has not answered."
        )
        state = "absent" if wanted is None else "schedulable" if wanted.schedulable else "drained"
        late = Mismatch(Subject("node", name), "node request", "not applied", text, "state", state)
        resized = wanted and node and wanted.schedulable == node.schedulable
        yield replace(late, field="capacity", right=wanted.capacity) if wanted and resized else late


@each_step("node-not-starved", reads=("rm",), on=(ops.AddNode,))
def registration_is_answered_once(step: Transition) -> Iterator[Mismatch]:
    """A node's registration gets exactly one answer, once the RM answers callbacks again."""
    for name, owed in step.rm.unanswered.items():
        direction = "never answered" if owed > 0 else "answered twice"
        text = f"The registration of {name} was {direction}."
        yield Mismatch(Subject("node", name), "node registration", direction, text)
