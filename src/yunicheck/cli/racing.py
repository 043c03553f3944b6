"""The flag `--race`."""

from functools import partial
from typing import Annotated

from typer import Option

from ..reports.progress import announce
from ..reports.terminal import new_console
from ..scenario.errors import BadInput
from ..targets.core.build import Driver
from ..targets.core.race.build import build_race_driver
from ..targets.spec import TargetSpec

Race = Annotated[
    bool,
    Option("--race", help="Also run each sequence free under Go's race detector. Data races are warnings."),
]


def refuse_without_core(race: bool, core: str | None) -> None:
    if race and core is None:
        raise BadInput("--race watches the real core's goroutines, so it needs --core too.")


def driver_for(target: TargetSpec) -> Driver:
    assert target.driver
    return build_race_driver(target.driver, announce=partial(announce, new_console(stderr=True)))
