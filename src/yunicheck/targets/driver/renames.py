"""Private names that the driver needs, and how a checkout says that it has changed them."""

import json
import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from pathlib import Path

from msgspec import Struct

from ...scenario.errors import CannotRun
from .settings import FILE_NAME, Setting, read_settings
from .source import Source

_SYMBOL = r"(?P<owner>github\.com/apache/\S+/(?P<package>\w+)\.(?:\(\*(?P<type>\w+)\)\.)?)(?P<name>\w+)"
_LINK = re.compile(rf"(?P<directive>//go:linkname \w+ ){_SYMBOL}")
_UNDEFINED = re.compile(rf"relocation target {_SYMBOL} not defined")
_UNKNOWN = "NEW_NAME"
REMOVED = "none"
BUILD_TAG = "yunicheck"


class Misfit(Struct, frozen=True):
    """A field or a function that is not as the driver expects."""

    key: str
    """Our name for it, as in the settings file."""
    problem: str
    candidates: tuple[str, ...] = ()
    """The fields of the right type that the driver does not read otherwise."""
    package: str = ""
    """Its import path."""
    retyped: bool = False
    method: str = ""
    """With this one, a checkout can supply a field's value..."""
    gives: str = ""
    """...as this Go type."""


def _key(symbol: re.Match[str]) -> str:
    return ".".join(filter(None, symbol.group("package", "type", "name")))


class Renames:
    def __init__(self, sources: Sequence[Source]) -> None:
        """A shim comes before its core."""
        self._sources = sources
        self._settings = {
            each.key: each for source in sources for each in read_settings(source.folder) if each.is_rename
        }
        self.removed = {key for key, each in self._settings.items() if each.value == REMOVED}
        self.names = {
            key: _identifier(each) for key, each in self._settings.items() if key not in self.removed
        }

    def relinked(self, go: str) -> str:
        return _LINK.sub(
            lambda link: link["directive"] + link["owner"] + self.names.get(_key(link), link["name"]), go
        )

    def go_map(self) -> str:
        pairs = ", ".join(f"{json.dumps(key)}: {json.dumps(name)}" for key, name in self.names.items())
        return f"map[string]string{{{pairs}}}"

    def apply(self, package: Path) -> None:
        """To a copy of the driver's Go files."""
        for file in package.glob("*.go"):
            go = self.relinked(file.read_text("utf-8"))
            if file.name == "checkout.go":
                go = go.replace("map[string]string{}", self.go_map())
            file.write_text(go, "utf-8")

    def refuse_unknown(self, fields: Iterable[str]) -> None:
        """A misspelt key would otherwise do nothing, without a word."""
        files = Path(__file__).parents[1].rglob("*.go")
        known = {*fields, *(_key(link) for file in files for link in _LINK.finditer(file.read_text("utf-8")))}
        for key, setting in self._settings.items():
            if key not in known:
                [nearest] = get_close_matches(key, known, n=1, cutoff=0)
                raise setting.error(f"the driver needs nothing called {key!r}; did you mean {nearest!r}?")

    def refuse(self, misfits: Sequence[Misfit]) -> None:
        """Says which lines would put them right."""
        told = []
        for each in misfits:
            others = f" Fields of that type: {', '.join(each.candidates)}." * bool(each.candidates)
            if each.key in self._settings:
                raise self._settings[each.key].error(f"{each.problem}.{others}")
            source = self._sources[0 if "-k8shim/" in each.package else -1]
            told.append(f"The driver does not fit {source.project.noun} {source.label}: {each.problem}.")
            if source.version:
                told.append(source.project.oldest)
                continue
            if not each.retyped:
                name = each.candidates[0] if len(each.candidates) == 1 else _UNKNOWN
                told.append(f"If it was renamed, add this line to {FILE_NAME} at the top of the checkout:")
                told.append(f"`{each.key}: {name}`")
                told += [f"Write its new name for {_UNKNOWN}.{others}"] * (name == _UNKNOWN)
            if each.method:
                told += _how_to_supply(each)
        if told:
            raise CannotRun("\n".join(told))


def _how_to_supply(field: Misfit) -> list[str]:
    package, owner, name = field.key.split(".")
    file = f"pkg/{field.package.partition('/pkg/')[2]}/{BUILD_TAG}.go"
    return [
        f"{'Supply' if field.retyped else 'Otherwise supply'} its value in {file}, which only yunicheck builds:",
        f"//go:build {BUILD_TAG}",
        "",
        f"package {package}",
        "",
        f"func (x *{owner}) {field.method}() {field.gives} {{",
        f"    return ... // what {name} held. Take no lock, and change nothing.",
        "}",
        *["T is the struct that it pointed to."] * ("*T" in field.gives),
    ]


def _identifier(setting: Setting) -> str:
    if not (isinstance(setting.value, str) and setting.value.isidentifier()):
        raise setting.error(f"{setting.key} must be followed by its new name alone, without package or type")
    return setting.value


def undefined_in(linker_output: str, names: dict[str, str]) -> list[Misfit]:
    """The functions that the linker missed. It knows a renamed one by its new name."""
    ours = {f"{key.rpartition('.')[0]}.{name}": key for key, name in names.items()}
    symbols = {_key(symbol): symbol for symbol in _UNDEFINED.finditer(linker_output)}
    return [
        Misfit(ours.get(key, key), f"there is no function {key}", package=symbol["owner"])
        for key, symbol in sorted(symbols.items())
    ]
