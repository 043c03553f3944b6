"""A description of a target. It is small enough to send to a worker, which opens the target itself."""

from collections.abc import Iterable
from contextlib import nullcontext, suppress
from os import PathLike, fspath
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from ..model.defects import DEFECTS
from ..scenario.errors import BadInput, CannotRun, ConfigRejected
from ..scenario.jira import jira_id
from ..scenario.property_file import PropertyFile
from ..scenario.scenario import DEFAULT_CONFIG, Kind, Setup
from ..scenario.snapshot import Crash
from .core.target import CoreTarget
from .driver.build import Announce, Driver, build_driver
from .driver.process import retry_if_killed
from .driver.renames import REMOVED, Renames
from .driver.settings import FILE_NAME
from .driver.source import CORE, SHIM, Project
from .model import ModelTarget
from .shim.build import build_shim_driver
from .shim.target import ShimTarget
from .target import News, Target

_PLAIN = Setup(DEFAULT_CONFIG)


class TargetSpec(Struct, frozen=True):
    driver: Driver | None = None
    """None for the model."""
    defects: frozenset[str] = frozenset()
    properties: PropertyFile | None = None
    """The user's own properties, which are checked in every run on it."""
    news: News = News()
    """Set only on a base: what the change has and this lacks."""

    def open(self) -> Target:
        kind = ShimTarget if self.project == SHIM else CoreTarget
        target = kind(self.driver) if self.driver else ModelTarget(self.defects)
        target.spec, target.properties, target.news = self, self.properties, self.news
        return target

    @property
    def project(self) -> Project:
        return self.driver.source.project if self.driver else CORE

    @property
    def kind(self) -> Kind:
        return self.project.noun if self.driver else "model"

    @property
    def gate_steps(self) -> int:
        """The size of a default `check`. The model has far less to reach, and a shim's steps cost more."""
        return self.project.gate_steps if self.driver else 100_000

    def at(self, revision: str, announce: Announce = nullcontext) -> "TargetSpec":
        """The same kind of target at another revision, which may be one of its tree's. A shim keeps its core."""
        if self.driver and self.project == SHIM:
            core = self.driver.core.label if self.driver.core else None
            other = choose_target(core, shim=revision, beside=self.tree, announce=announce)
        else:
            other = choose_target(revision, beside=self.tree, announce=announce)
        return replace(other, properties=self.properties)

    def start_up_crash(self, setup: Setup = _PLAIN) -> Crash | None:
        """The crash, if it crashes as it starts. A rejected configuration is not a crash."""
        with self.open() as target, suppress(ConfigRejected):
            return retry_if_killed(target.reset, setup).crash
        return None

    def require_start(self, role: str, setup: Setup = _PLAIN) -> None:
        """Raises CannotRun if it crashes as it starts.

        A base that cannot start would seem to have every bug of the change.
        """
        if crash := self.start_up_crash(setup):
            stack = [f"  {frame.function}  {frame.place}" for each in crash.stacks[:1] for frame in each]
            what = f"{role}, {self.label}, fails as it starts, so nothing can be compared with it."
            raise CannotRun("\n".join([what, f"{crash.kind}: {crash.text}", *stack]))

    @property
    def label(self) -> str:
        if self.driver:
            return " with ".join(f"{each.project.noun} {each.label}" for each in self.driver.sources)
        return f"model with {', '.join(sorted(self.defects))}" if self.defects else "model"

    @property
    def flags(self) -> tuple[str, ...]:
        """The arguments that choose it on the command line."""
        sources = self.driver.sources if self.driver else []
        pairs = [(f"--{each.project.noun}", each.label) for each in sources]
        pairs += [("--defect", defect) for defect in sorted(self.defects)]
        pairs += [("--properties", self.properties.name)] if self.properties else []
        return tuple(word for pair in pairs for word in pair)

    @property
    def tree(self) -> Path | None:
        return self.driver.source.folder if self.driver and self.driver.source.version is None else None

    def untested_against(self, base: "TargetSpec") -> tuple[list[str], list[str]]:
        """Notes, and reasons to be inconclusive, for the features that the base has and the change lacks.

        A feature is detected by its fields, so renaming one would silently stop the tests of that feature.
        A working tree must therefore say what became of such a field.
        """
        if not (self.driver and base.driver):
            return [], []
        ours, theirs = self.driver.description(), base.driver.description()
        lost = [name for name, present in ours.has.items() if theirs.has.get(name) and not present]
        if not lost:
            return [], []
        fields = [key for key, found in ours.fields.items() if theirs.fields.get(key) and not found]
        note = (
            f"Only the base has {', '.join(lost)}, which went untested: the change lacks {', '.join(fields)}."
        )
        removed = Renames(self.driver.sources).removed
        if self.tree and (unexplained := [key for key in fields if key not in removed]):
            hint = f"Add `{unexplained[0]}: NEW_NAME` to {FILE_NAME}, or `{unexplained[0]}: {REMOVED}` if it is gone."
            return [], [f"{note} {hint}"]
        return [note], []

    @property
    def notes(self) -> tuple[str, ...]:
        return (*self.driver.source.notes, *self.driver.description().notes) if self.driver else ()


def choose_target(
    core: str | None,
    defects: Iterable[str] = (),
    *,
    shim: str | None = None,
    beside: Path | None = None,
    announce: Announce = nullcontext,
) -> TargetSpec:
    """Builds the driver if need be. `shim`, or else `core`, may also be a git revision of the tree `beside`."""
    switched_on = frozenset(map(_defect, defects))
    if core is None and shim is None:
        return TargetSpec(None, switched_on)
    if switched_on:
        raise BadInput("A defect is a switch in the model, so it cannot be combined with a real core.")
    if shim is not None:
        return TargetSpec(build_shim_driver(shim, core, beside=beside, announce=announce))
    assert core is not None
    return TargetSpec(build_driver(core, beside=beside, announce=announce))


def _defect(written: str) -> str:
    name = jira_id(written)
    if name not in DEFECTS:
        raise BadInput(f"The model has no defect {written!r}. It has {', '.join(sorted(DEFECTS))}.")
    return name


def open_target(
    core: str | PathLike[str] | None = None,
    *,
    defects: Iterable[str] = (),
    shim: str | PathLike[str] | None = None,
) -> Target:
    """The model, or the real core or shim at a tag, a commit or in a working tree. Close it after use."""
    core_name, shim_name = (None if each is None else fspath(each) for each in (core, shim))
    return choose_target(core_name, defects, shim=shim_name).open()
