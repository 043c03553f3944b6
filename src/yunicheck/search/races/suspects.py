"""Chooses the nestings that the next batch of work tries to make deadlock."""

from random import Random

from ...scenario.scenario import Scenario
from ...targets.target import Nesting
from ..batch import Suspect

_PER_UNIT = 2


def suspects(nestings: dict[Nesting, Scenario], source: Random) -> tuple[Suspect, ...]:
    """Each cycle is as likely as any other, and each of its edges, however many places take that order."""
    # Importing networkx would slow the start of every verb.
    from .lock_order import suspicious

    cycles = list(suspicious(nestings).values())
    chosen = []
    for _ in range(_PER_UNIT if cycles else 0):
        edges = source.choice(cycles)
        first, *others = (source.choice(edge) for edge in source.sample(edges, len(edges)))
        opposite = Suspect(others[0], nestings[others[0]]) if others else None
        chosen.append(Suspect(first, nestings[first], opposite))
    return tuple(chosen)
