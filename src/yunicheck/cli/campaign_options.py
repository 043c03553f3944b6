"""The flags of long runs."""

from pathlib import Path
from typing import Annotated

from typer import Option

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
