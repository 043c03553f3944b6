"""The workers of a dask.distributed cluster as a pool. Dask places the tasks, and repeats a dead worker's."""

import asyncio
import logging
import pickle
import pkgutil
import re
import secrets
import time
import warnings
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any, Generic, TypeVar

from distributed import Client, KilledWorker, Security, WorkerPlugin, rpc
from distributed.versions import VersionMismatchWarning

from ...scenario.errors import BadInput, CannotRun
from ...search.plan import Plan
from . import dask_worker
from .pool import Pool, PoolFactory, WorkersLost, unless_error

T = TypeVar("T")

_ADDRESS = re.compile(r"((tcp|tls)://)?([\w.-]+|\[[0-9a-f:.]+\]):(?P<port>\d{1,5})", re.ASCII)
_CONNECT_S = 5
_LOOK_EVERY_S = 2
# Long enough for a worker to be restarted.
PATIENCE_S = 60.0
_CONNECTION_ERRORS = (OSError, CancelledError, asyncio.CancelledError)


@contextmanager
def connect(address: str, wanted: int, tell: Callable[[str], None]) -> Iterator[PoolFactory]:
    """Waits for `wanted` workers. Raises CannotRun unless they come, and all match this machine."""
    address = address.strip().lower().removesuffix("/")
    written = _ADDRESS.fullmatch(address)
    if not written or not 0 < int(written["port"]) < 2**16:
        raise BadInput(f"--cluster {address}: expected a Dask scheduler's address, such as tcp://HOST:8786")
    # Dask logs tracebacks for errors that we report in one line, and warns about packages that we do not use.
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    warnings.simplefilter("ignore", VersionMismatchWarning)
    try:
        asyncio.run(asyncio.wait_for(_require_scheduler(address), _CONNECT_S + 1))
        client = Client(address, timeout=_CONNECT_S, set_as_default=False)
    except Exception as error:
        cause = str(error.__cause__ or error).rpartition(">: ")[2] or "what listens there says nothing"
        raise CannotRun(f"No Dask scheduler answers at {address}: {cause}") from error
    try:
        cluster = _Cluster(client, address)
        cluster.await_workers(wanted, tell)
        yield cluster.opened
    finally:
        with suppress(*_CONNECTION_ERRORS):
            client.close(timeout=_CONNECT_S)


async def _require_scheduler(address: str) -> None:
    """Comes before making a client, which would wait for ever on a port that accepts and never replies."""
    secured = Security().get_connection_args("client")
    async with rpc(address, connection_args=secured, timeout=_CONNECT_S) as other:
        kind = (await other.identity())["type"]
    if kind != "Scheduler":
        raise OSError(f"that is the address of a {kind.lower()}")


class _DriverFiles(WorkerPlugin):
    """The drivers. Dask gives a plugin to each worker, also to one that joins or is restarted later."""

    def __init__(self, run: str, files: dict[str, bytes]) -> None:
        self._run, self._files = run, files

    def setup(self, worker: Any) -> None:
        dask_worker.install_drivers(self._run, self._files, worker.local_directory)
        self._files = {}

    async def teardown(self, worker: Any) -> None:
        await asyncio.to_thread(dask_worker.remove_drivers, self._run)


class _Cluster(Pool):
    def __init__(self, client: Any, address: str) -> None:
        super().__init__(0)
        self._client, self._address = client, address
        self._run = f"yunicheck-{secrets.token_hex(8)}"
        self.unfinished: set[Any] = set()
        self._checked: set[str] = set()
        self._polled_at = self._had_workers_at = time.monotonic()

    @contextmanager
    def opened(self, plan: Plan) -> Iterator[Pool]:
        """Sends the plan's drivers to the workers, and removes them afterwards."""
        drivers = filter(None, (plan.target.driver, plan.base.driver if plan.base else None, plan.race))
        files = {file for each in drivers for file in (each.program, each.program.with_suffix(".json"))}
        plugin = _DriverFiles(self._run, {file.name: zlib.compress(file.read_bytes(), 1) for file in files})
        try:
            with self._translating_errors():
                try:
                    self._client.register_plugin(plugin, name=self._run)
                except dask_worker.UnusableWorker as error:
                    raise self._unusable_worker(error) from error
            yield self
        finally:
            # There is no plugin if the scheduler was lost while it was being sent.
            with suppress(WorkersLost, ValueError), self._translating_errors():
                if self._client.status == "running":
                    self._client.cancel(list(self.unfinished))
                    self._client.unregister_worker_plugin(self._run)

    def await_workers(self, wanted: int, tell: Callable[[str], None]) -> None:
        began = time.monotonic()
        try:
            with self._translating_errors():
                threads = self._poll_workers()
                if self.present < wanted:
                    tell(f"Waiting for workers: {self._address} has {self.present} of {wanted}")
                while self.present < wanted and time.monotonic() < began + PATIENCE_S:
                    time.sleep(0.2)
                    threads = self._poll_workers()
        except WorkersLost as error:
            raise CannotRun(str(error)) from error
        if self.present < wanted:
            raise CannotRun(
                f"After {PATIENCE_S:.0f} s, {self._address} has {self.present} of {wanted} workers."
            )
        if max(threads.values()) > 1:
            self.notes.append(
                "A Dask worker searches with one thread, however many it has. "
                "Start them with `--nworkers CORES --nthreads 1`."
            )

    def _poll_workers(self) -> dict[str, int]:
        threads: dict[str, int] = self._client.nthreads()
        self._polled_at = time.monotonic()
        self._require_same_setup(sorted(threads.keys() - self._checked))
        self.present = len(threads)
        # The width never falls, so the loss of a worker does not change which batches are made.
        self.width = max(self.width, self.present)
        if threads:
            self._had_workers_at = self._polled_at
        return threads

    def _require_same_setup(self, workers: list[str]) -> None:
        if not workers:
            return
        # Any Python can run this, whatever it has installed.
        name = f"{dask_worker.__name__}:IDENTITY"
        answers = self._client.run(pkgutil.resolve_name, name, workers=workers, on_error="return")
        refusals = []
        for worker, theirs in sorted(answers.items()):
            if isinstance(theirs, ImportError | AttributeError):
                refusals.append(f"{worker} has no yunicheck, or an older one ({theirs})")
            elif isinstance(theirs, OSError):
                # It may have just died. If not, it is asked again at the next poll.
                continue
            elif isinstance(theirs, BaseException):
                refusals.append(f"{worker} cannot load its yunicheck ({theirs!r})")
            else:
                self._checked.add(worker)
                refusals += [
                    f"{worker} has {what} {theirs.get(what)}, and this machine {ours}"
                    for what, ours in dask_worker.IDENTITY.items()
                    if theirs.get(what) != ours
                ]
        if refusals:
            raise WorkersLost(
                "Every worker must have the same platform, Python and yunicheck as this machine.\n"
                + "\n".join(refusals)
            )

    def _unusable_worker(self, error: Exception) -> WorkersLost:
        """Checks all workers again, which raises a more exact error if one does not match this machine."""
        self._checked.clear()
        self._poll_workers()
        return WorkersLost(f"A worker cannot take part: {error}")

    @contextmanager
    def _translating_errors(self) -> Iterator[None]:
        """Turns the failures of the cluster into WorkersLost."""
        try:
            yield
        except KilledWorker as error:
            raise WorkersLost(
                "Several workers died while running the same task, so Dask gave it up."
            ) from error
        except Exception as error:
            if isinstance(error, _CONNECTION_ERRORS) or self._client.status != "running":
                raise WorkersLost(f"The cluster at {self._address} failed: {error}") from error
            raise

    def submit(self, task: Callable[..., T], /, *arguments: object) -> "_RemoteTask[T]":
        packed_call = dask_worker.packed_call(self._run, task, *arguments)
        with self._translating_errors():
            # The oldest first, as that is the one we wait for.
            future = self._client.submit(pickle.loads, packed_call, pure=False, priority=-time.time())
        self.unfinished.add(future)
        return _RemoteTask(self, future)

    def wait_for(self, future: Any) -> bytes:
        """Watches the workers meanwhile."""
        with self._translating_errors():
            while self._polled_at <= self._had_workers_at + PATIENCE_S:
                if time.monotonic() > self._polled_at + _LOOK_EVERY_S:
                    self._poll_workers()
                try:
                    return bytes(future.result(timeout=_LOOK_EVERY_S))
                except TimeoutError:
                    continue
                except Exception as error:
                    # A worker that joined since the last poll may have no usable yunicheck.
                    if future.status == "error" and not isinstance(error, KilledWorker):
                        raise self._unusable_worker(error) from error
                    raise
        raise WorkersLost(f"The cluster at {self._address} had no worker for {PATIENCE_S:.0f} s.")


class _RemoteTask(Generic[T]):
    def __init__(self, cluster: _Cluster, future: Any) -> None:
        self._cluster, self._future = cluster, future

    def done(self) -> bool:
        return bool(self._future.done())

    def cancel(self) -> None:
        self._cluster.unfinished.discard(self._future)
        self._future.release()

    def result(self) -> T:
        outcome: T | Exception = dask_worker.unpack(self._cluster.wait_for(self._future))
        self.cancel()
        return unless_error(outcome)
