"""The choice that a scheduling cycle of the model made."""

from msgspec import Struct


class Outcome(Struct, frozen=True, omit_defaults=True, rename="kebab"):
    """One of the legal results of a cycle. With no field set, the cycle did nothing."""

    key: str = ""
    """The ask that is placed."""
    node: str = ""
    replaces: str = ""
    """The placeholder whose place it takes."""
    cancelled: tuple[str, ...] = ()
    """Placeholders that are released because a real ask of their task group is larger."""
    victims: tuple[str, ...] = ()
    preemptors: tuple[str, ...] = ()
    """The asks that the victims make room for."""
