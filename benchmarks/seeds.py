"""Runs one yunicheck command on several seeds: seeds.py 10 check --core v1.8.0 --max-time 30"""

import sys
from collections import Counter

from harness import yunicheck


def main() -> None:
    statuses: Counter[int] = Counter()
    for seed in range(1, int(sys.argv[1]) + 1):
        result = yunicheck(*sys.argv[2:], "--seed", seed)
        statuses[result["status"]] += 1
        effort = (
            f"{result['steps']:,} steps, {result['seconds']} s of search, {result['wall_s']:.0f} s in all"
        )
        print(f"seed {seed}: exit {result['status']}, {effort}", *result["inconclusive"], flush=True)
        for finding in result["findings"]:
            if finding["status"] == "new":
                print(f"  new {finding['severity']} in {finding['steps']} steps: {finding['signature']}")
    print(", ".join(f"exit {status} on {count} seeds" for status, count in sorted(statuses.items())))


if __name__ == "__main__":
    main()
