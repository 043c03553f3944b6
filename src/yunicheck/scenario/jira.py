import re

_JIRA = re.compile(r"\s*(?:yunikorn[-_ ]?)?0*([0-9]{1,7})\s*", re.IGNORECASE)


def jira_id(written: object) -> str | None:
    """YUNIKORN-3380, from any of its usual spellings."""
    match = _JIRA.fullmatch(str(written))
    return f"YUNIKORN-{match[1]}" if match else None
