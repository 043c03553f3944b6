"""What the file reports share: text that is safe to write, and the parts of a result that each shows."""

from msgspec.structs import replace

from ..scenario import operations as ops
from ..scenario.quantities import show_resources
from ..search.result import Finding, Result
from .story import Line, story

FRAMES_SHOWN = 20


def visible(text: str, keep: str = "") -> str:
    """Spells out control characters. XML forbids most, and the rest could hide or reorder what is near."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() or each in keep else repr(each)[1:-1] for each in text)


def by_importance(result: Result) -> list[Finding]:
    return sorted(
        result.findings, key=lambda each: (not result.fails_on(each), each.status != "new", each.severity)
    )


def _is_what_its_scenario_shows(finding: Finding) -> bool:
    """A scenario's title and cause are about the bug that it shows, and not about others that it happens to meet."""
    shows = finding.scenario.shows
    return any(map(finding.signature.matches, shows)) if shows else finding.severity == "error"


def title_of(finding: Finding) -> str:
    return (_is_what_its_scenario_shows(finding) and finding.scenario.title) or finding.signature.summary()


def cause_of(finding: Finding) -> str:
    return finding.scenario.cause if _is_what_its_scenario_shows(finding) else ""


def last_lines(finding: Finding, most: int) -> list[Line]:
    """The end of the story. Telling a step compares two whole states, so the others are never told."""
    last = finding.violation.step
    skipped = max(0, last - most)
    setup = finding.scenario.setup
    for moment in finding.trace[:skipped]:
        if isinstance(moment.op, ops.Reload) and all(m.kind != "reload-rejected" for m in moment.messages):
            setup = replace(setup, config=moment.op.config)
    end = replace(
        finding,
        trace=finding.trace[skipped:last],
        violation=replace(finding.violation, step=last - skipped),
        scenario=replace(finding.scenario, setup=setup),
    )
    return [replace(line, number=line.number + skipped) for line in story(end)]


def story_text(finding: Finding, most: int = 40) -> str:
    """The steps, the sum and the stacks, for a fixed-width font. Each step is one line."""
    lines = last_lines(finding, most)
    told = [f"  ({lines[0].number - 1:,} earlier steps)"] if lines and lines[0].number > 1 else []
    actions = [visible("drain: " * line.draining + line.action) for line in lines]
    width = min(60, max(map(len, actions), default=0))
    for line, action in zip(lines, actions, strict=True):
        number = f"{'>' if line.is_bad else ' '} {line.number:>{len(str(lines[-1].number))}}"
        told.append(f"{number}  {action:<{width}}  {visible('; '.join(line.effects))}".rstrip())
    mismatch = finding.violation.mismatch
    if mismatch.sum and len(mismatch.sum.parts) > 1:
        parts = " + ".join(f"{name} ({show_resources(size)})" for name, size in mismatch.sum.parts)
        told += ["", visible(f"{parts} = {show_resources(mismatch.sum.expected)}")]
    for stack in mismatch.stacks[:3]:
        told += ["", *(visible(f"{frame.function}  {frame.place}") for frame in stack[:FRAMES_SHOWN])]
    return "\n".join(told)


def version_table(result: Result) -> tuple[list[str], dict[str, list[tuple[str, str]]]]:
    """The targets, and for each scenario its outcome and detail on each. An interrupt leaves gaps."""
    targets = list(dict.fromkeys(each.target for each in result.replayed))
    cells = {(each.name, each.target): (each.outcome, each.detail) for each in result.replayed}
    rows: dict[str, list[tuple[str, str]]] = {
        name: [cells.get((name, target), ("not run", "")) for target in targets] for name, _ in cells
    }
    return targets, rows
