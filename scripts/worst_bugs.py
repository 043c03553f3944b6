"""Prints docs/worst-bugs.md from the catalogue."""

from yunicheck.catalogue.entries import built_in
from yunicheck.catalogue.ranking import Bug, bug_of, ranked
from yunicheck.reports.bugs import commands, facts

_HEAD = """\
# The ten worst open bugs

These are the first ten root causes in `yunicheck list bugs --all`, each told by its worst bug.
Open means that the latest release has it and no fix is known.
[The gate](gate.md#the-catalogue) explains the order and the labels, which are model-labelled.
`yunicheck list NAME` gives a bug's steps, and its command under `--shim` if it has one.
`python scripts/worst_bugs.py > docs/worst-bugs.md` writes this page.
"""


def section(rank: int, group: list[Bug]) -> str:
    worst, *others = group
    said = facts(worst)
    parts = [f"## {rank}. {worst.about.title}", f"{said[0].upper()}{said[1:]}.", worst.about.cause]
    parts.append(f"```sh\n{commands(worst)[0]}\n```")
    if others:
        names = ", ".join(f"`{each.name}`" for each in others)
        parts.append(f"{worst.about.root_cause}. That also causes {names}.")
    return "\n\n".join(parts) + "\n"


def page() -> str:
    groups = ranked(bug for bug in map(bug_of, built_in()) if bug.is_open)
    return "\n".join([_HEAD, *(section(rank, group) for rank, group in enumerate(groups[:10], 1))])


if __name__ == "__main__":
    print(page(), end="")
