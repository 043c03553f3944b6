"""Reading stacks that have been through a log, JIRA or mail.

Lines get wrapped and joined anywhere, so all white space is dropped, and what is left is read as a row of tokens.
A call is known by its function alone, since mail archives take a module's version for an address and hide it.
"""

import html
import re
from collections.abc import Iterator
from urllib.parse import unquote

from msgspec import Struct, field
from msgspec.structs import replace

from ...scenario.snapshot import Frame

PANIC, FATAL, DPANIC, LOGGED, EXCERPT = "panic", "fatal error", "DPanic", "logged", "excerpt"
GOROUTINE, ACCESS, HOLDER, WAITER, ORDER = "goroutine", "access", "holder", "waiter", "lock order"

# Most of a log. Nothing is lost with these, unless a stack follows one or was joined to it.
_PLAIN_LOG_LINE = re.compile(
    r"^.{0,120}?\b(?:DEBUG|INFO|WARN)(?:\t|\\t|  ).*\n(?!github\.com/)", re.MULTILINE
)
_REPAIRS = tuple(
    (re.compile(pattern, re.MULTILINE), repaired)
    for pattern, repaired in (
        (r"\r|\x1b\[[\d;]*m", ""),
        # Quoted-printable mail, but not the line of a race report.
        (r"(?<!=)=\n", ""),
        (r"=09|=20$", " "),
        (r"=3D", "="),
        (r"\\+[nr]|<br\s*/?>", "\n"),
        (r"\\+(?:t|u0009)", "\t"),
        (r"\\u003c", "<"),
        (r"\\(?=[^\w\s]|_)", ""),
        # What JIRA's editor puts around a mark that is not to be one.
        (r"\{([*_+-])\}", r"\1"),
        (r"^(?:[ \t]*>)+", ""),
        # Kubernetes' libraries log a panic in an informer's handler, in one of two ways.
        (r"Observed a panic: .{1,400}? \((.{1,400})\)$", r"\npanic: \1"),
        (r'"Observed a panic" panic="(.{1,400}?)"', r"\npanic: \1¦"),
        (r"\block\s+0x[0-9a-f]+", "lock¦"),
        (r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d[\d.]*(?:Z|[+-]\d\d:?\d\d)?(?: std(?:err|out) [FP])?", "¦"),
    )
)
_LINKS = re.compile(
    r"\|https?://[^\]]{1,500}\]|<https?://[^>]{1,500}>|\]\(https?://[^)]{1,500}\)|\{color[^}]{0,20}\}"
)
_TWO_LINES_OF_A_STACK = re.compile(r"^(.{1,200}?)goroutine \d+ \[.*\n(.*)", re.MULTILINE)
# After a word, "panic:" is the reporter's own, unless Go's words follow.
_HEADING = re.compile(
    r"""(?P<kind>panic(?:(?<![a-z]\ panic)(?<![a-z]:\ panic)|(?=:\s+runtime\s|\s+serving))|fatal\s+error)
        (?:\s+serving\s+\S+)?:\s+
        (?P<text>(?:(?!panic:|fatal\ error:).){1,400}?)
        (?=\[signal|\[recovered|goroutine\s*\d|\n\s*\n|¦|",|\Z)
      | \b(?P<level>DPANIC|ERROR|WARN)(?:\t|\ +(?=\S+\ +\S+\.go:\d))
        (?:\s*\S+\s+\S+\.go:\d+\s+)?(?P<message>[^\t\n{]{0,200}?)
        (?=[\t\n{]|POTENTIAL|github\.com|\Z)
      | ^(?P<many>\d{1,9})\ @\ 0x
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_NAME = r"(?:\(\*?\w{1,80}(?:\[\.\.\.\])?\)|\w{1,80}?(?:\[\.\.\.\])?)"
_FUNCTION = rf"{_NAME}(?:\.{_NAME}){{0,12}}"
_TOKEN = re.compile(
    rf"""\x00(?P<heading>\d+)\x00
      | yunikorn-(?:core|k8shim)[^/]{{0,60}}/(?P<folder>pkg(?:/[\w-]{{1,40}}){{1,6}})\.(?P<function>{_FUNCTION})
        (?:-fm|-range\d+)*(?=\(|github\.com|/|ingoroutine|\+0x|[¦"]|\Z)(?:\((?P<receiver>0x[0-9a-f]{{8,16}}))?
      | (?P<file>[\w-]{{1,80}}\.go):(?P<line>\d{{1,6}})(?P<taker>[a-z]\w{{0,40}}\.{_FUNCTION})(?:\?\?\?|\{{)
      | sync\.\(\*?(?P<mutex>RWMutex|Mutex)\)\.(?P<mode>R?Lock)
      | goroutine(?P<number>\d{{1,12}})(?:gp=\w{{1,40}}=\w{{1,9}}(?:=\w{{1,20}})?)?
        \[(?![\w.]*/)(?P<state>[^\]]{{1,200}})\]
      | (?P<access>(?:[Aa]tomic)?(?:[Rr]ead|[Ww]rite))
        (?:at0x[0-9a-f]{{1,16}}?)?by(?:goroutine(?P<by>\d{{1,12}})|maingoroutine):
      | Havebeentryingtolockitagainformorethan(?P<timeout>[\dhms.]{{1,20}}s)
        .{{0,120}}?goroutine(?P<waiter>\d{{1,12}})lock
      | Recursivelocking:.{{0,120}}?currentgoroutine(?P<again>\d{{1,12}})lock
      | Previousplacewherethelockwasgrabbed(?:.{{0,120}}?goroutine(?P<holder>\d{{1,12}})lock)?
      | happened(?P<order>before|after)
      | createdby(?=[\w.-]{{1,60}}/[\w./-]{{0,120}}?(?P<creator>\w{{1,40}}\.{_FUNCTION})ingoroutine\d)
      | (?P<end>createdby|createdat:|Othergoroutinesholdinglocks)
    """,
    re.VERBOSE,
)
# Every logged line and every lock passes through these.
_PLUMBING = ("log", "locking")
# go-deadlock gives a file's path from the working folder, which in a test is the package's own.
_OWN_FOLDER = re.compile(
    r"(?:(?:yunikorn-[^/]*|protected\]|\.\.)/|[¦<?})\"]|^)(?P<folder>pkg/(?!mod/)(?:[\w-]+/)*)?"
    r"(?:(?<=\.\./)[\w-]+/)?$"
)
_RELEASE = re.compile(r"yunikorn-core@(v[1-9]\d*\.\d+\.\d+)(?:-\d+)?/")
_SPACED = (
    "chan receive", "chan send", "IO wait", "GC worker", "finalizer wait", "nil chan", "no cases",
)  # fmt: skip


class Stack(Struct):
    kind: str
    """What it is the stack of."""
    text: str = ""
    """A crash's cause, a goroutine's state or the kind of an access."""
    number: int | None = None
    minutes: int = 0
    count: int = 1
    lock: str = ""
    """ "read" or "write", if it stands before a lock."""
    frames: list[Frame] = field(default_factory=list)
    """YuniKorn's only, innermost first."""
    receivers: list[str] = field(default_factory=list)
    """For each frame, the address of its first argument if Go gave one."""
    creator: str = ""
    """The function that started the goroutine, in whichever library."""
    called: str = ""
    """The text just above YuniKorn's innermost call, which has the path of the library that it has called."""
    release: str = ""
    """The core's, if a path in the same file gives it."""


def read_stacks(text: str) -> list[Stack]:
    """Empty unless some stack has a call in YuniKorn or a creator, or is a crash, whose calls may have been cut
    off.
    """
    if "yunikorn" not in text and "DEADLOCK" not in text and ".go:" not in text:
        return []
    headings: list[Stack] = []

    def set_aside(found: re.Match[str]) -> str:
        headings.append(_heading(found))
        return f"\x00{len(headings) - 1}\x00"

    row = _LINKS.sub("", "".join(_HEADING.sub(set_aside, _repaired(text)).split()))
    stacks = _once_each([each for each in _stacks(row, headings) if _is_whole(each)])
    if release := _RELEASE.search(row):
        stacks = [replace(each, release=release[1]) for each in stacks]
    return (
        stacks if any(each.frames or each.creator or each.kind in (PANIC, FATAL) for each in stacks) else []
    )


def _is_whole(stack: Stack) -> bool:
    """Not just a heading, as a ticket's title may be."""
    return bool(stack.frames) or stack.number is not None or stack.kind in (GOROUTINE, HOLDER, ORDER)


def _once_each(stacks: list[Stack]) -> list[Stack]:
    """A reply quotes a ticket again, and a log may hold several dumps. The longest wait is kept."""
    kept: dict[object, Stack] = {}
    for at, each in enumerate(stacks):
        identity = (each.number, *each.frames) if each.kind == GOROUTINE and each.number else at
        if identity not in kept or kept[identity].minutes < each.minutes:
            kept[identity] = each
    return list(kept.values())


def _repaired(text: str) -> str:
    text = _PLAIN_LOG_LINE.sub(lambda line: line[0] * ("/pkg/" in line[0] or "goroutine" in line[0]), text)
    text = unquote(html.unescape(text)).replace("\x00", "")
    for pattern, repaired in _REPAIRS:
        text = pattern.sub(repaired, text)
    return _without_margin(text)


def _without_margin(text: str) -> str:
    """A log viewer starts each line with a pod's name, a time or a number. Go starts one with "goroutine"."""
    if not (lines := _TWO_LINES_OF_A_STACK.search(text)):
        return text
    parts = re.findall(r"\d+|\S", lines[1])
    margin = "^" + "".join(r"[ \t]*+" + (r"\d++" if each.isdigit() else re.escape(each)) for each in parts)
    return re.sub(margin, "", text, flags=re.MULTILINE) if re.match(margin, lines[2]) else text


def _heading(found: re.Match[str]) -> Stack:
    if found["many"]:
        return Stack(GOROUTINE, count=int(found["many"]))
    if found["level"]:
        return Stack(DPANIC if found["level"] == "DPANIC" else LOGGED, " ".join(found["message"].split()))
    text = re.sub(r"0x[0-9a-f]{6,}", "0x…", " ".join(found["text"].split())).removesuffix("}}")
    text = text.removesuffix('"') if text.count('"') % 2 else text
    return Stack(PANIC if found["kind"] == PANIC else FATAL, text)


def _stacks(row: str, headings: list[Stack]) -> Iterator[Stack]:
    current, taking, done = Stack(EXCERPT), True, 0
    for token in _TOKEN.finditer(row):
        gap, done = row[max(done, token.start() - 300) : token.start()], token.end()
        # Go names the cause, and then the goroutine at fault.
        has_cause = current.kind in (PANIC, FATAL) and current.number is None and not current.frames
        if token["function"] and current.kind in (HOLDER, WAITER, ORDER):
            # The logger adds its own stack to go-deadlock's report.
            taking = False
        elif token["function"] or token["taker"]:
            if taking:
                _add_call(current, token, gap)
        elif token["mutex"]:
            if taking and not current.frames:
                current.lock = "read" if token["mode"] == "RLock" else "write"
        elif token["end"] or token["creator"]:
            current.creator, taking = token["creator"] or "", False
        elif token["number"] and has_cause and token["state"].startswith("running"):
            current.number = int(token["number"])
        elif not (
            token["heading"] and has_cause and headings[int(token["heading"])].kind not in (PANIC, FATAL)
        ):
            yield current
            current, taking = _opened_by(token, headings), True
    yield current


def _opened_by(token: re.Match[str], headings: list[Stack]) -> Stack:
    if token["heading"]:
        return headings[int(token["heading"])]
    if token["number"]:
        state, *more = token["state"].split(",")
        minutes = next(
            (int(found[1]) for each in more if (found := re.fullmatch(r"(\d{1,9})minutes", each))), 0
        )
        for words in _SPACED:
            state = state.replace(words.replace(" ", ""), words)
        return Stack(
            GOROUTINE, state.partition("labels:")[0].replace("(", " ("), int(token["number"]), minutes
        )
    if token["access"]:
        return Stack(ACCESS, token["access"].lower().replace("atomic", "atomic "), int(token["by"] or 1))
    if token["order"]:
        return Stack(ORDER, token["order"])
    if number := token["waiter"] or token["again"]:
        return Stack(WAITER, token["timeout"] or "", int(number))
    return Stack(HOLDER, number=int(token["holder"]) if token["holder"] else None)


def _add_call(stack: Stack, token: re.Match[str], gap: str) -> None:
    if token["taker"]:
        # go-deadlock gives the place first, and the package without its path.
        package, _, function = token["taker"].partition(".")
        # It names a function twice where a call was inlined into it.
        if not (own := _OWN_FOLDER.search(gap)) or token["taker"] in [
            each.function for each in stack.frames[-1:]
        ]:
            return
        place = f"{own['folder'] or ''}{token['file']}:{token['line']}"
    else:
        package, function = token["folder"].rpartition("/")[2], token["function"]
        after = token.string[token.end() : token.end() + 600]
        found = re.search(r"([\w-]*)/([\w-]+\.go):(\d{1,6})", after)
        # A library's closure that was inlined is named after its caller, and has a place of its own.
        place = f"{token['folder']}/{found[2]}:{found[3]}" if found and found[1] == package else ""
    if package not in _PLUMBING and ".gowrap" not in function:
        stack.called = stack.called if stack.frames else gap
        # JIRA takes a star for the start of bold text.
        stack.frames.append(Frame(f"{package}.{re.sub(r'[(][*]?', '(*', function)}", place))
        stack.receivers.append(token["receiver"] or "")
