"""junit.xml. It has a failure or an error exactly when the run does not pass."""

from collections.abc import Iterator
from pathlib import Path

from junitparser import Error, Failure, JUnitXml, Skipped, TestCase, TestSuite

from ..results.audit import Observation
from ..results.result import Finding, Result
from . import audit, commands, wording
from .rightness import what_is_right
from .story import difference_lines, story_text
from .suspects import suspect_lines
from .text import visible


def render(result: Result, out: Path) -> str:
    suite = TestSuite(f"yunicheck {result.verb}")
    for name, value in (
        ("target", result.target),
        ("base", result.base),
        ("config", result.config),
        ("seed", result.seed),
    ):
        if value is not None:
            suite.add_property(name, visible(str(value)))
    suite.add_testcases(list(_cases(result, out)))
    document = JUnitXml("yunicheck")
    document.add_testsuite(suite)
    document.update_statistics()  # type: ignore[no-untyped-call]
    # junitparser itself writes only to a file, and in place.
    return f"<?xml version='1.0' encoding='utf-8'?>\n{document.tostring().decode()}\n"  # type: ignore[no-untyped-call]


def _cases(result: Result, out: Path) -> Iterator[TestCase]:
    yield _whole_run(result)
    yield from map(_observation, result.observations)
    for finding in result.worst_first():
        yield _finding(finding, result, out)
    for difference in result.differences:
        heading = visible(wording.difference_heading(difference))
        outcome = (Failure if result.fails_on_difference else Skipped)(heading, "difference")
        replay = visible(commands.for_difference(difference, result).with_how(out))
        outcome.text = "\n".join([*difference_lines(difference), "", replay])
        case = TestCase(heading, "yunicheck.difference", 0)
        case.result = [outcome]
        yield case
    for each in result.replayed:
        if each.outcome == "pass":
            yield TestCase(visible(f"{each.name} on {each.target}"), "yunicheck.replay", 0)


def _whole_run(result: Result) -> TestCase:
    """Keeps one name from run to run, and passes when the run was complete."""
    case = TestCase("the run is conclusive", f"yunicheck.{result.verb}", round(result.seconds, 3))
    if result.doubts:
        error = Error(visible(result.doubts[0]), "inconclusive")
        error.text = visible("\n".join(result.doubts), "\n")
        case.result = [error]
    told = [wording.headline(result), *result.notes]
    told += [f"{heading}: {line}" for heading, lines in wording.remarks(result).items() for line in lines]
    told += [wording.HOW_TO_ACCEPT, *lines.split("\n")] if (lines := wording.to_accept(result)) else []
    case.system_out = "\n".join(map(visible, told))
    return case


def _observation(finding: Observation) -> TestCase:
    case = TestCase(visible(finding.signature.partition(": ")[2]), f"yunicheck.{finding.property}", 0)
    card = audit.finding_card(finding, audit.PAGE)
    kind = Failure if finding.severity == "error" else Skipped
    outcome = kind(visible(f"{card.facts}. {finding.mismatch.text}"), finding.property)
    outcome.text = visible(audit.as_text(card), "\n")
    case.result = [outcome]
    return case


def _finding(finding: Finding, result: Result, out: Path) -> TestCase:
    name = finding.signature.summary() + (
        f" [{finding.origin} on {finding.target.label}]" * bool(finding.origin)
    )
    name += (
        f" ({finding.signature.tag})" * bool(finding.signature.tag)
        + " [with other queues]" * finding.elsewhere
    )
    case = TestCase(visible(name), f"yunicheck.{finding.signature.property}", 0)
    text = finding.violation.mismatch.text
    standing = wording.standing(finding) + " (a warning)" * (finding.severity == "warning")
    outcome = (Failure if result.fails_on(finding) else Skipped)(
        visible(f"{standing}. {text}"), finding.signature.property
    )
    parts = [
        visible(finding.scenario.title),
        story_text(finding),
        visible(text),
        visible(what_is_right(finding)),
        visible(wording.why(finding)),
        "\n".join(suspect_lines(finding)),
        visible(commands.for_finding(finding).with_how(out)),
    ]
    outcome.text = "\n\n".join(filter(None, parts))
    case.result = [outcome]
    return case
