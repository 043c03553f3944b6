from functools import cache
from pathlib import Path

from msgspec import Struct

from ..scenario.errors import BadInput
from ..scenario.jira import jira_id
from ..scenario.operations import AddPod
from ..scenario.reader import load_scenario
from ..scenario.scenario import Scenario

_OURS = Path(__file__).parent / "bugs"
SEEDS = _OURS.with_name("seeds")
"""A folder for each bug, with further scenarios that show it."""


class Way(Struct, frozen=True):
    """One of the scenarios that show a bug."""

    path: Path
    scenario: Scenario


class Entry(Struct, frozen=True):
    name: str
    path: Path
    scenario: Scenario
    built_in: bool = False

    @property
    def label(self) -> str:
        return self.scenario.jira or self.name

    @property
    def ways(self) -> tuple[Way, ...]:
        """Its main scenario first."""
        return (Way(self.path, self.scenario), *(_seeds(self.name) if self.built_in else ()))

    @property
    def signatures(self) -> set[str]:
        return {signature for way in self.ways for signature in way.scenario.shows}

    @property
    def is_shims(self) -> bool:
        """Whether it is a built-in entry about a bug in the shim's own code."""
        return self.path.parent == _OURS / "shim"

    @property
    def ways_under_shim(self) -> tuple[Way, ...]:
        """The scenarios for `--shim`. One without `add-pod` is marked as such by the name shim.yaml."""
        return tuple(
            way
            for way in self.ways
            if self.is_shims
            or way.path.name == "shim.yaml"
            or any(isinstance(op, AddPod) for op in way.scenario.steps)
        )


def scenario_files(folder: Path) -> list[Path]:
    """Without hidden files, such as the ._ files that macOS leaves."""
    if not folder.is_dir():
        raise BadInput(f"{folder}: no such folder")
    files = [
        file
        for file in sorted(folder.rglob("*"))
        if file.suffix.lower() in (".yaml", ".yml")
        and not any(part.startswith(".") for part in file.relative_to(folder).parts)
    ]
    if not files:
        raise BadInput(f"{folder}: there are no .yaml files in it")
    return files


def read_folder(folder: Path) -> list[Entry]:
    return [Entry(file.stem, file, load_scenario(file)) for file in scenario_files(folder)]


@cache
def _seeds(folder: str) -> tuple[Way, ...]:
    return tuple(Way(file, load_scenario(file)) for file in sorted((SEEDS / folder).glob("*.yaml")))


@cache
def built_in() -> tuple[Entry, ...]:
    return tuple(Entry(file.stem, file, load_scenario(file), True) for file in scenario_files(_OURS))


def look_up(name: str) -> list[Entry]:
    """By JIRA id, which several entries may share, or by the name of an entry or of one that was folded into it."""
    jira, name = jira_id(name), name.lower()
    found = [entry for entry in built_in() if entry.name == name or (jira and entry.scenario.jira == jira)]
    folded = [file.parent.name for file in SEEDS.glob("*/*.yaml") if file.stem == name and not found]
    return found or [entry for entry in built_in() if [entry.name] == folded]
