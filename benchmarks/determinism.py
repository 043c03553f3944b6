"""Generated sequences, replayed twice from their text in fresh processes: every snapshot and message must match."""

import argparse

from harness import generated_runs

from yunicheck.run.playing import play
from yunicheck.scenario.plain_yaml import parse_document
from yunicheck.scenario.reader import to_scenario
from yunicheck.scenario.writer import dump_scenario
from yunicheck.targets.spec import choose_target


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--core", default="v1.8.0")
    parser.add_argument("--shim", help="instead of the core alone")
    parser.add_argument("--sequences", type=int, default=200)
    options = parser.parse_args()
    spec = choose_target(None if options.shim else options.core, shim=options.shim)
    generated = generated_runs(spec, options.sequences)
    same = 0
    for first in generated:
        saved = to_scenario(parse_document(dump_scenario(first.scenario())))
        with spec.open() as one, spec.open() as other:
            runs = [play(each, saved, record=True, sampling=True) for each in (one, other)]
        same += runs[0].trace == runs[1].trace and (first.state, first.messages) == (
            runs[0].state,
            runs[0].messages,
        )
    print(f"{same} of {len(generated)} sequences replay identically")


if __name__ == "__main__":
    main()
