"""Does the shim's fake API server answer as a real one does? It needs kube-apiserver and etcd on PATH."""

import argparse
import sys
from pathlib import Path

from harness import RELEASE

from yunicheck.targets.spec import choose_target


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["real-api"])
    parser.add_argument("--sequences", type=int, default=200)
    options = parser.parse_args()
    sys.path.append(str(Path(__file__).parents[1] / "tests" / "support"))
    from api_journals import Comparison, generated_journals
    from real_api_server import real_api_server

    journals, alike = generated_journals(choose_target(None, shim=RELEASE), options.sequences), 0
    with real_api_server() as server:
        for number, journal in enumerate(journals, 1):
            differences = Comparison(server, journal).differences()
            alike += not differences
            for each in differences:
                print(f"sequence {number}: {each}", flush=True)
    calls = [call for journal in journals for call in journal["calls"]]
    refused = sum(bool(call["refusal"]) for call in calls)
    events = sum(len(each["events"]) for each in journals)
    print(
        f"{alike} of {len(journals)} sequences agree: {len(calls):,} calls, {refused:,} refused, {events:,} events"
    )


if __name__ == "__main__":
    main()
