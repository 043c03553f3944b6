"""The Go in go/, and which parts of it and which imports a test needs."""

import re
from functools import cache
from pathlib import Path

from ...targets.driver.source import CORE
from ...targets.driver.workspace import INTERFACE

OWN = "OWN"
"""The prefix of top-level names. It is replaced with the test's name, since tests share a package."""

_STANDARD = "cmp errors fmt net/http/httptest os reflect regexp runtime/debug slices strconv strings sync"
_OF_THE_CORE = (
    "common/resources common/security entrypoint events log metrics metrics/history mock plugins scheduler "
    "scheduler/objects scheduler/policies scheduler/ugm webservice webservice/dao"
)
# In groups and in order, as YuniKorn's linter wants them.
_IMPORTS = (
    f"{_STANDARD} sync/atomic testing testing/synctest time unsafe".split(),
    [
        "github.com/julienschmidt/httprouter",
        "github.com/sasha-s/go-deadlock",
        "go.uber.org/zap",
        "go.uber.org/zap/zapcore",
        "gotest.tools/v3/assert",
    ],
    [
        *(f"{CORE.module}/pkg/{each}" for each in _OF_THE_CORE.split()),
        f"{INTERFACE}/lib/go/common",
        f"{INTERFACE}/lib/go/si",
    ],
)
# The core calls these methods, so they are needed where a test has one of these texts.
_CALLBACKS = {
    ".UpdateAllocation": r'rm\.(holding|failing|heard\("(placed|released|ask-))',
    ".UpdateApplication": r'rm\.(holding|failing|heard\("app-)',
    ".UpdateNode": r'rm\.(holding|failing|heard\("node-)',
    ".UpdateContainerSchedulingState": r'rm\.(isReported|heard\("(outstanding|withdrawn))',
    ".Predicates": r"rm\.refuse",
    ".PreemptionPredicates": r"rm\.refuse",
}
_DECLARED = re.compile(r"^(?:func (\(.*?\) )?|type )?(\w+)", re.MULTILINE)
_NOT_CODE = re.compile(r'("(?:\\.|[^"\\])*"|`[^`]*`|//(?!go:linkname).*)')


@cache
def _parts(file: str) -> dict[str, str]:
    """By name. A method's starts with a dot."""
    found = {}
    for source in (Path(__file__).parent / "go" / f"{file}.go.in").read_text("utf-8").strip().split("\n\n"):
        declared = _DECLARED.search(source)
        assert declared, source
        found["." * bool(declared[1]) + declared[2]] = source
    return found


def helpers_for(source: str) -> list[str]:
    """They go inside the test's function."""
    return _needed(_parts("helpers"), source, set())


def declarations_for(source: str) -> list[str]:
    callbacks = {name for name, sign in _CALLBACKS.items() if re.search(sign, source)}
    found = _needed(_parts("declarations"), source, callbacks)
    if "rm.holding" not in source and "rm.failing" not in source:
        found = [each.replace("rm.answer()", "nil") for each in found if ") answer() " not in each]
    return [_without_unused_fields(each, source + "".join(found)) for each in found]


def _needed(known: dict[str, str], source: str, wanted: set[str]) -> list[str]:
    unread = [source, *(known[name] for name in wanted)]
    while unread:
        code = code_of(unread.pop())
        names = {*re.findall(r"(?<=\brm)\.\w+", code), *re.findall(r"(?<![.\w])\w+", code)}
        unread += [known[name] for name in (names & known.keys()) - wanted]
        wanted |= names & known.keys()
    return [text for name, text in known.items() if name in wanted]


def _without_unused_fields(declaration: str, source: str) -> str:
    """The linter rejects them. The rest are aligned as by gofmt."""
    if not declaration.startswith("type "):
        return declaration
    lines = declaration.split("\n")
    fields = [line.split(maxsplit=1) for line in lines[1:-1]]
    kept = [each for each in fields if len(each) == 1 or f"rm.{each[0]}" in source]
    width = max((len(each[0]) for each in kept if len(each) > 1), default=0)
    body = [f"\t{each[0]:{width}} {each[1]}" if len(each) > 1 else f"\t{each[0]}" for each in kept]
    return "\n".join([lines[0], *body, lines[-1]])


def code_of(source: str) -> str:
    """Without its strings and comments."""
    return _NOT_CODE.sub("", source)


def renamed(source: str, names: dict[str, str]) -> str:
    """Only in code, since a user's names may be anything."""
    pieces = _NOT_CODE.split(source)
    for old, new in names.items():
        pieces[::2] = [each.replace(old, new) for each in pieces[::2]]
    return "".join(pieces)


def imports_of(source: str) -> str:
    code = code_of(source)
    used = set(re.findall(r"(?<![.\w])(\w+)\.[A-Z]", code))
    groups = ["".join(_import(path, used, "//go:linkname" in code) for path in group) for group in _IMPORTS]
    return "import (\n" + "\n".join(filter(None, groups)) + ")"


def _import(path: str, used: set[str], links: bool) -> str:
    name = path.rpartition("/")[2].removeprefix("go-")
    if name == "common":
        return f'\tsiCommon "{path}"\n' * ("siCommon" in used)
    if name in used:
        return f'\t"{path}"\n'
    return '\t_ "unsafe" // for go:linkname\n' * (name == "unsafe" and links)
