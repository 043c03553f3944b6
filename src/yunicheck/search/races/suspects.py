"""Chooses the nestings that the next unit of work tries to make deadlock."""

from random import Random

from ...scenario.scenario import Scenario
from ...targets.target import Nesting

_PER_UNIT = 6


def suspects(nestings: dict[Nesting, Scenario], source: Random) -> tuple[tuple[Nesting, Scenario], ...]:
    """Each cycle is as likely as any other, and each of its edges, however many places take that order."""
    # Importing networkx would slow the start of every verb.
    from .lock_order import suspicious

    cycles = list(suspicious(nestings).values())
    chosen = [source.choice(source.choice(source.choice(cycles))) for _ in range(_PER_UNIT if cycles else 0)]
    return tuple((nesting, nestings[nesting]) for nesting in chosen)
