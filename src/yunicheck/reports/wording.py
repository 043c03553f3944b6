"""How steps, changes and findings are put into words. Every report uses these, and escapes them itself."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from ..scenario import operations as ops
from ..scenario.claims import claimed, subject_of
from ..scenario.quantities import show_resources
from ..scenario.snapshot import Message, Paused
from ..search.result import Finding, Result

GOROUTINES: dict[ops.Goroutine, str] = {
    "cycle": "the cycle",
    "handler": "a handler",
    "timer": "a timer",
    "spawned": "a spawned goroutine",
    "reader": "a reader",
}
_CALLERS_SHOWN = 3


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def describe_step(op: ops.Op) -> str:
    match op:
        case ops.AddNode():
            return f"add {'drained ' * op.drained}node {op.node} ({show_resources(op.capacity)})"
        case ops.ResizeNode():
            return f"resize node {op.node} to {show_resources(op.capacity)}"
        case ops.DrainNode() | ops.UndrainNode() | ops.RemoveNode():
            return f"{ops.name_of(op).replace('-', ' ')} {op.node}"
        case ops.AddApp():
            return _app(op)
        case ops.RemoveApp():
            return f"remove app {op.app}"
        case ops.ReleaseAll():
            return f"release all of {op.app}"
        case ops.Ask():
            return _ask(op)
        case ops.Foreign():
            return f"foreign pod {op.key} on {op.node} ({show_resources(op.size)})"
        case ops.Resize():
            return f"resize {op.key} to {show_resources(op.size)}"
        case ops.Release():
            return f"release {op.key}" + ("" if op.reason == "stopped" else f" as {op.reason}")
        case ops.Confirm():
            return f"confirm the release of {op.key}"
        case ops.Refuse():
            return f"predicates refuse {op.key} on {op.node}"
        case ops.Schedule():
            return "schedule" + (f" {op.cycles} cycles" if op.cycles > 1 else "")
        case ops.Advance():
            return f"advance {op.seconds:.10g} s"
        case ops.AddPod():
            return _pod(op)
        case ops.AssignPod():
            return f"another scheduler binds {op.key} to {op.node}"
        case ops.FinishPod() | ops.DeletePod():
            return f"{ops.name_of(op).replace('-', ' ')} {op.key}"
        case ops.FailBind():
            return f"the next bind of {op.key} will fail"
        case ops.HoldEvents() | ops.DeliverEvent() | ops.ResumeEvents() | ops.Relist():
            return _EVENTS[type(op)].format(op.kind.removesuffix("s"))
        case ops.Pause():
            return f"pause {GOROUTINES[op.goroutine]} before lock {op.occurrence} in {op.function}"
        case ops.Resume():
            return f"resume {GOROUTINES[op.goroutine]}" if op.goroutine else "resume"
        case ops.Expect():
            claims = (
                f"{name} {show_resources(v) if isinstance(v, dict) else v}" for name, v in claimed(op).items()
            )
            return f"{ops.name_of(op)} {subject_of(op)} {getattr(op, subject_of(op))}: {', '.join(claims) or 'heard'}"
    return _PLAIN[type(op)]


_PLAIN: dict[type, str] = {
    ops.HoldRm: "the RM stops answering",
    ops.AnswerRm: "the RM answers one callback",
    ops.ResumeRm: "the RM answers again",
    ops.Reload: "reload the configuration",
    ops.Restart: "restart the scheduler",
    ops.Scan: "scan for outstanding requests",
    ops.Inspect: "health check and REST reads",
    ops.Tick: "a turn of the shim's loop",
    ops.HoldBinds: "Kubernetes stops answering binds",
    ops.ResumeBinds: "Kubernetes answers binds again",
}
_EVENTS: dict[type, str] = {
    ops.HoldEvents: "{} events are held back",
    ops.DeliverEvent: "one {} event is delivered",
    ops.ResumeEvents: "{} events flow again",
    ops.Relist: "the {} informer lists anew",
}


def _pod(op: ops.AddPod) -> str:
    parts = {"sidecar": op.sidecar, "init container": op.init, "overhead": op.overhead}
    details = [
        show_resources(op.size),
        *(f"{name} {show_resources(size)}" for name, size in parts.items() if size),
        f"group {op.task_group}" if op.task_group else "",
        f"priority {op.priority}" if op.priority else "",
        f"requires {op.required_node}" if op.required_node else "",
    ]
    text = f"add pod {op.key} of {op.app}" if op.app else f"add foreign pod {op.key}"
    text += f" for {op.user}" * (op.user != ops.DEFAULT_USER) + f" in {op.queue}" * bool(op.queue)
    text += f" on {op.node}" * bool(op.node) + f" ({', '.join(filter(None, details))})"
    if gang := op.gang:
        timeout = f", {gang.timeout} s" if gang.timeout else ""
        text += f", {gang.style} gang of {gang.members} ({show_resources(gang.size)}{timeout})"
    return text


def _app(op: ops.AddApp) -> str:
    text = f"add app {op.app} for {op.user}" + (f" ({', '.join(op.groups)})" if op.groups else "")
    text += f" in {op.queue}" + " by force" * op.forced
    if op.gang:
        timeout = f", {op.gang.timeout:.10g} s" if op.gang.timeout else ""
        text += f", {op.gang.style} gang ({show_resources(op.gang.size)}{timeout})"
    return text


def _ask(op: ops.Ask) -> str:
    details = [
        show_resources(op.size),
        f"group {op.task_group}" if op.task_group else "",
        f"priority {op.priority}" if op.priority else "",
        f"requires {op.required_node}" if op.required_node else "",
        "originator" if op.originator else "",
        "" if op.may_preempt else "may not preempt",
        "" if op.preemptible else "not preemptible",
    ]
    what = f"{'placeholder ' * op.placeholder}{op.key} of {op.app}"
    action = f"recover {what} on {op.node}" if isinstance(op, ops.Recover) else f"ask {what}"
    return f"{action} ({', '.join(filter(None, details))})"


def describe_message(message: Message) -> str:
    name = message.key or message.app or message.node
    match message.kind:
        case "placed":
            return f"{name} placed on {message.node}"
        case "released":
            return f"{name} released" + ("" if message.reason == "stopped" else f" as {message.reason}")
        case "app-state":
            return f"{name} {message.reason}"
        case "outstanding":
            return f"{name} reported for autoscaling"
        case "node-accepted" | "app-accepted":
            return f"{name} accepted"
        case "reloaded":
            return "reloaded"
    return f"{name or 'reload'} rejected: {' '.join(message.text.split())}".removesuffix(": ")


def describe_stop(paused: Paused) -> str:
    held = f", holding the lock of {' and '.join(paused.holders)}" if paused.holders else ""
    return f"{GOROUTINES[paused.goroutine]} stops in {' < '.join(paused.functions[:_CALLERS_SHOWN])}{held}"


def standing(finding: Finding) -> str:
    """ "new", "known: YUNIKORN-3380" or "pre-existing"."""
    bug = finding.jira or finding.bug
    return f"{finding.status}: {bug}" if bug else finding.status


def size_of(finding: Finding) -> str:
    steps = len(finding.scenario.steps)
    if finding.found_in_steps is None or finding.found_in_steps <= steps:
        return plural(steps, "step")
    return f"{finding.found_in_steps} steps shrunk to {steps}"


def replay_command(finding: Finding, out: Path) -> str:
    if finding.free_running:
        search = shlex.join(["yunicheck", "fuzz", "--race", *finding.target.flags])
        return f"{search}  # no exact replay; {finding.file} was running"
    return shlex.join(["yunicheck", finding.verb, str(out / finding.file), *finding.target.flags])


def summary(result: Result) -> str:
    """One line: what was run on what, and what came of it."""
    return f"{', '.join(_counts(result)) or 'no findings'} on {result.target}" + (
        f" against {result.base}" if result.base else ""
    )


def _counts(result: Result) -> Iterator[str]:
    for status in ("new", "known", "pre-existing"):
        for severity, noun in (("error", "finding"), ("warning", "warning")):
            if count := sum(each.status == status and each.severity == severity for each in result.findings):
                yield plural(count, f"{status} {noun}")


def effort(result: Result) -> str:
    work = f"{plural(result.steps, 'step')} in {plural(result.sequences, 'sequence')}, "
    # An exhaustive search and a proof have no sequences, and tell their work in a table.
    text = ("" if result.tables and not result.sequences else work) + f"{result.seconds:.1f} s"
    return text if result.seed is None else f"{text}, seed {result.seed}"
