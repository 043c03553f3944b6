"""What every verb does before its own work."""

from collections.abc import Sequence
from pathlib import Path

import typer
from msgspec.structs import replace

from ..catalogue.entries import Entry, built_in, read_folder
from ..invariants.own import own_checks
from ..reports.progress import TerminalProgress, announce
from ..reports.terminal import new_console
from ..scenario.errors import BadInput
from ..scenario.property_file import read_properties
from ..search.learning import with_news
from ..targets.spec import TargetSpec, choose_target


def progress(context: typer.Context) -> TerminalProgress:
    return TerminalProgress(new_console(stderr=True), context.obj, logs_start=context.info_name == "fuzz")


def target_from(
    core: str | None,
    defects: Sequence[str] | None = None,
    *,
    shim: str | None = None,
    properties: Path | None = None,
    base_properties: Path | None = None,
) -> TargetSpec:
    own = read_properties(properties) if properties else None
    if own:
        own = replace(own, base=read_properties(base_properties) if base_properties else None)
        # A mistake should show before a build.
        own_checks(own)
    return replace(choose_target(core, defects or (), shim=shim, announce=announce), properties=own)


def base_from(base: str | None, target: TargetSpec) -> TargetSpec | None:
    return None if base is None else with_news(target.at(base, announce), target)


def check_base_flags(base: str | None, is_real: bool, fail_on_difference: bool) -> None:
    if base is not None and not is_real:
        raise BadInput("--base compares two real cores or shims, so it needs --core or --shim too.")
    if fail_on_difference and base is None:
        raise BadInput("--fail-on-difference needs a --base to differ from.")


def catalogue_from(
    folders: Sequence[Path] | None, no_catalogue: bool, base: str | None = None
) -> tuple[Entry, ...]:
    if no_catalogue and folders:
        raise BadInput("--catalogue and --no-catalogue contradict each other.")
    own = [entry for folder in folders or () for entry in read_folder(folder)]
    # Against a base, our entries seed the search, and a change must not be able to replace them.
    replaced = {entry.name.lower() for entry in own if base is None}
    return () if no_catalogue else (*own, *(entry for entry in built_in() if entry.name not in replaced))
