"""The `yunicheck` command."""

import traceback
from collections.abc import Callable
from importlib.metadata import version
from inspect import signature
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from ..reports.terminal import new_console, say, say_lines, tell
from ..results.result import INTERRUPTED, Result
from ..scenario.errors import BadInput, BadScenario, CannotRun
from ..scenario.files import guarding_inputs
from . import auditing, bisecting, exporting, listing, scenarios, searching, verifying
from .arguments import Verb
from .reporting import ReportingCommand, reporting_misuse
from .signals import stop_as_on_ctrl_c
from .streams import guard_streams


class _Verbs(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        with guarding_inputs(), reporting_misuse(ctx, args):
            return super().parse_args(ctx, args)

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        with reporting_misuse(ctx, args):
            return super().resolve_command(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        try:
            with guarding_inputs():
                return super().invoke(ctx)
        except BadInput as error:
            show = say_lines if isinstance(error, BadScenario) else say
            show(new_console(stderr=True), f"yunicheck: {error}", "red")
            raise typer.Exit(2) from error
        except (CannotRun, KeyboardInterrupt) as error:
            say_lines(new_console(stderr=True), f"yunicheck: {str(error) or INTERRUPTED}", "red")
            raise typer.Exit(3) from error


app = typer.Typer(
    cls=_Verbs,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _verb(name: str, function: Callable[..., Result | None], help: str | None = None) -> None:
    command = ReportingCommand if "out" in signature(function).parameters else Verb
    app.command(name, help=help, cls=command)(function)


_verb("check", searching.search, searching.CHECK_HELP)
_verb("fuzz", searching.search, searching.FUZZ_HELP)
_verb("replay", scenarios.replay)
_verb("audit", auditing.audit)
_verb("shrink", scenarios.shrink)
_verb("bisect", bisecting.bisect)
_verb("export", exporting.export)
_verb("explore", verifying.explore)
_verb("prove", verifying.prove)
_verb("conform", verifying.conform)
_verb("list", listing.list_topics)


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"yunicheck {version('yunicheck')}")
        raise typer.Exit


@app.callback()
def _about(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """A model checker and fuzz harness for the Apache YuniKorn scheduler.

    Exit status: 0 nothing new, 1 a new finding, 2 bad input, 3 could not run or inconclusive.
    """


def main() -> None:
    stop_as_on_ctrl_c()
    guard_streams()
    try:
        app(prog_name="yunicheck")
    except CannotRun as error:
        # From --help or --version, which no verb prints.
        tell(f"yunicheck: {error}", "red")
        raise SystemExit(3) from None
    except Exception:
        # Python's own status for this is 1, which would read as a finding.
        traceback.print_exc()
        tell("yunicheck: this is a bug in yunicheck, not in what it tested.", "red")
        raise SystemExit(3) from None
