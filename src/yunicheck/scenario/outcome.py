"""The choice that a scheduling cycle of the model made."""

from msgspec import Struct


class Outcome(Struct, frozen=True, omit_defaults=True, rename="kebab"):
    """One of the legal results of a cycle. With no field set, the cycle did nothing."""

    key: str = ""
    node: str = ""
    replaces: str = ""
    victims: tuple[str, ...] = ()
