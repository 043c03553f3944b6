"""`list`."""

from collections.abc import Sequence
from difflib import get_close_matches
from typing import Annotated, get_args

from typer import Argument, Option

from ..catalogue.data_races import known_races
from ..catalogue.ranking import Bug, Wanted, bug_of, bug_of_race
from ..catalogue.releases import RELEASES
from ..invariants.registry import properties
from ..invariants.situations import SITUATIONS
from ..model.defects import DEFECTS
from ..reports import bugs
from ..reports.terminal import new_console, print_grid, say
from ..scenario.errors import BadInput, suggestion
from ..scenario.jira import jira_id
from ..scenario.scenario import Harm
from . import common, options

_TOPICS = ("properties", "defects", "bugs")
_HARMS = get_args(Harm)


def list_topics(
    topic: Annotated[
        str | None,
        Argument(
            metavar="[properties|defects|bugs|NAME]",
            help="Only this part, or one bug in full, by its name or JIRA id.",
        ),
    ] = None,
    release: Annotated[str | None, Option(metavar="TAG", help="Only the bugs that this release has.")] = None,
    function: Annotated[
        str | None, Option(metavar="TEXT", help="Only the bugs whose guilty function has this in its name.")
    ] = None,
    harm: Annotated[
        str | None, Option(metavar="KIND", help=f"Only the bugs that do this harm: {', '.join(_HARMS)}.")
    ] = None,
    every: Annotated[bool, Option("--all", help="Every bug, on a terminal too.")] = False,
    catalogues: options.Catalogues = None,
) -> None:
    """Show the properties, the model's defects and the known bugs, the worst first."""
    console, wanted = new_console(), _wanted(release, function, harm)
    if wanted != Wanted():
        if topic not in (None, "bugs"):
            raise BadInput("--release, --function and --harm are for `list bugs`.")
        topic = "bugs"
    if topic in (None, "properties"):
        _print_table("Properties", [(name, " ".join(said)) for name, said in properties().items()])
        _print_table("Situations that a search counts", [[", ".join(each.name for each in SITUATIONS)]], "")
    if topic in (None, "defects"):
        rows = [(name, each.property, each.summary) for name, each in DEFECTS.items()]
        _print_table("Defects of the model, for --defect", rows)
    if topic in ("properties", "defects"):
        return
    known = [*map(bug_of, common.catalogue_from(catalogues, False)), *map(bug_of_race, known_races())]
    if topic is None or topic == "bugs":
        if wanted == Wanted():
            bugs.print_overview(console, known)
        # A script that reads the list needs all of it.
        if every or wanted != Wanted() or not console.is_terminal:
            bugs.print_ranking(console, [bug for bug in known if wanted.takes(bug)])
    else:
        for bug in _named(topic, known):
            bugs.print_bug(console, bug, known)


def _print_table(heading: str, rows: Sequence[Sequence[str]], style: str = "cyan") -> None:
    console = new_console()
    say(console, heading, "bold")
    print_grid(console, rows, style)
    say(console)


def _wanted(release: str | None, function: str | None, harm: str | None) -> Wanted:
    tag = None if release is None else f"v{release.removeprefix('v')}"
    if tag not in (None, *RELEASES):
        raise BadInput(f"--release: the catalogue knows {', '.join(RELEASES)}, and not {release!r}.")
    kind = None if harm is None else harm.lower().replace(" ", "-")
    if kind is not None and kind not in _HARMS:
        raise BadInput(f"--harm: unknown harm {harm!r}; {suggestion(kind, _HARMS)}")
    return Wanted(tag, function, kind)


def _named(name: str, known: Sequence[Bug]) -> list[Bug]:
    jira = jira_id(name)
    found = [
        bug
        for bug in known
        if bug.name.lower() == name.lower() or (jira and jira in (bug.about.jira, *bug.about.see_also))
    ]
    if not found:
        near = get_close_matches(name.lower(), [*_TOPICS, *(bug.name for bug in known)], n=1)
        hint = f"did you mean {near[0]!r}?" if near else f"`list` also takes {', '.join(_TOPICS)}."
        raise BadInput(f"{jira or name} is not in the catalogue; {hint}")
    return found
