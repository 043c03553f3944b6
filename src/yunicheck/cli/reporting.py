"""A verb with `--out`. However it ends, the reports in that folder are about this run."""

import os
import sys
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import Any, NoReturn

import typer

from ..reports.annotations import annotations
from ..reports.folder import OutputFolder, has_reports
from ..reports.terminal import new_console, print_result
from ..results.result import Result
from ..scenario.errors import BadInput, CannotRun
from ..targets.driver.cache import cache_folder
from .settings import WithStandingOptions
from .signals import uninterrupted

EXIT_STATUS = {"pass": 0, "fail": 1, "inconclusive": 3}
INTERRUPTED = "The run was interrupted."
_UNFINISHED = "The run has not finished. It is still going, or it was killed."
_DEFAULT_OUT = Path("yunicheck-out")
_LENIENT: dict[str, Any] = {"resilient_parsing": True, "ignore_unknown_options": True}


class ReportingCommand(WithStandingOptions):
    """Its function finds the folder in `context.obj`, and returns a result."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        given = list(args)
        try:
            return super().parse_args(ctx, args)
        except typer.Exit:
            raise
        except Exception as error:
            if not ctx.resilient_parsing:
                self._report_misuse(self.make_context(self.name, given, ctx.parent, **_LENIENT), error)
            raise

    def _report_misuse(self, context: Any, error: Exception) -> None:
        # A mistyped command makes no folder, and its own message matters more than one about the folder.
        with suppress(BadInput, CannotRun):
            if has_reports(path := _path(context.params)):
                told = error.format_message() if hasattr(error, "format_message") else str(error)
                OutputFolder(path).save(_no_result(context, told))

    def invoke(self, ctx: Any) -> NoReturn:
        folder = ctx.obj = OutputFolder(_path(ctx.params))
        try:
            folder.save_reports(_no_result(ctx, _UNFINISHED))
            result: Result = super().invoke(ctx)
        except (Exception, KeyboardInterrupt) as error:
            with uninterrupted(), suppress(CannotRun):
                folder.save(_no_result(ctx, str(error) or INTERRUPTED))
            raise
        try:
            _save(result, folder)
        finally:
            print_result(new_console(), result, folder.path)
            if os.environ.get("GITHUB_ACTIONS") == "true":
                _annotate(result)
        raise typer.Exit(EXIT_STATUS[result.verdict])


def _annotate(result: Result) -> None:
    """As bytes, since standard output defuses every workflow command in its text. These are escaped already."""
    sys.stdout.flush()
    sys.stdout.buffer.write("".join(f"{line}\n" for line in annotations(result)).encode())
    sys.stdout.buffer.flush()


def _save(result: Result, folder: OutputFolder) -> None:
    """A run whose reports are not all written has not passed."""
    with uninterrupted():
        try:
            folder.save(result)
        except CannotRun as error:
            result.inconclusive.append(str(error))
            with suppress(CannotRun):
                folder.save_reports(result)
            raise


def _named(flags: dict[str, Any], noun: str) -> list[str]:
    """`replay` takes several."""
    return [each for each in flags.get(f"{noun}s") or [flags.get(noun)] if each]


def _path(flags: dict[str, Any]) -> Path:
    """Unless asked to, we never write into a tree under test."""
    if flags["out"] is not None:
        return Path(flags["out"])
    trees = [Path(each) for noun in ("core", "shim", "base") for each in _named(flags, noun)]
    inside = any((tree / "go.mod").exists() and Path.cwd().is_relative_to(tree.resolve()) for tree in trees)
    return cache_folder() / "out" if inside else _DEFAULT_OUT


def _no_result(context: Any, reason: str) -> Result:
    flags = context.params
    sides = [[f"{noun} {each}" for each in _named(flags, noun)] for noun in ("shim", "core")]
    target = ", ".join(" with ".join(pair) for pair in product(*filter(None, sides))) or "model"
    config = str(flags["config"]) if flags.get("config") else None
    return Result(verb=context.info_name, target=target, config=config, inconclusive=[reason])
