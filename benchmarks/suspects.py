"""How often is the first suspect the guilty function, for the catalogue's core bugs with that function hidden?"""

import argparse
from collections.abc import Iterable, Iterator

from harness import cpu_seconds

from yunicheck.catalogue.entries import Entry, built_in
from yunicheck.catalogue.releases import releases_with
from yunicheck.replay.scenarios import NamedScenario, main_finding
from yunicheck.results.result import Suspect
from yunicheck.suspects.pointing import with_suspects
from yunicheck.suspects.source import plain_name
from yunicheck.targets.spec import choose_target

RELEASES = ("v1.9.0", "v1.8.0", "v1.6.0")
"""Each bug is replayed on the first of these that has it."""


def pointed(entries: Iterable[Entry]) -> Iterator[tuple[Entry, tuple[Suspect, ...]]]:
    """The finding is not looked up in the catalogue, so it is no known bug."""
    specs = {each: choose_target(each) for each in RELEASES}
    for entry in entries:
        release = next((each for each in RELEASES if each in releases_with(entry.scenario.affects)), None)
        if release and entry.scenario.function and not entry.is_shims:
            finding = main_finding(NamedScenario(entry.name, entry.scenario), specs[release])
            yield entry, with_suspects(finding).suspects


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="entries of the catalogue; all by default")
    names = parser.parse_args().names
    bugs = shown = first = among = 0
    for entry, suspects in pointed(each for each in built_in() if each.name in names or not names):
        guilty, named = entry.scenario.function, [plain_name(each.function) for each in suspects]
        bugs, shown = bugs + 1, shown + bool(named)
        first, among = first + (guilty in named[:1]), among + (guilty in named)
        if named:
            verdict = "right" if guilty == named[0] else f"wrong, for {guilty}"
            print(f"{entry.name}: {verdict}: {', '.join(named)} {suspects[0].why}")
    print(
        f"Shown for {shown} of {bugs} bugs. The guilty function is first for {first}, and named for {among}."
    )
    print(f"{cpu_seconds():.0f} CPU seconds")


if __name__ == "__main__":
    main()
