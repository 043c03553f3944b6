"""A finding in JIRA's wiki markup, as the description of an issue."""

import re

import yaml

from ..reports import wording
from ..reports.commands import Command
from ..reports.rightness import what_is_right
from ..reports.story import story_text
from ..reports.suspects import suspect_lines
from ..reports.text import title_of, visible
from ..results.result import Finding
from ..scenario.writer import dump_scenario

_STEPS_SHOWN = 60
# A hyphen inside a word strikes nothing through, and ids and names are full of them.
_ACTIVE = re.compile(r"[\\*_+^~{}\[\]|!#&]|\?(?=\?)|(?<!\w)-|-(?!\w)|\((?=.{1,4}\))|[:;](?=\S)")


def render(finding: Finding) -> str:
    signature = finding.signature
    facts = {
        "Seen on": finding.target.label,
        "Property": str(signature),
        "Known as": finding.jira or "",
        "Affects": finding.scenario.affects,
        "Cause": finding.scenario.cause,
    }
    command = Command("replay", "scenario.yaml", finding.target.flags).anywhere()
    blocks = [
        f"h2. {_text(title_of(finding))}",
        f"*What is wrong:* {_text(f'{finding.violation.mismatch.text} {what_is_right(finding)}'.strip())}",
        "\n".join(f"* *{name}:* {_text(value)}" for name, value in facts.items() if value),
        "h3. Steps",
        _verbatim(story_text(finding, _STEPS_SHOWN)),
    ]
    if finding.suspects:
        blocks += ["h3. Where to look", _verbatim("\n".join(suspect_lines(finding)))]
    if finding.also:
        others = (
            f"* {_text(f'{each.mismatch.text} ({each.signature.property})')}" for each in finding.also[:10]
        )
        blocks += ["h3. What else goes wrong", "\n".join(others)]
    blocks += [
        f"h3. To reproduce ({wording.size_of(finding)})",
        "Save this as scenario.yaml:",
        _verbatim(_scenario(finding)),
        _verbatim(visible(command)),
    ]
    return "\n\n".join(blocks) + "\n"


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
