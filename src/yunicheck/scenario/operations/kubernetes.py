"""The steps that happen in Kubernetes, in front of a real shim. docs/shim.md describes each field."""

from functools import partial
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import asdict

from .. import limits
from ..constraints import Constraints, Labels, show_labels
from ..resources import Resources
from .base import DEFAULT_USER, Name, Operation, Text, Traits, details_of, shown, wishes

_OF_KUBERNETES = partial(Traits, fronts=("shim",))


DEFAULT_NAMESPACE = "default"
DEFAULT_TASK_GROUP = "workers"
CONFIG_MAP = "yunikorn-configs"

_Members = Annotated[int, Meta(ge=1, le=limits.GANG_MEMBERS)]
_Priority = Annotated[int, Meta(ge=-(2**31), lt=2**31)]
_WithinAnHour = Annotated[int, Meta(ge=0, le=3600)]
Spelling = Literal["annotation", "legacy", "spark"]
Failure = Literal["error", "timeout", "hang"]


class PodGroup(Constraints, frozen=True):
    """A task group."""

    name: Name
    size: Resources
    members: _Members = 1


class PodGang(Constraints, frozen=True):
    """A pod's gang annotations. Its size, members and constraints are those of the first task group."""

    size: Resources
    """Of each placeholder."""
    members: _Members = 1
    style: Literal["soft", "hard"] = "soft"
    timeout: Annotated[int, Meta(ge=0, le=limits.VIRTUAL_SECONDS)] = 0
    others: tuple[PodGroup, ...] = ()


class AddPod(Operation, Constraints, frozen=True, tag="add-pod"):
    """The key is the pod's UID, so it cannot be used again. Without `app` or `admitted`, it is a foreign pod."""

    key: Name
    size: Resources
    app: Text = ""
    queue: Text = ""
    user: Name = DEFAULT_USER
    groups: tuple[Name, ...] = ()
    node: Text = ""
    """Already assigned."""
    required_node: Text = ""
    """As for a daemon set."""
    priority: _Priority = 0
    task_group: Text = ""
    gang: PodGang | None = None
    sidecar: Resources = {}
    init: Resources = {}
    overhead: Resources = {}
    namespace: Text = ""
    replaces: Text = ""
    """The key of an earlier pod, whose name it takes."""
    grace: _WithinAnHour = 0
    gated: bool = False
    claim: Text = ""
    priority_class: Text = ""
    preemptible: bool | None = None
    spelling: Spelling | None = None
    """Where it names its application and queue, if not in the canonical labels."""
    decoys: bool = False
    """The labels and annotations of lower precedence name another application and queue."""
    admitted: bool = False
    """It goes through YuniKorn's admission controller, as its user."""
    pull_secrets: tuple[Name, ...] = ()
    traits = _OF_KUBERNETES()

    def task_groups(self) -> tuple[PodGroup, ...]:
        """Of its gang."""
        gang = self.gang
        if gang is None:
            return ()
        is_first = self.task_group and all(other.name != self.task_group for other in gang.others)
        name = self.task_group if is_first else DEFAULT_TASK_GROUP
        return PodGroup(name, gang.size, gang.members, **asdict(gang.constraints())), *gang.others

    def describe(self) -> str:
        parts = {"sidecar": self.sidecar, "init container": self.init, "overhead": self.overhead}
        extra = (f"{name} {shown(size)}" for name, size in parts.items() if size)
        text = f"add {'foreign ' * (not self.app and not self.admitted)}pod {self.key}"
        text += f" of {self.app}" * bool(self.app)
        text += f" for {self.user}" * (self.user != DEFAULT_USER) + f" in {self.queue}" * bool(self.queue)
        wished = [*wishes(self.task_group, self.priority, self.required_node), *self._oddities()]
        text += f" on {self.node}" * bool(self.node) + f" {details_of(self.size, *extra, *wished)}"
        if gang := self.gang:
            details = details_of(
                gang.size, gang.timeout and f"{gang.timeout} s", *gang.constraints_in_words()
            )
            text += f", {gang.style} gang of {gang.members} {details}"
            for other in gang.others:
                text += f" and {other.members} {other.name} {details_of(other.size, *other.constraints_in_words())}"
        return text

    def _oddities(self) -> list[str]:
        told = {
            f"namespace {self.namespace}": self.namespace,
            f"named as {self.replaces}": self.replaces,
            f"grace {self.grace} s": self.grace,
            "gated": self.gated,
            f"claim {self.claim}": self.claim,
            f"class {self.priority_class}": self.priority_class,
            "preemptible" if self.preemptible else "not preemptible": self.preemptible is not None,
            f"{self.spelling} spelling": self.spelling,
            "with decoys": self.decoys,
            "admitted": self.admitted,
            f"pull secrets {' and '.join(self.pull_secrets)}": self.pull_secrets,
        }
        return [*self.constraints_in_words(), *(words for words, applies in told.items() if applies)]


class AssignPod(Operation, frozen=True, tag="assign-pod"):
    """Another scheduler binds a foreign pod."""

    key: Name
    node: Name
    traits = _OF_KUBERNETES("another scheduler binds {key} to {node}")


class FinishPod(Operation, frozen=True, tag="finish-pod"):
    key: Name
    traits = _OF_KUBERNETES("finish pod {key}")


class DeletePod(Operation, frozen=True, tag="delete-pod"):
    key: Name
    traits = _OF_KUBERNETES("delete pod {key}")


class FailPod(Operation, frozen=True, tag="fail-pod"):
    key: Name
    traits = _OF_KUBERNETES("pod {key} fails")


class EvictPod(Operation, frozen=True, tag="evict-pod"):
    key: Name
    traits = _OF_KUBERNETES("evict pod {key}")


class UngatePod(Operation, frozen=True, tag="ungate-pod"):
    key: Name
    traits = _OF_KUBERNETES("lift the scheduling gate of {key}")


class LabelNode(Operation, frozen=True, tag="label-node"):
    """Replaces the node's labels."""

    node: Name
    labels: Labels = {}
    traits = _OF_KUBERNETES()

    def describe(self) -> str:
        return f"label node {self.node} with {show_labels(self.labels) or 'nothing'}"


class TaintNode(Operation, frozen=True, tag="taint-node"):
    """Replaces the node's taints. Their effect is NoSchedule."""

    node: Name
    taints: tuple[Name, ...] = ()
    traits = _OF_KUBERNETES()

    def describe(self) -> str:
        return f"taint node {self.node} with {', '.join(self.taints) or 'nothing'}"


class AddClaim(Operation, frozen=True, tag="add-claim"):
    """Its volume is made on the node of the first pod that uses it."""

    claim: Name
    namespace: Text = ""
    seconds: _WithinAnHour = 0
    """How long the making takes."""
    traits = _OF_KUBERNETES(actor="kubernetes")

    def describe(self) -> str:
        text = f"add claim {self.claim}" + f" in {self.namespace}" * bool(self.namespace)
        return text + f", whose volume takes {self.seconds} s" * bool(self.seconds)


class PutNamespace(Operation, frozen=True, tag="put-namespace"):
    """Creates a namespace with YuniKorn's annotations, or replaces those annotations."""

    namespace: Name
    quota: Resources = {}
    guaranteed: Resources = {}
    max_apps: Annotated[int, Meta(ge=0, lt=2**31)] = 0
    parent_queue: Text = ""
    enabled: bool | None = None
    """Whether the admission controller hands its pods to YuniKorn."""
    traits = _OF_KUBERNETES(actor="kubernetes")

    def describe(self) -> str:
        named = {name.replace("_", " "): value for name, value in asdict(self).items() if name != "namespace"}
        told = [f"{name} {shown(value)}" for name, value in named.items() if value or value is False]
        return f"put namespace {self.namespace}" + f" {details_of(*told)}" * bool(told)


class PutPriorityClass(Operation, frozen=True, tag="put-priority-class"):
    priority_class: Name
    priority: _Priority = 0
    may_preempt: bool = True
    preemptible: bool | None = None
    traits = _OF_KUBERNETES()

    def describe(self) -> str:
        flags = "may not preempt" * (not self.may_preempt), "not preemptible" * (self.preemptible is False)
        return f"put priority class {self.priority_class} {details_of(f'priority {self.priority}', *flags)}"


class DeletePriorityClass(Operation, frozen=True, tag="delete-priority-class"):
    priority_class: Name
    traits = _OF_KUBERNETES("delete priority class {priority_class}")


class _OfOtherConfigMap(Operation, frozen=True):
    config_map: Name

    def __post_init__(self) -> None:
        if self.config_map == CONFIG_MAP:
            raise ValueError(f"{CONFIG_MAP} is changed by `reload`")


class PutConfigMap(_OfOtherConfigMap, frozen=True, tag="put-config-map"):
    """Creates a ConfigMap with another queue configuration, which the shim must ignore."""

    traits = _OF_KUBERNETES("put ConfigMap {config_map}")


class DeleteConfigMap(_OfOtherConfigMap, frozen=True, tag="delete-config-map"):
    traits = _OF_KUBERNETES("delete ConfigMap {config_map}")


class ConfigureShim(Operation, frozen=True, tag="configure-shim"):
    """Changes the shim's `service.*` settings in yunikorn-configs. They apply from the next restart."""

    volume_bind_timeout: _WithinAnHour = 0
    """In seconds. Zero is the shim's default."""
    disable_gangs: bool = False
    traits = _OF_KUBERNETES(actor="kubernetes")

    def describe(self) -> str:
        timeout = self.volume_bind_timeout and f"volumes time out after {self.volume_bind_timeout} s"
        return f"configure the shim {details_of(timeout, 'no gangs' if self.disable_gangs else 'gangs')}"


class Tick(Operation, frozen=True, tag="tick"):
    """A turn of the shim's loop, without the core's cycle that `schedule` adds."""

    traits = _OF_KUBERNETES("a turn of the shim's loop", actor="rm", activity="loop")


EventKind = Literal["nodes", "pods"]


class _OfInformer(Operation, frozen=True):
    kind: EventKind

    def describe(self) -> str:
        return self.traits.words.format(kind={"nodes": "node", "pods": "pod"}[self.kind])


class HoldEvents(_OfInformer, frozen=True, tag="hold-events"):
    traits = _OF_KUBERNETES("{kind} events are held back", actor="kubernetes")


class DeliverEvent(_OfInformer, frozen=True, tag="deliver-event"):
    """Delivers the oldest held event."""

    traits = _OF_KUBERNETES("one {kind} event is delivered")


class ResumeEvents(_OfInformer, frozen=True, tag="resume-events"):
    traits = _OF_KUBERNETES("{kind} events flow again")


class Relist(_OfInformer, frozen=True, tag="relist"):
    """The watch breaks and starts again: held events arrive merged, and unchanged objects once more."""

    traits = _OF_KUBERNETES("the {kind} informer lists anew")


class HoldBinds(Operation, frozen=True, tag="hold-binds"):
    """The API server stops answering binds."""

    traits = _OF_KUBERNETES("Kubernetes stops answering binds", actor="kubernetes")


class ResumeBinds(Operation, frozen=True, tag="resume-binds"):
    traits = _OF_KUBERNETES("Kubernetes answers binds again")


class _Fault(Operation, frozen=True, kw_only=True):
    how: Failure = "error"
    """After a `timeout` the call has taken effect. A `hang` goes through in the end."""
    seconds: _WithinAnHour = 0
    """How long calls fail. Unless set, only the next call does."""

    def describe(self) -> str:
        call = super().describe()
        fate = {"error": "fail", "timeout": "take effect but time out", "hang": "hang"}[self.how]
        return (
            f"for {self.seconds} s, each {call} will {fate}"
            if self.seconds
            else f"the next {call} will {fate}"
        )


class FailBind(_Fault, frozen=True, tag="fail-bind"):
    key: Name
    traits = _OF_KUBERNETES("bind of {key}", actor="kubernetes")


class FailCreate(_Fault, frozen=True, tag="fail-create"):
    app: Name
    traits = _OF_KUBERNETES("creation of a placeholder of {app}", actor="kubernetes")


class FailDelete(_Fault, frozen=True, tag="fail-delete"):
    key: Name
    traits = _OF_KUBERNETES("deletion of {key} by the shim", actor="kubernetes")


class FailUpdate(_Fault, frozen=True, tag="fail-update"):
    key: Name
    traits = _OF_KUBERNETES("update of {key} by the shim", actor="kubernetes")


class FailVolumes(_Fault, frozen=True, tag="fail-volumes"):
    key: Name
    traits = _OF_KUBERNETES("attempt to assume the volumes of {key}", actor="kubernetes")


class FailStart(Operation, frozen=True, tag="fail-start"):
    key: Name
    traits = _OF_KUBERNETES("the kubelet will refuse {key}", actor="kubernetes")


class FailKubelet(Operation, frozen=True, tag="fail-kubelet"):
    node: Name
    traits = _OF_KUBERNETES("the kubelet of {node} will refuse every pod", actor="kubernetes")


class EndFaults(Operation, frozen=True, tag="end-faults"):
    """Cancels the faults that have not happened yet, and lets hanging calls finish."""

    traits = _OF_KUBERNETES("Kubernetes' faults end")


class RollBack(Operation, frozen=True, tag="roll-back"):
    """No step of a scenario. A shim that cannot bind a pod asks for its allocation to be pending again."""

    key: Name
    traits = Traits("roll {key} back to a pending ask", meaning="rollback of an allocation")
