"""The real shim and the real core as one target, with a Kubernetes that the driver fakes."""

from msgspec.structs import replace

from ...rm.teardown import OF_KUBERNETES
from ...scenario import operations as ops
from ...scenario.cluster import Cluster
from ...scenario.errors import ConfigRejected
from ...scenario.outside import DiedWhileRead
from ...scenario.scenario import Setup
from ...scenario.snapshot import Snapshot, Step
from ..core.target import CoreTarget, reset_request
from ..core.wire import Reply
from ..driver.build import Driver
from .wire import ShimReply, decode_shim_reply, shim_step

_PARTITION = "default"


class ShimTarget(CoreTarget):
    teardown = OF_KUBERNETES
    _decode = staticmethod(decode_shim_reply)

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self.abilities = replace(self.abilities, operations=ops.AT_FRONT["shim"], front="shim")
        self._saved = ""
        self._cluster = Cluster()
        """As it was before the latest restart."""

    def reset(self, setup: Setup) -> Step:
        if all(str(each.get("name")).lower() != _PARTITION for each in setup.config["partitions"]):
            raise ConfigRejected(f"the shim uses only the partition {_PARTITION!r}, and there is none")
        self._saved, self._cluster = "", Cluster()
        return super().reset(setup)

    def core_alone(self) -> CoreTarget:
        return CoreTarget(self._driver)

    def _restart(self) -> Step:
        self._cluster = self._snapshot.kubernetes
        try:
            self._saved = decode_shim_reply(self._look({"op": "save"})).saved
        except DiedWhileRead as death:
            return Step(self._snapshot, crash=death.crash)
        return super()._restart()

    def _remember(self, op: ops.Op, step: Step) -> None:
        """Nothing to keep here: the driver saves the configuration in force along with the cluster."""

    def _reset_request(self, setup: Setup, start_ms: int) -> bytes:
        return reset_request(setup, start_ms, shim=True, saved=self._saved)

    def _step(self, last: Snapshot, op: ops.Op, reply: Reply) -> Step:
        assert isinstance(reply, ShimReply)
        if type(op) is ops.Restart:
            return shim_step(Snapshot(cluster=self._cluster), op, reply, Cluster())
        return shim_step(last, op, reply, last.kubernetes)
