"""Properties of your own, for `yunicheck check --core . --base origin/master --properties properties.py`."""

from yunicheck import Snapshot, Transition, always, each_step, for_each_app, operations


@always
def queues_have_parents(state: Snapshot):
    """No queue outlives its parent."""
    for path in state.queues:
        parent = path.rpartition(".")[0]
        if parent and parent not in state.queues:
            yield f"{path} is there, but {parent} is not."


@for_each_app
def allocations_have_nodes(app):
    """Whatever an application holds is on some node."""
    return all(held.node for held in app.allocations.values())


@each_step
def rejections_give_a_reason(step: Transition):
    """A user whose application is rejected is told why."""
    if isinstance(step.op, operations.AddApp):
        for message in step.messages:
            assert message.kind != "app-rejected" or message.text, (
                f"{message.app} was rejected without a word."
            )
