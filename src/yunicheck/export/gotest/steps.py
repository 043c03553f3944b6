"""A scenario's steps as requests to the core."""

from collections.abc import Iterator

from msgspec.structs import fields

from ...results.result import Finding
from ...run.trace import Moment
from ...scenario import operations as ops
from ...targets.driver.workspace import has_quota_loop
from . import literals, race
from .checks import claimed
from .literals import TERMINATIONS, Inexpressible, call, config_text, literal, string_map, struct
from .outcomes import app_of

_WAIT = "synctest.Wait()"
_NODE_ACTIONS: dict[type, str] = {
    ops.AddNode: "CREATE",
    ops.ResizeNode: "UPDATE",
    ops.DrainNode: "DRAIN_NODE",
    ops.UndrainNode: "DRAIN_TO_SCHEDULABLE",
    ops.RemoveNode: "DECOMISSION",
}
_WITHOUT_FIELDS: dict[type, tuple[str, ...]] = {
    ops.HoldRm: ("rm.holding.Store(true)",),
    ops.AnswerRm: ("rm.answerOne()",),
    ops.ResumeRm: ("rm.resume()",),
    ops.FailRm: ("rm.failing.Store(true)",),
    ops.Scan: ("go OWNScan(core.Scheduler)", _WAIT),
    ops.Inspect: ("inspect()",),
}
# The fields that a test sets, or that do not affect the core. Any other is refused, not silently dropped.
_KNOWN_FIELDS = (
    "node capacity drained app queue user groups gang forced tags resolve key size priority task_group "
    "placeholder required_node originator may_preempt preemptible age reason blocker lifted cycles outcome map_order "
    "seconds config settings attributes"
)
START = (
    "events.Init()",
    "ugm.GetUserManager().ClearUserTrackers()",
    "ugm.GetUserManager().ClearGroupTrackers()",
    "ugm.GetUserManager().ClearConfigLimits()",
    "core := entrypoint.StartAllServicesWithManualScheduler()",
    "_, err := core.RMProxy.RegisterResourceManager(&si.RegisterResourceManagerRequest{"
    "RmID: rmID, PolicyGroup: policyGroup, ExtraConfig: settings, Config: config}, rm)",
    "assert.NilError(t, err)",
    "partition := core.Scheduler.GetClusterContext().GetPartitionWithoutClusterID(partitionName)",
)


class Steps:
    def __init__(self, finding: Finding, check: list[str]) -> None:
        """`check` has the statements that end the test."""
        self._trace, driver = finding.trace[: finding.violation.step], finding.target.driver
        self._first_config, self._config_in_force = config_text(finding.scenario.setup.config), "config"
        # Such a core starts quota preemption outside the scheduling cycle.
        self._quota_loop = driver is not None and has_quota_loop(driver.source)
        claims = {each.op.message for each in self._trace if isinstance(each.op, ops.Expect)}
        self._count_reloads = "accepted[" in "".join(check) or claims & {"reloaded", "reload-rejected"}

    def statements(self, pause_at: race.LogLine | None) -> Iterator[str]:
        is_paused = False
        for number, moment in enumerate(self._trace, 1):
            match moment.op:
                case ops.Require():
                    yield from claimed(moment.op)
                case ops.Expect():
                    pass  # one that was met, or is another finding, is not what the test is about
                case ops.Pause() if pause_at:
                    is_paused = True
                    yield from race.pause(pause_at)
                case ops.Resume():
                    yield from race.RESUME * is_paused
                    is_paused = False
                case _:
                    yield from (line for op in moment.requests for line in self._request(op, number))
        yield from race.RESUME * is_paused

    def _request(self, op: ops.Op, number: int) -> Iterator[str]:
        for field in fields(op):
            value = getattr(op, field.name)
            if field.name not in _KNOWN_FIELDS.split() and value not in (field.default, {}, []):
                raise Inexpressible(f"a test cannot set `{field.encode_name}` of `{ops.name_of(op)}`.")
        moment = self._trace[number - 1]
        match op:
            case _ if type(op) in _WITHOUT_FIELDS:
                yield from _WITHOUT_FIELDS[type(op)]
            case _ if isinstance(op, ops.NodeOp):
                yield _node(op)
            case ops.AddApp():
                yield _application(op)
            case ops.RemoveApp():
                yield call("removeApp", op.app)
            case ops.Ask():
                yield _allocation(op.app, op, _ask_fields(op, moment.before.now_ms))
            case ops.Foreign():
                tags = string_map({"foreign": "default"})
                yield _allocation("", op, {"NodeID": literal(op.node), "AllocationTags": tags})
            case ops.Release():
                yield _release(app_of(op.key, self._trace[:number]), op.key, op.reason)
            case ops.ReleaseAll():
                yield _release(op.app, "", "stopped")
            case ops.Schedule():
                if self._quota_loop and moment.before.partition.quota_preemption:
                    yield from ('partition.GetQueue("root").TryQuotaPreemption()', _WAIT)
                yield "schedule()"
            case ops.Advance():
                yield from (f"time.Sleep({literals.duration(op.seconds)})", _WAIT)
            case ops.Reload():
                yield self._reload(op, moment)
            case ops.Refuse(lifted=False):
                yield call("rm.refuse", op.key, op.node, op.blocker)
            case ops.Refuse():
                yield f"delete(rm.refused, [2]string{{{literal(op.key)}, {literal(op.node)}}})"
            case ops.Restart():
                yield "stop()"
                for each in START:
                    yield each.replace(":=", "=").replace("config}", f"{self._config_in_force}}}")
            case _:
                raise Inexpressible(f"a test cannot take its `{ops.name_of(op)}` step.")

    def _reload(self, op: ops.Reload, moment: Moment) -> str:
        """Its answer is not asserted, since a fix may change it."""
        text = config_text(op.config)
        config = "config" if text == self._first_config else _as_edit(self._first_config, text) or text
        if not any(each.kind == "reload-rejected" for each in moment.messages):
            self._config_in_force = config
        request = f"RmID: rmID, PolicyGroup: policyGroup, ExtraConfig: settings, Config: {config}"
        err = f"core.RMProxy.UpdateConfiguration(&si.UpdateConfigurationRequest{{{request}}})"
        return f"accepted[{err} == nil]++" if self._count_reloads else f't.Log("the reload returns", {err})'


def _as_edit(old: str, new: str) -> str | None:
    """A change within one line, which is easier to see than in a second copy."""
    before, after = old.split("\n"), new.split("\n")
    changed = [pair for pair in zip(before, after, strict=False) if pair[0] != pair[1]]
    if len(before) != len(after) or len(changed) != 1 or old[0] != "`" or new[0] != "`":
        return None
    line, edited = map(str.lstrip, changed[0])
    if old.replace(line, edited, 1) != new:
        return None
    return f"strings.Replace(config, {literal(line)}, {literal(edited)}, 1)"


def _node(op: ops.NodeOp) -> str:
    action = _NODE_ACTIONS[type(op)] + "_DRAIN" * (isinstance(op, ops.AddNode) and op.drained)
    capacity = literal(op.capacity) if isinstance(op, ops.AddNode | ops.ResizeNode) else "nil"
    return f"updateNode({literal(op.node)}, si.NodeInfo_{action}, {capacity})"


def _application(op: ops.AddApp) -> str:
    request = {"Tags": string_map(op.tags | ({"application.create.force": "true"} if op.forced else {}))}
    if op.gang:
        request |= {
            "PlaceholderAsk": f"resources.NewResourceFromMap({literal(op.gang.size)}).ToProto()",
            "GangSchedulingStyle": literal(op.gang.style.title()),
            "ExecutionTimeoutMilliSeconds": literal(literals.milliseconds(op.gang.timeout)),
        }
    who = ", ".join(map(literal, (op.user, *(() if op.resolve else op.groups or (op.user,)))))
    return f"addApp({literal(op.app)}, {literal(op.queue)}, {struct('&si.AddApplicationRequest', request)}, {who})"


def _allocation(app: str, op: ops.Ask | ops.Foreign, details: dict[str, str]) -> str:
    return f"allocate({literal(app)}, {literal(op.key)}, {literal(op.size)}, {struct('&si.Allocation', details)})"


def _ask_fields(op: ops.Ask, now_ms: int) -> dict[str, str]:
    tags, age_s = [], now_ms // 1000 - op.created_ms(now_ms) // 1000
    if op.required_node:
        tags.append(f"siCommon.DomainYuniKorn + siCommon.KeyRequiredNode: {literal(op.required_node)}")
    if op.created_ms(now_ms) != now_ms:
        created = "time.Now().Unix()" + f"-{age_s}" * bool(age_s)
        tags.append(f"siCommon.CreationTime: strconv.FormatInt({created}, 10)")
    policy = {"AllowPreemptSelf": literal(op.preemptible), "AllowPreemptOther": literal(op.may_preempt)}
    return {
        "NodeID": literal(op.node) if isinstance(op, ops.Recover) else "",
        "Priority": literal(op.priority),
        "TaskGroupName": literal(op.task_group),
        "Placeholder": literal(op.placeholder),
        "Originator": literal(op.originator),
        "AllocationTags": string_map(op.tags, *tags),
        "PreemptionPolicy": struct("&si.PreemptionPolicy", policy) * ("false" in policy.values()),
    }


def _release(app: str, key: str, reason: ops.Reason) -> str:
    return f"release({literal(app)}, {literal(key)}, si.TerminationType_{TERMINATIONS[reason]})"
