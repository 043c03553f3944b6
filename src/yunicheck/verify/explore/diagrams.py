"""Small graphs that explain a search: the states along a path, and who waits for whom at its end."""

from collections.abc import Iterator, Sequence

import networkx as nx

from ...model.handlers import awaited_locks
from ...results.diagrams import Arrow, Diagram
from ...scenario.operations import Op
from ..world import World
from .space import ScopeSearch

_SIDE_STEPS = 2
_OPENING_STATES = 9
_PROXY = "RM proxy"


def _summary(world: World) -> tuple[str, ...]:
    model = world.model
    lines = [f"{name}: {', '.join(node.allocations) or 'empty'}" for name, node in model.nodes.items()] + [
        f"{name} {app.state}" + ", asks" * bool(app.pending) for name, app in model.apps.items()
    ]
    if model.held:
        lines.append(f"RM held, {len(model.requests + model.node_requests)} in, {len(model.replies)} out")
    return (*lines, *(f"{lock.owner} locked" for lock in world.snapshot.locks)) or ("empty",)


class _Sketch:
    def __init__(self, search: ScopeSearch) -> None:
        self._search = search
        self.worlds = [search.state(0)]
        self.arrows: list[Arrow] = []
        self._numbers = {search.fingerprint(self.worlds[0]): 0}

    def follow(self, source: int, op: Op, *, marked: bool) -> int:
        """Draws the step if it is marked, or leads to a state that is not drawn yet."""
        world = self._search.apply(self.worlds[source], op)
        target = self._numbers.setdefault(self._search.fingerprint(world), len(self.worlds))
        if is_new := target == len(self.worlds):
            self.worlds.append(world)
        if is_new or marked:
            self.arrows.append(Arrow(source, target, op, marked))
        return target

    def branch(self, source: int) -> None:
        until = len(self.worlds) + _SIDE_STEPS
        for op in self._search.actions(self.worlds[source]):
            if len(self.worlds) < until:
                self.follow(source, op, marked=False)

    def diagram(self, title: str, caption: str, *marked: int) -> Diagram:
        return Diagram(
            title, caption, tuple(map(_summary, self.worlds)), tuple(self.arrows), frozenset(marked)
        )


def along(search: ScopeSearch, title: str, path: Sequence[Op], loop: Sequence[Op] = ()) -> Diagram:
    sketch, visited = _Sketch(search), [0]
    for op in (*path, *loop):
        visited.append(sketch.follow(visited[-1], op, marked=True))
    for source in visited[: len(path)]:
        sketch.branch(source)
    caption = "The marked steps lead to the marked state. Beside them are some of the other steps."
    return sketch.diagram(title, caption, visited[len(path)])


def opening(search: ScopeSearch, title: str) -> Diagram:
    sketch, source = _Sketch(search), 0
    while source < len(sketch.worlds) < _OPENING_STATES:
        sketch.branch(source)
        source += 1
    return sketch.diagram(title, "Some of its first states, and the steps that first reach them.")


def _waits(world: World) -> Iterator[tuple[str, str, str]]:
    """Who waits, for whom, and for what. A consumer with an empty queue waits for its producer."""
    model = world.model
    for reply in model.lost + model.replies:
        if reply.waiter:
            yield reply.waiter, _PROXY, "waits for the answer to its event"
        if reply.waiter and reply.lock:
            yield f"lock of {reply.lock.owner}", reply.waiter, "is held by"
            yield "scheduling cycle", f"lock of {reply.lock.owner}", "needs"
    if model.replies:
        yield _PROXY, "RM", "waits for its callback to return"
    for reply in model.lost:
        yield _PROXY, str(reply.waiter), "waits for the event, which a full queue dropped"
    for handler, queue in (("allocation handler", model.requests), ("node handler", model.node_requests)):
        for app in awaited_locks(model, queue[0]) if queue else ():
            yield handler, f"lock of {app}", "needs"
    if world.rm.unanswered and not (model.replies or model.requests or model.node_requests):
        yield "RM", _PROXY, f"waits for the answer about {', '.join(world.rm.unanswered)}"
        yield _PROXY, "event handler", "waits for a reply"
        yield "event handler", "RM", "waits for the request, which a full queue dropped"


def wait_for(world: World) -> Diagram | None:
    """None unless the waits form a cycle."""
    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_edges_from((waiter, awaited, {"why": why}) for waiter, awaited, why in _waits(world))
    cycle = next(nx.simple_cycles(graph), None)
    if cycle is None:
        return None
    names = list(graph)
    arrows = [
        Arrow(names.index(waiter), names.index(awaited), data["why"], waiter in cycle and awaited in cycle)
        for waiter, awaited, data in graph.edges(data=True)
    ]
    caption = "Each member of the marked cycle waits for the next, so this is a deadlock."
    marked = frozenset(map(names.index, cycle))
    return Diagram("Who waits for whom", caption, tuple((name,) for name in names), tuple(arrows), marked)
