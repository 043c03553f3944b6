"""`list`."""

from enum import StrEnum
from typing import Annotated

from typer import Argument

from ..reports import listing
from ..reports.terminal import new_console
from . import common, options


class Topic(StrEnum):
    PROPERTIES = "properties"
    DEFECTS = "defects"
    BUGS = "bugs"


def list_topics(
    topic: Annotated[Topic | None, Argument(help="Only this part.")] = None,
    catalogues: options.Catalogues = None,
) -> None:
    """Show the properties, the model's defects and the known bugs."""
    console = new_console()
    if topic in (None, Topic.PROPERTIES):
        listing.print_properties(console)
    if topic in (None, Topic.DEFECTS):
        listing.print_defects(console)
    if topic in (None, Topic.BUGS):
        listing.print_bugs(console, common.catalogue_from(catalogues, False))
