"""What the file reports share: text that is safe to write, and the parts of a result that each shows."""

from ..results.result import Finding, Result


def visible(text: str, keep: str = "") -> str:
    """Spells out control characters. XML forbids most, and the rest could hide or reorder what is near."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() or each in keep else repr(each)[1:-1] for each in text)


def by_importance(result: Result) -> list[Finding]:
    return sorted(
        result.findings, key=lambda each: (not result.fails_on(each), each.status != "new", each.severity)
    )


def title_of(finding: Finding) -> str:
    return finding.scenario.title or finding.signature.summary()


def version_table(result: Result) -> tuple[list[str], dict[str, list[tuple[str, str]]]]:
    """The targets, and for each scenario its outcome and detail on each. An interrupt leaves gaps."""
    targets = list(dict.fromkeys(each.target for each in result.replayed))
    cells = {(each.name, each.target): (each.outcome, each.detail) for each in result.replayed}
    rows: dict[str, list[tuple[str, str]]] = {
        name: [cells.get((name, target), ("not run", "")) for target in targets] for name, _ in cells
    }
    return targets, rows
