"""A verb with `--out`. However it ends, the reports in that folder are about this run."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from difflib import get_close_matches
from itertools import product
from pathlib import Path
from typing import Any, NoReturn

import typer

from ..reports.annotations import annotations
from ..reports.folder import OutputFolder, has_reports, withdraw_state
from ..reports.terminal import new_console, print_result, tell
from ..results.result import INTERRUPTED, Result
from ..scenario.errors import BadInput, CannotRun
from ..targets.driver.cache import cache_folder
from .arguments import Verb
from .signals import uninterrupted

EXIT_STATUS = {"pass": 0, "fail": 1, "inconclusive": 3}
_USUAL = Path("yunicheck-out")
_UNFINISHED = "The run has not finished. It is still going, or it was killed."
_LENIENT: dict[str, Any] = {"resilient_parsing": True, "ignore_unknown_options": True}


class ReportingCommand(Verb):
    """Its function finds the folder in `context.obj`, and returns a result."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if ctx.resilient_parsing:
            return super().parse_args(ctx, args)
        with reporting_misuse(ctx.parent, [ctx.info_name, *args]):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> NoReturn:
        began, path = time.monotonic(), _path(ctx.params)
        if ctx.params["out"] is None:
            _link_into_build(path)
        if ctx.params.get("anonymise"):
            _withdraw_real_names(path)
        folder = ctx.obj = OutputFolder(path, with_state="anonymise" in ctx.params)
        try:
            folder.save_reports(_no_result(ctx, _UNFINISHED))
            result: Result = super().invoke(ctx)
        except (Exception, KeyboardInterrupt) as error:
            with uninterrupted(), suppress(CannotRun):
                folder.save(_no_result(ctx, str(error) or INTERRUPTED))
            raise
        result.seconds = time.monotonic() - began
        try:
            with uninterrupted(), _no_pass_unless_written(result, folder):
                folder.save(result)
        finally:
            result.seconds = time.monotonic() - began
            with _no_pass_unless_written(result, folder):
                print_result(new_console(), result, folder.path)
                if os.environ.get("GITHUB_ACTIONS") == "true":
                    _annotate(result)
        raise typer.Exit(EXIT_STATUS[result.verdict])


@contextmanager
def reporting_misuse(root: Any, words: list[str]) -> Iterator[None]:
    """A command line that cannot be read must not leave an earlier run's verdict in its --out folder."""
    words = list(words)
    try:
        yield
    except (typer.Exit, CannotRun):
        raise
    except Exception as error:
        # A mistyped command makes no folder, and its own message matters more than one about the folder.
        with suppress(BadInput, CannotRun):
            if context := _as_meant(root, words):
                path = _path(context.params)
                if get_close_matches("--anonymise", words, cutoff=0.75):
                    _withdraw_real_names(path)
                if has_reports(path):
                    reason = error.format_message() if hasattr(error, "format_message") else str(error)
                    OutputFolder(path).save(_no_result(context, reason))
        raise


def _as_meant(root: Any, words: list[str]) -> Any:
    """Parses the words for the most similar verb. None if that verb writes no reports."""
    verbs = root.command.commands
    near = get_close_matches(words[0].lower(), verbs, n=1) if words else []
    reports = bool(near) and isinstance(verbs[near[0]], ReportingCommand)
    name = near[0] if reports else "check"
    context = verbs[name].make_context(name, words[bool(near) :], root, **_LENIENT)
    lacks_verb = not near and any(_named(context.params, noun) for noun in ("core", "shim"))
    return context if reports or lacks_verb or context.params["out"] else None


def _withdraw_real_names(path: Path) -> None:
    """So that, however the run ends, the user cannot attach an earlier state.yaml with real names to a ticket."""
    for note in withdraw_state(path):
        tell(note, "yellow")


def _annotate(result: Result) -> None:
    """Written as bytes, since standard output escapes every workflow command that is written as text."""
    sys.stdout.flush()
    sys.stdout.buffer.write("".join(f"{line}\n" for line in annotations(result)).encode())
    sys.stdout.buffer.flush()


@contextmanager
def _no_pass_unless_written(result: Result, folder: OutputFolder) -> Iterator[None]:
    try:
        yield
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
    trees = [Path(each) for noun in ("core", "shim", "base") for each in _named(flags, noun)]
    inside = any((tree / "go.mod").exists() and Path.cwd().is_relative_to(tree.resolve()) for tree in trees)
    return Path(flags["out"] or (cache_folder() / "out" if inside else _USUAL))


def _link_into_build(path: Path) -> None:
    """In any other checkout of YuniKorn, the folder is a link into build/.

    `make license-check` wants a licence in every .yaml, .md and .html. It skips build/, and follows no link.
    """
    for root in (Path.cwd(), *Path.cwd().parents) if path == _USUAL else ():
        # There may be no go.mod, or a folder of that name already.
        with suppress(OSError):
            if b"module github.com/apache/yunikorn-" in (root / "go.mod").read_bytes():
                if not Path.cwd().is_relative_to(root / "build"):
                    path.symlink_to(os.path.relpath(root / "build" / Path.cwd().relative_to(root) / path))
                return


def _no_result(context: Any, reason: str) -> Result:
    flags = context.params
    sides = [[f"{noun} {each}" for each in _named(flags, noun)] for noun in ("shim", "core")]
    target = ", ".join(" with ".join(pair) for pair in product(*filter(None, sides))) or "model"
    config = str(flags["config"]) if flags.get("config") else None
    return Result(verb=context.info_name, target=target, config=config, inconclusive=[reason])
