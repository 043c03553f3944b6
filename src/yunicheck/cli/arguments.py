"""The checks on the arguments of every verb."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from typer.core import TyperCommand

from ..scenario.errors import BadInput
from ..scenario.files import note_input
from .settings import VERBS_WITH_SETTINGS, defaults_from_settings

_OUTPUTS = ("out", "output", "dump")


class Verb(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Refuses an empty value, which would be taken for the current folder or for a flag that was not given."""
        typed = self.make_parser(ctx).parse_args(list(args))[0]
        for option in self.params:
            flag = option.opts[0]
            # A command line that was refused is parsed a second time, only to learn its --out.
            matters = flag == "--out" if ctx.resilient_parsing else flag.startswith("--")
            if matters and "" in _each(typed.get(option.name or "")):
                raise BadInput(
                    f"{flag} is empty. If its value comes from a variable, check that the variable is set."
                )
        if self.name in VERBS_WITH_SETTINGS and not ctx.resilient_parsing and "help" not in typed:
            ctx.default_map = defaults_from_settings(ctx, typed)
        rest = super().parse_args(ctx, args)
        # Inputs are noted now, so that nothing overwrites them. Those in a folder are noted as they are read.
        for name, values in ctx.params.items():
            for value in _each(values):
                if name not in _OUTPUTS and isinstance(value, str | Path):
                    note_input(Path(value))
        return rest


def _each(value: object) -> Sequence[object]:
    return value if isinstance(value, list | tuple) else [value]
