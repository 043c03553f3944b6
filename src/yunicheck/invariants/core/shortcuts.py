"""How a property avoids reading all of a large state at every step."""

from collections.abc import Callable, Iterator
from functools import wraps
from typing import TypeVar

from ...scenario.snapshot import App, Node
from ...scenario.tables import sparse
from ..mismatch import Mismatch

Judged = TypeVar("Judged")
Property = Callable[[Judged], Iterator[Mismatch]]


@sparse
def busy_apps(app: App) -> object:
    return (app.allocations or app.pending or app.reservations) and app.name


@sparse
def busy_nodes(node: Node) -> object:
    return (node.allocations or node.reservations) and node.name


def shortcut(
    is_large: Callable[[Judged], bool], stays_sound: Callable[[Judged, Judged], bool]
) -> Callable[[Property[Judged]], Property[Judged]]:
    """For large inputs. `stays_sound` gets the last input that passed and the new one, and looks only at their
    differences. If it returns False, the whole check runs.
    """

    def decorate(check: Property[Judged]) -> Property[Judged]:
        sound: list[Judged] = []

        @wraps(check)
        def quick(judged: Judged) -> Iterator[Mismatch]:
            if not is_large(judged):
                return check(judged)
            found = [] if sound and stays_sound(sound[0], judged) else list(check(judged))
            if not found:
                sound[:] = [judged]
            return iter(found)

        return quick

    return decorate
