"""What every verb does before and after its own work."""

import signal
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import NoReturn

import typer

from ..catalogue.entries import Entry, built_in, read_folder
from ..reports.folder import OutputFolder
from ..reports.progress import TerminalProgress, announce
from ..reports.terminal import new_console, print_result
from ..results.result import Result
from ..scenario.errors import BadInput
from ..targets.driver.cache import cache_folder
from ..targets.spec import TargetSpec, choose_target

EXIT_STATUS = {"pass": 0, "fail": 1, "inconclusive": 3}
INTERRUPTED = "The run was interrupted."
_DEFAULT_OUT = Path("yunicheck-out")


def output_folder(out: Path | None, *cores: str | None) -> OutputFolder:
    """Unless asked to, we never write into a tree under test."""
    here = Path.cwd()
    in_tree = any(
        core and (Path(core) / "go.mod").exists() and here.is_relative_to(Path(core).resolve())
        for core in cores
    )
    return OutputFolder(out or (cache_folder() / "out" if in_tree else _DEFAULT_OUT))


def announced(doing: str) -> AbstractContextManager[None]:
    return announce(new_console(stderr=True), doing)


def progress(folder: OutputFolder) -> TerminalProgress:
    return TerminalProgress(new_console(stderr=True), folder)


def target_from(
    core: str | None, defects: Sequence[str] | None = None, *, shim: str | None = None
) -> TargetSpec:
    return choose_target(core, defects or (), shim=shim, announce=announced)


def base_from(base: str | None, target: TargetSpec) -> TargetSpec | None:
    return None if base is None else target.at(base, announced)


def label_of(core: str | None, shim: str | None) -> str:
    """For a run that may end before it has its target."""
    return (
        " with ".join(f"{noun} {name}" for noun, name in (("shim", shim), ("core", core)) if name) or "model"
    )


def refuse_base_without_core(base: str | None, core: object) -> None:
    if base is not None and not core:
        raise BadInput("--base compares two real cores or shims, so it needs --core or --shim too.")


def catalogue_from(folders: Sequence[Path] | None, no_catalogue: bool) -> tuple[Entry, ...]:
    if no_catalogue and folders:
        raise BadInput("--catalogue and --no-catalogue contradict each other.")
    own = [entry for folder in folders or () for entry in read_folder(folder)]
    return () if no_catalogue else (*own, *built_in())


@contextmanager
def reporting_failure(folder: OutputFolder, verb: str, target: str) -> Iterator[None]:
    """A run that ends without a result leaves reports that say so, and not those of the run before."""
    try:
        yield
    except typer.Exit:
        raise
    except (Exception, KeyboardInterrupt) as error:
        folder.save(Result(verb=verb, target=target, inconclusive=[str(error) or INTERRUPTED]))
        raise


def finish(result: Result, folder: OutputFolder) -> NoReturn:
    # The work is done, and an interrupt now could only lose it.
    handlers = {number: signal.signal(number, signal.SIG_IGN) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        folder.save(result)
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
    print_result(new_console(), result, folder.path)
    raise typer.Exit(EXIT_STATUS[result.verdict])
