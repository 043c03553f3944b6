"""Does the unaided gate find YUNIKORN-3481, and does the file that it saves replay every time?"""

import argparse
import tempfile
from pathlib import Path

from harness import yunicheck

from yunicheck.catalogue.entries import look_up
from yunicheck.run.playing import play
from yunicheck.scenario.reader import load_scenario
from yunicheck.targets.spec import open_target


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--core", default="v1.8.0")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    parser.add_argument("--max-time", type=int, default=120)
    parser.add_argument("--replays", type=int, default=100)
    parser.add_argument("--keep", type=Path, help="keep each run's reports beneath this folder")
    options = parser.parse_args()
    [entry] = look_up("3481")
    for seed in options.seeds:
        with tempfile.TemporaryDirectory() as scratch:
            out = options.keep / str(seed) if options.keep else Path(scratch)
            flags = ("--no-catalogue", "--max-time", options.max_time, "--seed", seed)
            result = yunicheck("check", "--core", options.core, *flags, out=out)
            hits = [each for each in result["findings"] if each["signature"] in entry.signatures]
            told = f"seed {seed}, {result['steps']:,} steps, {result['wall_s']:.0f} s in all"
            if not hits:
                print(f"{told}: MISS", flush=True)
                continue
            best = min(hits, key=lambda each: each["steps"])
            same = sum(replays(out / best["scenario"], options.core) for _ in range(options.replays))
            print(
                f"{told}: {best['signature']} in {best['steps']} steps, replayed {same} of {options.replays}"
            )


def replays(file: Path, core: str) -> bool:
    """In a fresh driver process."""
    scenario = load_scenario(file)
    with open_target(core) as target:
        return any(str(each.signature) in scenario.shows for each in play(target, scenario).violations)


if __name__ == "__main__":
    main()
