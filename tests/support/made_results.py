"""Results to render, from real runs on the model."""

from msgspec.structs import replace

from yunicheck.replay.scenarios import NamedScenario, replay
from yunicheck.results.coverage import Coverage
from yunicheck.results.differences import Difference
from yunicheck.results.replayed import Replayed
from yunicheck.results.result import PartlyFixed, Suspect
from yunicheck.scenario import operations as ops
from yunicheck.scenario.scenario import Scenario
from yunicheck.scenario.snapshot import Paused
from yunicheck.targets.spec import choose_target

HOSTILE = (
    "</script><script>document.title='run'</script><img src=x onerror=\"document.title='run'\">"
    "```|[a](http://b.example)*c*@d{noformat}]]>&amp;\x00\x1b[31m\u202e\n# e"
)


def leak(app="job", *, title="", padding=0):
    """YUNIKORN-3380 in six steps, and `padding` more before the last."""
    steps = (
        ops.AddNode("n1", {"memory": 10}),
        ops.AddApp(app, "root.a"),
        ops.Ask(app, "k1", {"memory": 3}),
        ops.Schedule(),
        ops.Ask(app, "k2", {"memory": 3}),
        *[ops.ResizeNode("n1", {"memory": 11 + n % 2}) for n in range(padding)],
        ops.ReleaseAll(app),
    )
    return Scenario(steps, title=title)


def failed(scenario=None):
    result = replay([NamedScenario("leak.yaml", scenario or leak())], [choose_target(None, ["3380"])])
    del result.findings[1:]
    assert result.findings[0].signature.property == "tracker-usage"
    return result


def clean():
    return replay([NamedScenario("leak.yaml", leak())], [choose_target(None)])


def with_findings(*statuses):
    result = failed()
    result.verb, result.replayed = "check", []
    result.findings = [
        replace(result.findings[0], status=status, origin=f"s{n}") for n, status in enumerate(statuses)
    ]
    return result


def suspect(name, line=12, *, changed=False, why="Only the failing step ran it."):
    source = tuple((n, f"\t\t{name}(line{n})") for n in range(line - 2, line + 3))
    return Suspect(f"objects.(*Made).{name}", f"pkg/made.go:{line}", why, source, changed)


SUSPECTS = (
    suspect("first"),
    suspect("second", 22, changed=True),
    suspect("third", 32),
    suspect("fourth", 42),
)


def like(finding, property, *, warning=False, **fields):
    """The same story under another property."""
    violation = replace(
        finding.violation,
        signature=replace(finding.signature, property=property),
        mismatch=replace(finding.violation.mismatch, warning=warning),
    )
    return replace(finding, violation=violation, **fields)


def crowded():
    """A search with 20 old findings, 7 new ones and, last of all, a new crash with suspects."""
    result = with_findings(*["pre-existing"] * 20, *["new"] * 7)
    result.findings[3] = replace(result.findings[3], jira="YUNIKORN-77")
    result.findings.append(like(result.findings[-1], "no-crash", suspects=SUSPECTS))
    return result


def differences():
    """One in a decision, and one in the answer to a long REST path."""
    path = "/ws/v1/partition/default/queue/root.engineering.training.experiments/applications/running?subtree"
    victims = "The scheduler now preempts k2; on the base it does not."
    answers = f"GET {path} is now 1; on the base it is 2."
    return [
        Difference("victims", leak(), ("k2",), (), victims, 4, function="Queue.findVictims"),
        Difference("REST answers", leak(), (f"{path} 1",), (f"{path} 2",), answers, 6),
    ]


def green():
    """A search against a base that met only old findings."""
    result = with_findings(*["pre-existing"] * 3)
    result.base, result.compared, result.seconds = "core v1.9.0", 26_348, 41.5
    result.coverage = Coverage({"scheduler": (3, 4)}, (), changed=(9, 9))
    result.situations = {"preemption": 12}
    return result


def race_of_two_handlers():
    """The handler of the first ask is paused until the end."""
    finding = failed().findings[0]
    paused = (Paused("handler", functions=("GroupTracker.decrease", "Application.RemoveAllocation")),)
    trace = [
        replace(
            moment,
            before=replace(moment.before, paused=paused * (number > 3)),
            after=replace(moment.after, paused=paused * (number >= 3)),
        )
        for number, moment in enumerate(finding.trace, 1)
    ]
    return replace(finding, trace=tuple(trace), origin="race")


def with_everything(word):
    """Every part of a result is filled, and each holds `word` behind its own name."""
    result = failed(replace(leak(word, title=f"title {word}"), cause=f"cause {word}"))
    hostile = Suspect(f"function {word}", f"place {word}:1", f"why {word}", ((1, f"source {word}"),), True)
    result.findings[0] = replace(result.findings[0], suspects=(hostile,))
    result.base = f"base {word}"
    result.notes, result.inconclusive = [f"note {word}"], [f"reason {word}"]
    result.fixed, result.stale = [f"fixed {word}"], [f"stale {word}"]
    result.partly_fixed = [PartlyFixed(f"partly {word}", f"rest {word}")]
    result.situations = {"preemption": 1234, "replacement": 0}
    result.tables = {"scopes": [{"scope": f"cell {word}", "states": 3}]}
    result.coverage = Coverage({"scheduler": (3, 4)}, (f"unreached {word}",))
    result.differences = [Difference("victims", leak(word), (f"ours {word}",), (f"theirs {word}",))]
    result.replayed += [Replayed(f"row {word}", f"column {word}", "pass")]
    return result


PARTS = (
    "title",
    "cause",
    "base",
    "note",
    "reason",
    "fixed",
    "partly",
    "rest",
    "stale",
    "unreached",
    "ours",
    "theirs",
    "row",
    "column",
    "cell",
    "function",
    "place",
    "why",
    "source",
)
