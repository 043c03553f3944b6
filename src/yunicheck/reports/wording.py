"""How messages and findings are put into words. Each report escapes the text itself."""

from collections.abc import Sequence

from msgspec.json import encode

from ..results.audit import Observation
from ..results.coverage import Coverage
from ..results.differences import Difference
from ..results.result import NONE_RAN, OLD, STATUSES, UNTESTED, Finding, Result
from ..run.violation import Violation
from ..scenario.operations import GOROUTINES
from ..scenario.scenario import Scenario
from ..scenario.snapshot import Message, Paused
from ..scenario.writer import dump_scenario
from ..targets.driver.settings import FILE_NAME

HOW_TO_ACCEPT = (
    f"If this is intended, add these lines to {FILE_NAME} in the same change, each with its reason:"
)
_CALLERS_SHOWN = 3
JIRA_ID = r"\bYUNIKORN-[0-9]+\b"
JIRA_ADDRESS = "https://issues.apache.org/jira/browse/"
_DUMPED: dict[str, str] = {}


def visible(text: str, keep: str = "") -> str:
    """Spells out control characters. XML forbids most, and the rest could hide or reorder what is near."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() or each in keep else repr(each)[1:-1] for each in text)


def scenario_text(scenario: Scenario) -> str:
    """Writing YAML is most of what the reports cost, and each scenario is wanted three times."""
    key = repr(scenario)
    if key not in _DUMPED:
        _DUMPED[key] = dump_scenario(scenario)
    return _DUMPED[key]


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def first(items: Sequence[str], most: int) -> list[str]:
    return [*items[:most], f"and {len(items) - most:,} more"] if len(items) > most else [*items]


def duration(seconds: float) -> str:
    hours, rest = divmod(int(seconds), 3600)
    if hours >= 48:
        return f"{hours // 24:,} d"
    return f"{hours} h {rest // 60} min" if hours else f"{rest // 60} min" if rest >= 120 else f"{rest} s"


def describe_message(message: Message) -> str:
    name = message.key or message.app or message.node
    match message.kind:
        case "placed":
            return f"{name} placed on {message.node}"
        case "released":
            return f"{name} released" + ("" if message.reason == "stopped" else f" as {message.reason}")
        case "app-state":
            return f"{name} {message.reason}"
        case "outstanding":
            return f"{name} reported for autoscaling"
        case "withdrawn":
            return f"{name} withdrawn from autoscaling"
        case "node-accepted" | "app-accepted":
            return f"{name} accepted"
        case "reloaded":
            return "reloaded"
    return f"{name or 'reload'} rejected: {' '.join(message.text.split())}".removesuffix(": ")


def describe_stop(paused: Paused) -> str:
    held = f", holding the lock of {' and '.join(paused.holders)}" if paused.holders else ""
    return f"{GOROUTINES[paused.goroutine]} stops in {' < '.join(paused.functions[:_CALLERS_SHOWN])}{held}"


def title_of(finding: Finding) -> str:
    return finding.scenario.title or finding.signature.summary()


def standing(finding: Finding) -> str:
    """ "new", "known: YUNIKORN-3380" or "pre-existing"."""
    bug = finding.jira or finding.bug
    return f"{finding.status}: {'like ' * (not finding.is_sure)}{bug}" if bug else finding.status


def status(finding: Finding) -> str:
    return standing(finding) + " warning" * (finding.severity == "warning")


def also(other: Violation, finding: Finding) -> str:
    when = f"at step {other.step}" if other.step <= len(finding.scenario.steps) else "in the teardown"
    opening = "Also" if other.step == finding.violation.step else f"Then, {when}"
    return f"{opening} ({other.signature.property}): {other.mismatch.text}"


def why(finding: Finding) -> str:
    """The reason for its status, and how sure its cause is."""
    unsure = f"It has the symptom of {finding.jira or finding.bug}, but may have another cause."
    return " ".join(filter(None, (finding.why, unsure * (not finding.is_sure))))


def to_accept(result: Result) -> str:
    """The lines for the settings file that would accept every finding that keeps the change from passing."""
    if result.verb not in ("check", "fuzz") and not result.base:
        return ""
    findings = [each for each in result.worst_first() if result.fails_on(each) or each.status == "undecided"]
    signatures = [
        str(each.signature)
        for finding in findings
        for each in (finding.violation, *finding.also)
        if finding.target.driver and (each is finding.violation or each.on_base not in (None, "same"))
    ]
    signatures += [UNTESTED] * (NONE_RAN in result.inconclusive)
    entries = (f"  - finding: {encode(each).decode()}\n    because:\n" for each in dict.fromkeys(signatures))
    head = "  # At the end of its list `accepted`" if result.has_accepted else "accepted:"
    return f"{head}\n{''.join(entries)}".rstrip() if signatures else ""


def size_of(finding: Finding) -> str:
    steps = len(finding.scenario.steps)
    if finding.elsewhere:
        return f"{plural(steps, 'step')}, not with your queues"
    if finding.found_in_steps is None or finding.found_in_steps <= steps:
        return plural(steps, "step")
    return f"{finding.found_in_steps} steps shrunk to {steps}"


def difference_heading(difference: Difference) -> str:
    return f"{difference.origin}: " * bool(difference.origin) + difference.sentence


def difference_line(difference: Difference) -> str:
    return difference_heading(difference) + f" ({difference.function})" * bool(difference.function)


def where_it_parts(difference: Difference) -> str:
    when = f"at step {difference.step}" if difference.step else "at the start"
    where = f", in the changed function {difference.function}" if difference.function else ""
    return f"The change and the base first differ {when}{where}."


def _behaviour(result: Result) -> str:
    if result.differences:
        return f"Behaviour changed in {plural(len(result.differences), 'way')}"
    return f"Behaviour is unchanged in {plural(result.compared, 'step')}" if result.compared else ""


def summary(result: Result) -> str:
    """One line: what was run on what, and the outcome. A pass does not count the old findings."""
    if result.is_unchanged:
        return f"Nothing that is built differs between {result.target} and its base, {result.base}"
    passed = result.verdict == "pass"
    found = [each for each in result.findings if not (passed and each.status in OLD)]
    own = counts([*(each for each in found if not each.elsewhere), *result.observations]) or "no new findings"
    elsewhere = counts([each for each in found if each.elsewhere])
    ran, changed = (result.coverage and result.coverage.changed) or (0, 0)
    parts = (
        passed and _behaviour(result),
        f"{own} on {result.target}"
        + (f" against {result.base}" if result.base else "")
        + (f" with the queues of {result.config}" if result.config else ""),
        elsewhere and f"{elsewhere} with other queues",
        not passed and result.differences and plural(len(result.differences), "difference"),
        changed and f"{ran:,} of {plural(changed, 'changed statement')} ran",
    )
    return "; ".join(str(each) for each in parts if each)


def doubts_heading(result: Result) -> str:
    return "What this run could not decide" if result.verdict == "fail" else "Why this run is inconclusive"


def remarks(result: Result) -> dict[str, list[str]]:
    """The lists that every report shows besides findings and differences, by heading. None is empty."""
    rejected = [
        f"{each.scenario}{f' on {each.target}' * result.compares_versions}: step {each.step}: "
        + f"{each.kind} {each.name}".strip()
        + f": {' '.join(each.reason.split()) or 'no reason given'}"
        for each in result.rejected
    ]
    lists = {
        f"What the change alters in {FILE_NAME}": result.settings_changes,
        "Accepted": [
            f"{each.signature}. {each.why}" for each in result.findings if each.status == "accepted"
        ],
        "Slower than the base": [*map(str, result.slowdowns)],
        "Fixed by this change": result.fixed,
        "Partly fixed": [*map(str, result.partly_fixed)],
        "Catalogue entries that no longer fail": result.stale,
        "Unknown names": [f"{each.scenario}: {each.describe()}" for each in result.unknown_names],
        "Rejected by the scheduler": rejected,
    }
    return {heading: lines for heading, lines in lists.items() if lines}


def old_findings(result: Result, old: Sequence[Finding]) -> str:
    if result.config:
        return f"What happens with the queues of {result.config}"
    return f"Not new: {counts(old)}"


def headline(result: Result) -> str:
    return summary(result) + f" ({effort(result)})" * (not result.is_unchanged)


def counts(findings: Sequence[Finding | Observation]) -> str:
    return ", ".join(
        plural(count, f"{status} {noun}")
        for status in STATUSES
        for severity, noun in (("error", "finding"), ("warning", "warning"))
        if (count := sum(each.status == status and each.severity == severity for each in findings))
    )


def effort(result: Result) -> str:
    work = f"{plural(result.steps, 'step')} in {plural(result.sequences, 'sequence')}, "
    if result.compared:
        work = f"properties checked in {plural(result.steps, 'step')}, "
    elif (result.tables or result.audit) and not result.sequences:
        # An exhaustive search, a proof and an audit give their work in a table.
        work = ""
    return f"{work}{result.seconds:.1f} s in all" + ("" if result.seed is None else f", seed {result.seed}")


def coverage_in_words(coverage: Coverage) -> str:
    own, others = (
        ", ".join(f"{name} {reached / total:.0%}" for name, (reached, total) in packages.items() if total)
        for packages in (coverage.packages, coverage.other_packages)
    )
    return f"{coverage.fraction:.1%} ({own})" + f". Of other packages: {others}" * bool(others)
