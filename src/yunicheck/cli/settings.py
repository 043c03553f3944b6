"""The defaults for flags that a checkout gives in its settings file."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import typer
from msgspec.structs import replace

from ..reports.terminal import new_console, say
from ..scenario.errors import BadInput, suggestion
from ..search.plan import usual_steps
from ..targets.driver.revisions import forgotten_base
from ..targets.driver.settings import FILE_NAME, Setting, read_settings
from ..targets.driver.source import CORE, SHIM, Project, find_source
from ..targets.driver.toolchain import find_toolchain
from .standing import ACCEPTED, Options, Standing, at_least, describe_changes, is_edited, newly_accepted

# What is tested, where reports go and which cluster is trusted can only be given as flags.
_KEYS = (
    "catalogue",
    "config",
    "corpus",
    "max-steps",
    "max-time",
    "profile",
    "properties",
    "scenarios",
    "workers",
)
_READ = ("catalogue", "config", "properties", "scenarios")
_PATHS = (*_READ, "corpus")
# Each of these flags also overrides these other settings.
_OVERRULED = {
    "no-catalogue": ("catalogue",),
    "max-steps": ("max-time",),
    "max-time": ("max-steps",),
    "from": ("config", "corpus"),
}
# In the other verbs, a flag of the same name means something else.
VERBS_WITH_SETTINGS = ("check", "fuzz", "replay", "list")


def defaults_from_settings(ctx: Any, typed: dict[str, Any]) -> dict[str, Any]:
    """`typed` has the arguments that were given, by name. Also stores what `standing_of` returns."""
    verb, own = ctx.command.name, _by_flag(ctx.command)
    given = {flag: typed[each.name] for flag, each in own.items() if each.name in typed}
    checkout = _checkout(given)
    # A mistake shows in every verb, not only in those that have the option.
    every = _by_flag(ctx.parent.command.commands["check"])
    ours = read_settings(checkout)
    values = _values(ours, every, ctx, [checkout])
    wanted = own.keys() - given.keys() - {key for flag in given for key in _OVERRULED.get(flag, ())}
    tree, project = _tree_under_test(given)
    base, notes = given.get("base"), tuple[str, ...]()
    if verb == "check" and tree and base is None and (base := forgotten_base(tree)):
        notes = (f"No --base was given, and {tree} has changes, so its base is {base}.",)
        say(new_console(stderr=True), notes[0])
    theirs: list[Setting] = []
    standing = Standing(has_accepted=any(each.key == ACCEPTED for each in ours), notes=notes)
    if base is not None and given.get(project.noun):
        # A wrong --core or --shim is reported before the base is downloaded.
        names = given[project.noun]
        find_source(names if isinstance(names, str) else names[0], find_toolchain(), project=project)
        folder = find_source(base, find_toolchain(), tree, project).folder
        theirs = read_settings(folder)
    if tree and base is not None:
        asked, old = values, _values(theirs, every, ctx, [folder, checkout], lenient=True)
        values = at_least(old, asked, usual_steps(verb, project.gate_steps))
        edited = [key for key in _READ if is_edited(key, old, asked)]
        ignored = {key for key in asked | old if values.get(key) != asked.get(key)}
        standing = replace(
            standing,
            changes=describe_changes(ours, theirs, edited, ignored),
            base_properties=Path(old["properties"]) if "properties" in edited else None,
            base_scenarios=Path(old["scenarios"]) if "scenarios" in old else None,
            later_config=Path(asked["config"]) if "config" in ignored & asked.keys() else None,
        )
    ctx.meta[__name__] = replace(standing, accepted=newly_accepted(ours, theirs))
    used = [key for key in values if key in wanted]
    if used:
        say(new_console(stderr=True), f"From {checkout / FILE_NAME}: {', '.join(used)}")
    return {own[key].name: values[key] for key in used} | ({"base": base} if notes else {})


def standing_of(context: typer.Context) -> Standing:
    standing: Standing = context.meta[__name__]
    return standing


def _by_flag(command: Any) -> dict[str, Any]:
    return {flag[2:]: option for option in command.params for flag in option.opts if flag.startswith("--")}


def _trees(value: str | list[str] | None) -> list[Path]:
    names = [value] if isinstance(value, str) else value or []
    folders = (Path(os.path.expanduser(name)) for name in names)  # noqa: PTH111 - pathlib's raises for an unknown user
    return [each for each in folders if (each / "go.mod").exists()]


def _checkout(given: dict[str, Any]) -> Path:
    """A working tree that is given, or else the current folder."""
    return next(iter(_trees(given.get("shim")) + _trees(given.get("core"))), Path())


def _tree_under_test(given: dict[str, Any]) -> tuple[Path | None, Project]:
    """The checkout in which `--base` names a revision."""
    project = SHIM if given.get("shim") else CORE
    return next(iter(_trees(given.get(project.noun))), None), project


def _values(
    settings: list[Setting], options: dict[str, Any], ctx: Any, folders: list[Path], *, lenient: bool = False
) -> Options:
    """A change must be able to fix its base's file, so `lenient` leaves out what is wrong."""
    values = {}
    for each in settings:
        if not each.is_rename and each.key != ACCEPTED:
            with suppress(*[BadInput] * lenient):
                values[each.key] = _value(each, options, ctx, folders)
    return values


def _place(word: str, key: str, folders: list[Path]) -> str:
    """The path in the first folder that has it. A corpus is written to, so it is always in the checkout."""
    there = (each for each in folders if key != "corpus" and (each / word).exists())
    return str(next(there, folders[-1]) / word)


def _value(setting: Setting, options: dict[str, Any], ctx: Any, folders: list[Path]) -> str | list[str]:
    """As it would be typed after its flag."""
    key = setting.key
    if key not in _KEYS:
        if key in options:
            raise setting.error(f"{key!r} can only be given as the flag --{key}")
        raise setting.error(f"unknown setting {key!r}; {suggestion(key, (*_KEYS, ACCEPTED))}")
    option = options[key]
    written = setting.value if option.multiple and isinstance(setting.value, list) else [setting.value]
    if any(each is None or isinstance(each, dict | list) for each in written):
        raise setting.error(f"{key} must be a single value" + " or a list of them" * option.multiple)
    words = [_place(str(each), key, folders) if key in _PATHS else str(each) for each in written]
    # A corpus is made on first use.
    for word in words if key in _READ else ():
        if not Path(word).exists():
            raise setting.error(f"{key}: {word} does not exist")
    value = words if option.multiple else words[0]
    try:
        option.process_value(ctx, value)
    except typer.BadParameter as error:
        raise setting.error(f"{key}: {error.message}") from error
    return value
