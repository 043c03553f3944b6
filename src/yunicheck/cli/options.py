"""The flags of the searching verbs, and those that several verbs share."""

import math
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import BadParameter, CallbackParam, Option


class ProfileName(StrEnum):
    SI = "si"
    SHIM = "shim"


def seconds(help: str) -> Any:
    def finite(flag: CallbackParam, value: float | None) -> float | None:
        if value is not None and not math.isfinite(value):
            raise BadParameter(f"{flag.opts[0]} must be a number of seconds.")
        return value

    return Option(min=0, metavar="SECONDS", help=help, callback=finite)


CORE_HELP = "The real core: a tag, a commit, or a working tree with its edits. Without it, the model."

Core = Annotated[str | None, Option(metavar="REF|DIR", help=CORE_HELP)]
SHIM_HELP = "The real Kubernetes shim in front of the real core: a tag, a commit or a working tree."

Shim = Annotated[str | None, Option(metavar="REF|DIR", help=SHIM_HELP)]
Base = Annotated[
    str | None,
    Option(
        metavar="REF|DIR",
        help="Findings that this revision also has do not fail the run. For a checkout, it may be a git revision: "
        "a branch means its merge base with HEAD, and a tag or a commit means itself. "
        "With --shim, it is a revision of the shim.",
    ),
]
Defects = Annotated[
    list[str] | None, Option("--defect", metavar="JIRA-ID", help="Switch a defect on in the model.")
]
ConfigFile = Annotated[
    Path | None, Option("--config", metavar="FILE", help="Your own queues.yaml, bare or inside a ConfigMap.")
]
Start = Annotated[
    str | None,
    Option(
        "--from", metavar="FILE", help="Begin every sequence with this scenario, such as audit's state.yaml."
    ),
]
Properties = Annotated[
    Path | None,
    Option(metavar="FILE.py", help="Your own properties, checked at every step with the built-in ones."),
]
Profile = Annotated[
    ProfileName,
    Option(help="Generate all that the scheduler interface allows, or only what today's shim sends."),
]
Catalogues = Annotated[
    list[Path] | None,
    Option("--catalogue", metavar="DIR", help="A folder of your own known bugs, added to the built-in ones."),
]
Scenarios = Annotated[
    Path | None,
    Option(metavar="DIR", help="A folder of scenarios that must pass. The search also starts from them."),
]
NoCatalogue = Annotated[
    bool, Option("--no-catalogue", help="Replay no saved scenario, and treat nothing as known.")
]
Seed = Annotated[
    int | None, Option(min=0, max=2**63 - 1, help="Default: 1 for check, a random one for fuzz.")
]
MaxSteps = Annotated[int | None, Option(min=1, help="Steps in all. With neither limit, a default number.")]
MaxTime = Annotated[float | None, seconds("Seconds of search. Shrinking takes extra time.")]
Workers = Annotated[
    int | None, Option(min=1, max=512, help="Processes to search with. Default: one for each CPU.")
]
FailFast = Annotated[bool, Option("--fail-fast", help="Stop at the first new finding, once it is shrunk.")]
FailOnDifference = Annotated[
    bool,
    Option(
        "--fail-on-difference",
        help="For a change that should alter nothing: also fail if it behaves differently from --base.",
    ),
]
Out = Annotated[Path | None, Option(metavar="DIR", help="Where reports go. Default: yunicheck-out.")]


Corpus = Annotated[
    Path | None,
    Option(
        metavar="DIR", help="Start from the scenarios in this folder. fuzz also adds to it and prunes it."
    ),
]
Cluster = Annotated[
    str | None,
    Option(metavar="ADDRESS", help="Search on the workers of this Dask scheduler, which you must trust."),
]
Race = Annotated[
    bool,
    Option("--race", help="Also run each sequence under Go's race detector. Data races are warnings."),
]
