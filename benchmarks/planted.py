"""How many random small faults does the gate catch, and how many do the core's own unit tests?

All are planted in one temporary copy of the released module, and a variable of the environment switches one on.
Each then gets the default gate for a change of its one line.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from random import Random
from statistics import median

import yaml
from harness import RELEASE, edited, yunicheck
from msgspec import Struct
from msgspec.json import decode

from yunicheck.targets.driver.source import find_source
from yunicheck.targets.driver.toolchain import find_toolchain
from yunicheck.targets.driver.workspace import module_manifest

HERE = Path(__file__).parent
SWITCHED = HERE / "switched.py"
UNSEEN = {name for file in HERE.glob("planted*.yaml") for name in yaml.safe_load(file.read_text())}
SWITCH = """package {package}

import (
	"fmt"
	"os"
	"strings"
)

// A driver inherits no environment, so it looks at its parent's.
var plantedOn = func() string {{
	theirs, _ := os.ReadFile(fmt.Sprint("/proc/", os.Getppid(), "/environ"))
	variables := append(os.Environ(), strings.Split(string(theirs), "\\x00")...)
	for _, each := range variables {{
		if strings.HasPrefix(each, "PLANTED=") {{
			return each
		}}
	}}
	return ""
}}()

func planted[T any](variable string, right, wrong T) T {{
	if plantedOn == variable {{
		return wrong
	}}
	return right
}}
"""


class Part(Struct, frozen=True):
    packages: tuple[str, ...]
    only: str = ""
    """What a file's or a function's name must match."""
    project: str = "core"


SCHEDULER = ("scheduler", "scheduler/objects", "scheduler/ugm")
PARTS = {
    "scheduler": Part(SCHEDULER),
    "preemption": Part(SCHEDULER, "(?i)preempt|predicates"),
    "operators": Part(("webservice", "events", "metrics", "scheduler/placement")),
    "shim": Part(("cache",), project="shim"),
}


class Site(Struct, frozen=True, rename="pascal"):
    file: str
    function: str
    kind: str
    line: int
    start: int
    end: int
    other: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line} {self.kind}" + f" {self.other}" * (self.kind == "wrong variable")


def modfile(tree: Path) -> str:
    """The flag for a go.mod with the stand-ins that the driver is built with."""
    toolchain, ours = find_toolchain(), tree.with_name("tests.mod")
    if not ours.exists():
        manifest = module_manifest(find_source(str(tree), toolchain), toolchain)[0].splitlines()
        interface = next(line for line in manifest if line.startswith("replace") and "interface" in line)
        ours.write_text(f"{(tree / 'go.mod').read_text()}\n{interface}\n")
    return f"-modfile={ours}"


def export_data(tree: Path, part: Part) -> str:
    row = "{{if .Export}}{{.ImportPath}} {{.Export}}{{end}}"
    packages = (f"./pkg/{name}" for name in part.packages)
    return find_toolchain().run("list", "-export", "-deps", "-f", row, modfile(tree), *packages, cwd=tree)


def sample(tree: Path, count: int, seed: int, part: Part) -> list[Site]:
    """No two overlap, so each can be planted without regard to the others."""
    folder = tree / "pkg"
    files = [file for name in part.packages for file in sorted((folder / name).glob("*.go"))]
    names = [str(file.relative_to(folder)) for file in files if not file.name.endswith("_test.go")]
    program = tree.with_name("sites")
    find_toolchain().run("build", "-o", str(program), "main.go", cwd=HERE / "sites")
    # The types that the shim imports would take a build of Kubernetes.
    exports = export_data(tree, part) if part.project == "core" else ""
    lines = subprocess.run(
        [program, *names], input=exports.encode(), cwd=folder, stdout=subprocess.PIPE, check=True
    ).stdout
    sites = [decode(line, type=Site) for line in lines.splitlines()]
    sites = [each for each in sites if re.search(part.only, each.file + each.function)]
    Random(seed).shuffle(sites)
    chosen: list[Site] = []
    for site in sites:
        if not any(
            each.file == site.file and each.start < site.end and site.start < each.end for each in chosen
        ):
            chosen += [site] * (len(chosen) < count)
    return chosen


def plant(tree: Path, sites: list[Site], part: Part) -> None:
    for name in part.packages:
        (tree / "pkg" / name / "planted.go").write_text(SWITCH.format(package=Path(name).name))
    for number, site in sorted(enumerate(sites), key=lambda each: -each[1].start):
        file = tree / "pkg" / site.file
        text = file.read_bytes()
        old, switch = text[site.start : site.end].decode(), f'planted("PLANTED={number}"'
        new = {
            "skipped": f"if {switch}, true, false) {{ {old} }}",
            "never true": f"{switch}, {old}, false)",
            "always true": f"{switch}, {old}, true)",
            "turned": f"{switch}, {old}, {site.other})",
            "wrong variable": f"{switch}, {old}, {site.other})",
        }[site.kind]
        file.write_bytes(text[: site.start] + new.encode() + text[site.end :])


def unit_tests(tree: Path, part: Part) -> Callable[[int], bool]:
    """Builds them, and gives what tells whether they fail with one fault on."""
    toolchain, programs = find_toolchain(), {}
    for name in (*reversed(part.packages), "scheduler/tests"):
        programs[name] = tree.with_name(f"{Path(name).name}.test")
        toolchain.run(
            "test", "-c", "-vet=off", modfile(tree), "-o", str(programs[name]), f"./pkg/{name}", cwd=tree
        )

    def failing(name: str, number: int, *flags: str) -> str | None:
        """The first test that fails. A panic or a hang outside any gives them all."""
        done = subprocess.run(
            [programs[name], "-test.failfast", "-test.timeout=5m", *flags],
            cwd=tree / "pkg" / name,
            env=os.environ | {"PLANTED": str(number)},
            capture_output=True,
            check=False,
        )
        test = re.search(rb"(?m)^--- FAIL: (\w+)", done.stdout)
        return (test[1].decode() if test else ".*") if done.returncode else None

    def catch(name: str, number: int) -> bool:
        """Some depend on the time of day or on the load, so a test must fail twice, and pass with no fault."""
        flaky: list[str] = []
        while ".*" not in flaky and (test := failing(name, number, f"-test.skip=^({'|'.join(flaky)})$")):
            alone = f"-test.run=^{test}$"
            if failing(name, number, alone) and not failing(name, -1, alone):
                return True
            flaky.append(test)
        return False

    return lambda number: any(catch(name, number) for name in programs)


def verdict(tree: Path, steps: int, number: int, site: Site) -> dict[str, object]:
    out, size = tree.with_name(f"out-{number}"), ("--max-steps", steps) if steps else ()
    flags = (f"--{tree.name}", tree, "--base", RELEASE, *size, "--workers", 1, "--fail-fast")
    result = yunicheck(
        "check", *flags, out=out, through=SWITCHED, PLANTED=number, CHANGED=f"pkg/{site.file}:{site.line}"
    )
    cost = {"steps": result["steps"], "cpu_s": round(float((out / "cpu").read_text()), 1)}
    for new in [each for each in result["findings"] if each["status"] == "new"]:
        first = [each["function"].endswith(f".{site.function}") for each in new["suspects"][:1]]
        return {
            "gate": "caught",
            "detail": f"{new['signature']}, in {new['steps']} steps",
            "pointed": first,
            **cost,
        }
    # An error of our own has no steps, and catches nothing.
    if result["status"] == 3 and (result["steps"] or "rejects" in result["inconclusive"][0]):
        return {"gate": "caught", "detail": f"inconclusive: {result['inconclusive'][0][:100]}", **cost}
    told = [each["sentence"] for each in result["differences"]] + result["inconclusive"]
    return {
        "gate": "differs" if result["differences"] else "missed",
        "detail": "".join(told[:1])[:150],
        **cost,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--steps", type=int, default=0, help="for a smaller gate than the default")
    parser.add_argument("--part", choices=PARTS, default="scheduler")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--only", choices=["gate", "tests"])
    parser.add_argument("--keep", type=Path, help="a file of verdicts to add to, and to go on from")
    options = parser.parse_args()
    known: dict[str, dict] = {}
    with suppress(FileNotFoundError):
        for line in options.keep.read_text().splitlines() if options.keep else ():
            row = json.loads(line)
            known.setdefault(row["fault"], {}).update(row)

    def note(site: Site, **row: object) -> None:
        known.setdefault(str(site), {}).update(row)
        print(
            site,
            f"in {site.function}:",
            *row.values(),
            flush=True,
        )
        if options.keep:
            with options.keep.open("a") as file:
                print(json.dumps({"fault": str(site), **row}), file=file)

    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.jobs) as jobs:
        part = PARTS[options.part]
        tree = edited(Path(scratch) / part.project, [], part.project)
        sites = sample(tree, options.faults, options.seed, part)
        plant(tree, sites, part)
        visible = [at for at, each in enumerate(sites) if str(each) not in UNSEEN]
        if options.only in (None, "gate"):
            left = [at for at in visible if "gate" not in known.get(str(sites[at]), ())]
            list(jobs.map(lambda at: note(sites[at], **verdict(tree, options.steps, at, sites[at])), left))
        if options.only in (None, "tests") and part.project == "core":
            fail = unit_tests(tree, part)
            left = [at for at in visible if "tests" not in known.get(str(sites[at]), ())]
            list(jobs.map(lambda number: note(sites[number], tests=fail(number)), left))
    print(f"{len(sites)} faults, of which a user could see {len(visible)}")
    sum_up([known.get(str(sites[at]), {}) for at in visible])


def sum_up(seen: list[dict]) -> None:
    for title, count in {
        "the gate": sum(row.get("gate") == "caught" for row in seen),
        "with --fail-on-difference": sum(row.get("gate") in ("caught", "differs") for row in seen),
        "the unit tests": sum(row.get("tests", False) for row in seen),
    }.items():
        print(f"{title}: {count}, {count / len(seen):.0%}")
    if costs := [row["cpu_s"] for row in seen if row.get("gate") == "caught" and "cpu_s" in row]:
        print(f"median time to red: {median(costs):.1f} CPU seconds")
    if pointed := [each for row in seen for each in row.get("pointed", ())]:
        print(f"the first suspect is the faulty function: {sum(pointed)} of {len(pointed)}")


if __name__ == "__main__":
    main()
