"""Decides a claim for all whole numbers, by having CrossHair follow every path through it."""

from collections.abc import Callable, Mapping
from inspect import BoundArguments, Parameter, Signature
from typing import Literal

import crosshair.core_and_libs  # noqa: F401 - registers the symbolic versions of the built-in types
from crosshair.core import deep_realize, explore_paths
from crosshair.options import DEFAULT_OPTIONS
from crosshair.statespace import RootNode, StateSpace, VerificationStatus
from msgspec import Struct

from ...scenario.scenario import Scenario

Values = Mapping[str, int]


class Claim(Struct, frozen=True):
    name: str
    variables: tuple[str, ...]
    holds: Callable[[Values], bool | None]
    """None for values that the claim is not about. It must not hash or format them."""
    scenario: Callable[[Values], Scenario] | None = None
    """The steps with these values. A law of arithmetic has none."""


class Decision(Struct, frozen=True):
    status: Literal["confirmed", "refuted", "undecided"]
    paths: int
    """How many reached the claim."""
    values: dict[str, int] = {}
    """Those that refute it."""
    why: str = ""
    """Why it is undecided."""


def decide(claim: Claim, timeout_s: float) -> Decision:
    root, reached = RootNode(), 0

    def after_path(
        space: StateSpace, given: BoundArguments, _: object, held: object, error: object, __: object
    ) -> dict[str, int] | None:
        nonlocal reached
        reached += held is not None
        if error is None and (held is None or held):
            return None
        space.detach_path()
        return {name: deep_realize(given.arguments[name]) for name in claim.variables}

    signature = Signature(
        [Parameter(name, Parameter.KEYWORD_ONLY, annotation=int) for name in claim.variables]
    )
    options = DEFAULT_OPTIONS.overlay(per_condition_timeout=timeout_s, per_path_timeout=timeout_s)
    paths = explore_paths(lambda given: claim.holds(given.arguments), signature, options, root, after_path)
    values = next(iter(paths), None)
    if values is not None and claim.holds(values) is False:
        return Decision("refuted", reached, values)
    if values is not None:
        why = "a path failed symbolically, but not with its values"
    elif not paths.exhausted or root.child.get_result().verification_status != VerificationStatus.CONFIRMED:
        why = "not every path was followed in the time allowed"
    elif not reached:
        why = "no values meet its assumptions"
    else:
        return Decision("confirmed", reached)
    return Decision("undecided", reached, why=why)
