"""Decides a claim for all whole numbers, by having CrossHair follow every path through it."""

import time
from collections.abc import Callable, Mapping
from inspect import BoundArguments, Parameter, Signature
from typing import Literal

import crosshair.core_and_libs  # noqa: F401 - registers the symbolic versions of the built-in types
from crosshair.core import deep_realize, explore_paths
from crosshair.options import DEFAULT_OPTIONS
from crosshair.statespace import RootNode, StateSpace, VerificationStatus
from msgspec import Struct

Values = Mapping[str, int]
Status = Literal["confirmed", "refuted", "undecided"]


class Claim(Struct, frozen=True):
    name: str
    variables: tuple[str, ...]
    holds: Callable[[Values], bool | None]
    """None where the values are outside what is claimed. It must not hash or format them."""


class Decision(Struct, frozen=True):
    claim: str
    status: Status
    paths: int
    """How many reached the claim."""
    seconds: float
    values: dict[str, int] = {}
    """Those that refute it."""
    why: str = ""
    """Why it is undecided."""


def decide(claim: Claim, timeout_s: float) -> Decision:
    began, root, reached = time.process_time(), RootNode(), 0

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
    status: Status = "undecided"
    why = ""
    if values is not None and claim.holds(values) is False:
        status = "refuted"
    elif values is not None:
        why = "a path failed symbolically, but not with its values"
    elif not paths.exhausted or root.child.get_result().verification_status != VerificationStatus.CONFIRMED:
        why = "not every path was followed in the time allowed"
    elif not reached:
        why = "no values meet its assumptions"
    else:
        status = "confirmed"
    seconds = time.process_time() - began
    return Decision(
        claim.name, status, reached, seconds, values if values and status == "refuted" else {}, why
    )
