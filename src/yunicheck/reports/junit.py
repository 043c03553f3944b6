"""junit.xml. It has a failure or an error exactly when the run does not pass."""

from collections.abc import Iterator
from pathlib import Path

from junitparser import Error, Failure, JUnitXml, Skipped, TestCase, TestSuite

from ..results.result import Finding, Result
from . import audit, contents, wording
from .cards import FULL, Card, Line, plain_text
from .wording import visible


def render(result: Result, out: Path) -> str:
    suite = TestSuite(f"yunicheck {result.verb}")
    for name in ("target", "base", "config", "seed"):
        if (value := getattr(result, name)) is not None:
            suite.add_property(name, visible(str(value)))
    suite.add_testcases(list(_cases(result, out)))
    document = JUnitXml("yunicheck")
    document.add_testsuite(suite)
    document.update_statistics()  # type: ignore[no-untyped-call]
    # junitparser itself writes only to a file, and in place.
    return f"<?xml version='1.0' encoding='utf-8'?>\n{document.tostring().decode()}\n"  # type: ignore[no-untyped-call]


def _cases(result: Result, out: Path) -> Iterator[TestCase]:
    yield _whole_run(result)
    for seen in result.observations:
        card = audit.finding_card(seen, FULL)
        yield _case(seen.signature.partition(": ")[2], card, seen.severity == "error", out)
    for finding in result.worst_first():
        yield _case(_name(finding), contents.finding_card(finding, FULL), result.fails_on(finding), out)
    for difference in result.differences:
        card = contents.difference_card(difference, result)
        yield _case(wording.difference_heading(difference), card, result.fails_on_difference, out)
    for each in result.replayed:
        if each.outcome == "pass":
            yield TestCase(visible(f"{each.name} on {each.target}"), "yunicheck.replay", 0)


def _whole_run(result: Result) -> TestCase:
    """A case with the same name in every run. It passes if the run was conclusive."""
    case = TestCase("the run is conclusive", f"yunicheck.{result.verb}", round(result.seconds, 3))
    if result.doubts:
        error = Error(visible(result.doubts[0]), "inconclusive")
        error.text = visible("\n".join(result.doubts), "\n")
        case.result = [error]
    lines = [wording.headline(result), *result.notes]
    lines += [f"{heading}: {line}" for heading, items in wording.remarks(result).items() for line in items]
    lines += [wording.HOW_TO_ACCEPT, *entries.split("\n")] if (entries := wording.to_accept(result)) else []
    case.system_out = "\n".join(map(visible, lines))
    return case


def _name(finding: Finding) -> str:
    name = finding.signature.summary()
    name += f" [{finding.origin} on {finding.target.label}]" * bool(finding.origin)
    name += f" ({finding.signature.tag})" * bool(finding.signature.tag)
    return name + " [with other queues]" * finding.elsewhere


def _case(name: str, card: Card, fails: bool, out: Path) -> TestCase:
    group = "difference" if card.severity == "difference" else card.title
    wrong = [each.text for each in card.parts if isinstance(each, Line) and each.kind == "strong"]
    message = f"{card.facts[0]}{' (a warning)' * (card.severity == 'warning')}. {wrong[0]}" if wrong else name
    outcome = (Failure if fails else Skipped)(visible(message), group)
    replay = [Line(card.replay.with_how(out))] if card.replay else []
    outcome.text = "\n\n".join(plain_text(each, out) for each in (*card.parts, *replay))
    case = TestCase(visible(name), f"yunicheck.{group}", 0)
    case.result = [outcome]
    return case
