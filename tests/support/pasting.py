"""The stacks that the catalogue's scenarios make Go print, and what logs, JIRA and mail do to such a text."""

import html
import json
import quopri
import re
import textwrap
from functools import cache

from yunicheck.catalogue.entries import look_up
from yunicheck.run.playing import play


@cache
def printed(spec, bug):
    """With the violation that the run itself saw. A panic is printed, and other stacks come in a reply."""
    scenario, replies = look_up(bug)[0].scenario, []
    with spec.open() as target:
        tap, decode = target.tap("dpanic"), target._decode
        target._decode = lambda line: replies.append(decode(line)) or replies[-1]
        run = play(target, scenario, persist=True)
        output = tap.take_output()
    violation = next(each for each in run.violations if any(map(each.signature.matches, scenario.shows)))
    if violation.mismatch.label == "panic":
        return output[output.index("panic: ") :], violation
    return next(
        each.crash.stacks if each.crash else each.stacks for each in replies if each.crash or each.locks
    ), violation


def waited(text, minutes):
    """Virtual time does not count towards Go's own clock."""
    return re.sub(
        r"^(goroutine \d+ [^\[\n]*\[(?!run)[^\],]*)", rf"\1, {minutes} minutes", text, flags=re.MULTILINE
    )


def as_curl_writes(text):
    """With `> file 2>&1`. Its progress meter comes between blocks of the answer, which end anywhere."""
    meter = "\r100 10500  100 10500    0     0   126M      0 --:--:-- --:--:-- --:--:--  126M"
    heading = (
        "  % Total    % Received % Xferd  Average Speed   Time    Time     Time  Current\n"
        "                                 Dload  Upload   Total   Spent    Left  Speed\n"
    )
    *blocks, last = re.findall(".{1,200}", text, re.DOTALL)
    return f"{heading}{meter}{meter.join(blocks)}{meter}\n{last}"


def _each_line(change):
    return lambda text: "\n".join(map(change, text.split("\n")))


def _mailed(line):
    return " \n".join(
        textwrap.wrap(line.replace("\t", "        "), 78, break_long_words=False, break_on_hyphens=False)
    )


def _versioned(text):
    return re.sub(
        r"^\t\S*?/pkg/", "\t/go/pkg/mod/github.com/apache/yunikorn-core@v1.8.0/pkg/", text, flags=re.MULTILINE
    )


_LOG_LINE = '2025-01-01T10:00:00.000Z\tINFO\tcore.scheduler\tscheduler/context.go:100\tan ordinary line\t{"appID": "job"}\n'
_CAUSE = r"panic: (.*)\n\[signal.*\n\n"

WAYS = {
    "clean": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "in a log": lambda text: _LOG_LINE * 3 + text + "\n" + _LOG_LINE,
    "from curl with 2>&1": as_curl_writes,
    "with timestamps": _each_line(lambda line: f"2025-01-01T10:00:00.123456789Z stderr F {line}"),
    "as docker keeps it": _each_line(
        lambda line: json.dumps({"log": line + "\n", "stream": "stderr"}).replace("\\t", "\\u0009")
    ),
    "with its pod": _each_line(lambda line: f"[pod/yunikorn-scheduler-5d9c7b/yunikorn-scheduler-k8s] {line}"),
    "in colour": _each_line(lambda line: f"\x1b[32myunikorn-0\x1b[0m {line}"),
    "from a journal": _each_line(lambda line: f"Feb 19 03:00:00 host yunikorn[2456]: {line}"),
    "with line numbers": lambda text: "".join(
        f"{n:5} {line}\n" for n, line in enumerate(text.split("\n"), 8)
    ),
    "exported as CSV": _each_line(lambda line: f'"2025-01-01 10:00:00.290","yunikorn-0","{line}"'),
    "under a title": lambda text: (
        f"Summary: panic: nil pointer\n\nWe saw a panic: it restarted. The log:\n{text}"
    ),
    "with a reply that quotes it": lambda text: f"{text}\n\n{textwrap.indent(text, '> ')}",
    "logged by Kubernetes": lambda text: re.sub(
        _CAUSE, r'E0611 1 runtime.go:78] Observed a panic: "x" (\1)\n', text
    ),
    "logged by a newer Kubernetes": lambda text: re.sub(
        _CAUSE, r'E0611 1 panic.go:262] "Observed a panic" panic="\1" panicGoValue="x" stacktrace=<\n', text
    ),
    "through JIRA's editor": lambda text: _each_line(lambda line: "{{" + line + "}}")(
        text.replace("*", "{*}")
    ),
    "as a log service's event": lambda text: json.dumps({"timestamp": 1735725600000, "message": text}),
    "as one JSON string": lambda text: json.dumps({"message": text}),
    "joined": lambda text: " ".join(text.split()),
    "joined without spaces": lambda text: re.sub(r"\n\t?", "", text),
    "wrapped by a terminal": _each_line(lambda line: "\n".join(re.findall(".{1,61}", line))),
    "wrapped by mail": _each_line(_mailed),
    "quoted twice": lambda text: textwrap.indent(_each_line(_mailed)(text), "> > ", lambda _: True),
    "quoted-printable": lambda text: quopri.encodestring(text.encode()).decode(),
    "escaped by JIRA": lambda text: (
        "It died:\n{code:java}\n" + re.sub(r"([{}\[\]*_])", r"\\\1", text) + "{code}"
    ),
    "without its stars": lambda text: text.replace("*", ""),
    "with JIRA's links": lambda text: re.sub(r"github\.com/[\w/.-]+", r"[\g<0>|http://\g<0>]", text),
    "with a mailer's links": lambda text: re.sub(r"github\.com/[\w/.-]+", r"\g<0> <http://\g<0>>", text),
    "from a mail archive": lambda text: re.sub(r"[\w-]+@v[\d.]+", "[email\xa0protected]", _versioned(text)),
    "from a web page": lambda text: html.escape(text).replace("\t", "&nbsp;&nbsp;").replace("\n", "<br>"),
    "of a fork": lambda text: text.replace("github.com/apache/", "github.com/elsewhere/incubator-"),
}
