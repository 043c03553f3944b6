"""What a verb is given: its arguments, and the defaults for flags in a checkout's settings file."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import typer
from typer.core import TyperCommand

from ..reports.terminal import tell
from ..scenario.errors import BadInput, suggestion
from ..scenario.files import note_input
from ..search.plan import usual_steps
from ..targets.driver.revisions import forgotten_base
from ..targets.driver.settings import FILE_NAME, Setting, read_settings
from ..targets.driver.source import CORE, SHIM, find_source
from ..targets.driver.toolchain import find_toolchain
from .standing import ACCEPTED, Options, Standing, at_least, describe_changes, is_edited, newly_accepted

_OUTPUTS = ("out", "output", "dump")
_READ = ("catalogue", "config", "properties", "scenarios")
_PATHS = (*_READ, "corpus")
# What is tested, where reports go and which cluster is trusted can only be given as flags.
_KEYS = (*_PATHS, "max-steps", "max-time", "profile", "workers")
# Each of these flags also overrides these other settings.
_OVERRULED = {
    "no-catalogue": ("catalogue",),
    "max-steps": ("max-time",),
    "max-time": ("max-steps",),
    "from": ("config", "corpus"),
}
# In the other verbs, a flag of the same name means something else.
_VERBS_WITH_SETTINGS = ("check", "fuzz", "replay", "list")


class Verb(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Refuses an empty value, which would be taken for the current folder or for a flag that was not given."""
        typed = self.make_parser(ctx).parse_args(list(args))[0]
        for option in self.params:
            flag = option.opts[0]
            # A command line that was refused is parsed a second time, only to learn its --out.
            matters = flag == "--out" if ctx.resilient_parsing else flag.startswith("--")
            if matters and "" in _each(typed.get(option.name or "")):
                raise BadInput(f"{flag} is empty. If its value comes from a variable, check that it is set.")
        if self.name in _VERBS_WITH_SETTINGS and not ctx.resilient_parsing and "help" not in typed:
            ctx.default_map = _defaults_from_settings(ctx, typed)
        rest = super().parse_args(ctx, args)
        # Inputs are noted now, so that nothing overwrites them. Those in a folder are noted as they are read.
        for name, values in ctx.params.items():
            for value in _each(values):
                if name not in _OUTPUTS and isinstance(value, str | Path):
                    note_input(Path(value))
        return rest


def _each(value: Any) -> Sequence[Any]:
    """The values of a flag, which may be repeated or missing."""
    return value if isinstance(value, list | tuple) else [value] * (value is not None)


def _defaults_from_settings(ctx: Any, typed: dict[str, Any]) -> dict[str, Any]:
    """`typed` has the arguments that were given, by name. Also stores what `standing_of` returns."""
    verb, own = ctx.command.name, _by_flag(ctx.command)
    given = {flag: typed[each.name] for flag, each in own.items() if each.name in typed}
    project = SHIM if given.get("shim") else CORE
    # `--base` names a revision in the tree under test. The settings may also be those of a shim's core.
    tree = _working_tree(given.get(project.noun))
    checkout = tree or _working_tree(given.get("core")) or Path()
    # A mistake shows in every verb, not only in those that have the option.
    every = _by_flag(ctx.parent.command.commands["check"])
    ours = read_settings(checkout)
    values = _values(ours, every, ctx, [checkout])
    wanted = own.keys() - given.keys() - {key for flag in given for key in _OVERRULED.get(flag, ())}
    standing = ctx.meta[__name__] = Standing(has_accepted=any(each.key == ACCEPTED for each in ours))
    base, defaults = given.get("base"), {}
    if verb == "check" and tree and base is None and (base := forgotten_base(tree)):
        defaults["base"] = base
        standing.notes.append(f"No --base was given, and {tree} has changes, so its base is {base}.")
        tell(standing.notes[0])
    theirs: list[Setting] = []
    if base is not None and given.get(project.noun):
        # A wrong --core or --shim is reported before the base is downloaded.
        find_source(_each(given[project.noun])[0], find_toolchain(), project=project)
        folder = find_source(base, find_toolchain(), tree, project).folder
        theirs = read_settings(folder)
    if tree and base is not None:
        asked, old = values, _values(theirs, every, ctx, [folder, checkout], lenient=True)
        values = at_least(old, asked, usual_steps(verb, project.gate_steps))
        edited = [key for key in _READ if is_edited(key, old, asked)]
        ignored = {key for key in asked | old if values.get(key) != asked.get(key)}
        standing.changes = describe_changes(ours, theirs, edited, ignored)
        standing.base_properties = Path(old["properties"]) if "properties" in edited else None
        standing.base_scenarios = Path(old["scenarios"]) if "scenarios" in old else None
        standing.later_config = Path(asked["config"]) if "config" in ignored & asked.keys() else None
    standing.accepted = newly_accepted(ours, theirs)
    if used := [key for key in values if key in wanted]:
        tell(f"From {checkout / FILE_NAME}: {', '.join(used)}")
    return defaults | {own[key].name: values[key] for key in used}


def standing_of(context: typer.Context) -> Standing:
    standing: Standing = context.meta[__name__]
    return standing


def _by_flag(command: Any) -> dict[str, Any]:
    return {flag[2:]: option for option in command.params for flag in option.opts if flag.startswith("--")}


def _working_tree(names: str | list[str] | None) -> Path | None:
    folders = (Path(os.path.expanduser(name)) for name in _each(names))  # noqa: PTH111 - pathlib's raises for an unknown user
    return next((each for each in folders if (each / "go.mod").exists()), None)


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
