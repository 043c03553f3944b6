"""A finding in JIRA's wiki markup, as the description of an issue."""

import re

import yaml

from ..reports.cards import FULL, Line, Part, plain_text
from ..reports.commands import Command
from ..reports.contents import finding_parts
from ..reports.wording import size_of, title_of, visible
from ..results.result import Finding
from ..scenario.writer import dump_scenario

# A hyphen inside a word strikes nothing through, and ids and names are full of them.
_ACTIVE = re.compile(r"[\\*_+^~{}\[\]|!#&]|\?(?=\?)|(?<!\w)-|-(?!\w)|\((?=.{1,4}\))|[:;](?=\S)")


def render(finding: Finding) -> str:
    facts = {
        "Seen on": finding.target.label,
        "Property": str(finding.signature),
        "Known as": finding.jira or "",
        "Affects": finding.scenario.affects,
    }
    blocks = [
        f"h2. {_text(title_of(finding))}",
        "\n".join(f"* *{name}:* {_text(value)}" for name, value in facts.items() if value),
        "h3. What happens",
        *map(_part, finding_parts(finding, FULL)),
        f"h3. To reproduce ({size_of(finding)})",
        "Save this as scenario.yaml:",
        _verbatim(_scenario(finding)),
        _part(Command("replay", "scenario.yaml", finding.target.flags)),
    ]
    return "\n\n".join(blocks) + "\n"


def _part(part: Part) -> str:
    if isinstance(part, Line):
        return "*What is wrong:* " * (part.kind == "strong") + _text(part.text)
    return _verbatim(plain_text(part))


def _text(text: str) -> str:
    """Escapes with HTML entities, since JIRA's backslash can escape neither itself nor a smiley."""
    return _ACTIVE.sub(lambda found: f"&#{ord(found[0])};", visible(text))


def _verbatim(text: str) -> str:
    return "{noformat}\n" + re.sub(r"(?i)\{(?=noformat)", "{ ", text.rstrip()) + "\n{noformat}"


def _scenario(finding: Finding) -> str:
    """Nothing can escape the end of a block, so a name that holds one is spelt with YAML's own escapes."""
    text = dump_scenario(finding.scenario)
    if "{noformat" not in text.lower():
        return text
    quoted = yaml.safe_dump(yaml.safe_load(text), default_style='"', sort_keys=False, width=10**6)
    return re.sub(r"(?i)\{(?=noformat)", r"\\x7b", re.sub(r'!!(?:int|float|bool) "([^"]*)"', r"\1", quoted))
