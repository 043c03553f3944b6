"""A `pause` in stock Go. Holding a lock would stop both goroutines, so a hook on the logger stops just one."""

import re
from collections.abc import Iterator

from msgspec import Struct

from ...targets.driver.source import Source
from .literals import literal

_MARK = "The pause is set."
_LOGGED = re.compile(r"^\S+\t[A-Z]+\t(core[\w.]*)\t\S+\t([^\t\n]+)", re.MULTILINE)
_HANDLE = re.compile(r'(\w+) += &LoggerHandle\{.*name: "([\w.]+)"')


class LogLine(Struct, frozen=True):
    """Where the test stops a goroutine, as Go expressions."""

    handle: str
    level_key: str
    message: str


def handles_of(core: Source) -> dict[str, str]:
    """The variable for each logger's name."""
    text = (core.folder / "pkg/log/logger.go").read_text("utf-8", "replace")
    return {name: f"log.{variable}" for variable, name in _HANDLE.findall(text)}


def any_line(core: Source) -> LogLine:
    """The line that $LOGGER and $MESSAGE name, so that one build can try every line."""
    table = ", ".join(f"{literal(name)}: {handle}" for name, handle in handles_of(core).items())
    lookup = f'map[string]*log.LoggerHandle{{{table}}}[os.Getenv("LOGGER")]'
    chosen = f'func() *log.LoggerHandle {{ println("{_MARK}"); return {lookup} }}()'
    return LogLine(chosen, '"log.level"', 'os.Getenv("MESSAGE")')


def line_at(core: Source, logger: str, message: str) -> LogLine:
    return LogLine(handles_of(core)[logger], literal(f"log.{logger}.level"), literal(message))


def logged_after_the_pause(output: str) -> list[tuple[str, str]]:
    """Each logger and message, in a run of `any_line`."""
    return list(dict.fromkeys(_LOGGED.findall(output.partition(_MARK)[2].partition("Stopping")[0])))


def pause(line: LogLine) -> Iterator[str]:
    yield "// The first goroutine to log this stops there, which forces the order."
    yield f"logger, paused, resumed := log.Log({line.handle}), &atomic.Bool{{}}, make(chan struct{{}})"
    # The queue cleaner logs there by itself. This lock orders its reads after the write, for the race detector.
    is_shared = line.handle == "log.SchedPartition"
    yield from [
        'root := partition.GetQueue("root")',
        "root.Lock() // the queue cleaner uses this logger too",
    ] * is_shared
    yield "*logger = *logger.WithOptions(zap.Hooks(func(entry zapcore.Entry) error {"
    yield f"\tif entry.Message == {line.message} && paused.CompareAndSwap(false, true) {{"
    yield "\t\t<-resumed"
    yield "\t}"
    yield "\treturn nil"
    yield "}))"
    yield from ["root.Unlock()"] * is_shared


RESUME = ("close(resumed)", 'assert.Assert(t, paused.Load(), "nothing was paused")', "synctest.Wait()")
