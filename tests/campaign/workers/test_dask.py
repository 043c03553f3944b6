"""Against a real Dask scheduler and its workers, on loopback."""

import json
import pickle
import shutil
import socket
import time
from pathlib import Path

import msgspec
import psutil
import pytest
from dask_cluster import DaskCluster, wait_for
from msgspec.structs import replace

import yunicheck
from yunicheck.campaign import triaging
from yunicheck.campaign.campaign import run_campaign
from yunicheck.campaign.workers import dask_pool, dask_worker, tasks
from yunicheck.results.progress import Listener
from yunicheck.scenario.errors import BadInput, CannotRun
from yunicheck.search import state as memory
from yunicheck.search.batch import Batch
from yunicheck.search.plan import Plan
from yunicheck.strategies.swarm import Scope
from yunicheck.targets.spec import TargetSpec

pytestmark = pytest.mark.long

LEAKY = TargetSpec(None, frozenset({"YUNIKORN-3380"}))


@pytest.fixture
def cluster(tmp_path):
    with DaskCluster(tmp_path) as started:
        yield started


class Saboteur(Listener):
    """Does one deed after each unit of work, while the next ones run."""

    def __init__(self, *deeds):
        self.deeds = list(deeds)

    def batch_done(self, doing, fraction, progress):
        if self.deeds:
            self.deeds.pop(0)()


def lasting(result):
    """Without the clock, and without coverage: a few statements depend on what a driver ran before."""
    last = replace(result.timeline[-1], seconds=0, coverage=None)
    return msgspec.structs.asdict(replace(result, seconds=0, coverage=None, timeline=[last]))


def test_killing_a_driver_and_a_worker_changes_nothing_in_the_result(cluster, core_spec, monkeypatch):
    monkeypatch.setattr(memory, "_FUZZ_STEPS", 300)
    monkeypatch.setattr(triaging, "THOROUGH", 3)
    workers = [cluster.add_worker(), cluster.add_worker()]
    plan = Plan(verb="fuzz", target=core_spec("v1.8.0"), max_steps=3000, workers=2)
    local = run_campaign(plan, Listener())
    programs = []

    def kill_drivers():
        for driver in wait_for(lambda: [child for worker in workers for child in worker.children()]):
            programs.append(Path(driver.cmdline()[0]))
            driver.kill()

    saboteur = Saboteur(kill_drivers, workers[0].kill)
    with dask_pool.connect(cluster.address, 2, print) as open_pool:
        listening = [
            each.laddr.ip
            for process in (cluster.scheduler, *workers, psutil.Process())
            for each in process.net_connections()
            if each.status == "LISTEN"
        ]
        remote = run_campaign(plan, saboteur, open_pool)
    assert set(listening) == {"127.0.0.1"}
    assert not saboteur.deeds
    assert len(remote.findings) > 5
    assert lasting(remote) == lasting(local)
    assert remote.coverage.fraction == pytest.approx(local.coverage.fraction, abs=0.005)
    # The workers ran copies of their own, and the one that lives has tidied up.
    assert all(program.is_relative_to(cluster.folder) for program in programs)
    assert not workers[1].children()
    assert not list((cluster.folder / "worker2").rglob("driver-*"))


def test_a_late_worker_gets_the_base_too_and_a_lost_cluster_loses_no_finding(cluster, core_spec, monkeypatch):
    first = cluster.add_worker("--nthreads", "2")
    plan = Plan(verb="fuzz", target=core_spec("v1.8.0"), base=core_spec("v1.9.0"))
    with plan.target.open() as target:
        scope = Scope(target.abilities)
    batch = Batch(engine="fuzz", target=plan.target, base=plan.base, scope=scope, seed=1, steps=600)
    with dask_pool.connect(cluster.address, 1, print) as open_pool, open_pool(plan) as pool:
        assert "--nthreads 1" in pool.notes[0]
        first.kill()
        second = cluster.add_worker()
        batch_result = pool.submit(tasks.search, batch).result()
        # What a task itself raises is no fault of the cluster.
        with pytest.raises(AttributeError, match="On a worker"):
            pool.submit(tasks.search, None).result()
        with pytest.raises(FileNotFoundError):
            pool.submit(Path.read_bytes, cluster.folder / "absent").result()
    assert batch_result == tasks.search(batch)
    assert any(raw.violations[0].on_base for raw in batch_result.raw_findings.values())
    tasks.close_targets()

    monkeypatch.setattr(dask_pool, "PATIENCE_S", 0.5)
    monkeypatch.setattr(dask_pool, "_LOOK_EVERY_S", 0.3)
    with dask_pool.connect(cluster.address, 1, print) as open_pool:
        result = run_campaign(Plan(verb="check", target=LEAKY), Saboteur(second.kill), open_pool)
    assert "had no worker" in result.inconclusive[0]
    assert result.verdict == "fail"
    with pytest.raises(CannotRun, match="has 0 of 2 workers"), dask_pool.connect(cluster.address, 2, print):
        pass


def test_the_death_of_the_scheduler_loses_no_finding(cluster):
    cluster.add_worker()
    with dask_pool.connect(cluster.address, 1, print) as open_pool:
        result = run_campaign(Plan(verb="check", target=LEAKY), Saboteur(cluster.scheduler.kill), open_pool)
    assert result.inconclusive[0].startswith(f"The cluster at {cluster.address} failed")
    assert result.verdict == "fail"


def test_each_unfit_worker_is_named_with_its_fault(cluster, cli, tmp_path):
    def package(name):
        return tmp_path / name / "yunicheck"

    shutil.copytree(Path(yunicheck.__file__).parent, package("edited"))
    with (package("edited") / "search/fuzzer.py").open("a") as file:
        file.write("# another commit\n")
    for name, source in (("old", ""), ("broken", "def (")):
        package(name).mkdir(parents=True)
        (package(name) / "__init__.py").write_text(source)
    (tmp_path / "vax.py").write_text("import platform\nplatform.machine = lambda: 'vax'\n")
    for name in ("edited", "old", "broken"):
        cluster.add_worker(PYTHONPATH=str(package(name).parent))
    cluster.add_worker("--preload", tmp_path / "vax.py")
    done = cli("fuzz", "--cluster", cluster.address, "--workers", 4)
    assert done.returncode == 3
    for fault in ("has yunicheck 0.", "or an older one", "(SyntaxError", " vax, and this machine "):
        assert done.stderr.count(fault) == 1, done.stderr


def test_a_port_that_accepts_and_stays_silent_is_given_up(monkeypatch):
    monkeypatch.setattr(dask_pool, "_CONNECT_S", 0.2)
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        pytest.raises(CannotRun, match="says nothing"),
        dask_pool.connect(f"127.0.0.1:{server.getsockname()[1]}", 1, print),
    ):
        pass


def test_an_address_where_nothing_answers_is_exit_3(cli, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"127.0.0.1:{server.getsockname()[1]}"
    done = cli("fuzz", "--cluster", address)
    assert done.returncode == 3
    assert f"No Dask scheduler answers at {address}" in done.stderr
    assert json.loads((tmp_path / "yunicheck-out/result.json").read_text())["verdict"] == "inconclusive"


@pytest.mark.parametrize("address", ["", "127.0.0.1", "http://127.0.0.1:1", "127.0.0.1:65536", "127.0.0.1:0"])
def test_what_is_no_address_is_refused_without_trying(address, monkeypatch):
    monkeypatch.setattr(dask_pool, "Client", None)
    with pytest.raises(BadInput, match="such as tcp://"), dask_pool.connect(address, 1, print):
        pass


@pytest.mark.parametrize("skew", [-7200, 7200])
@pytest.mark.parametrize(("seconds_left", "searches"), [(3600, True), (-1, False)])
def test_a_deadline_means_the_same_on_a_clock_that_is_hours_off(
    tmp_path, monkeypatch, skew, seconds_left, searches
):
    clock, scope = time.time, Scope(LEAKY.open().abilities)
    batch = Batch(engine="fuzz", target=LEAKY, scope=scope, seed=1, steps=50, deadline=clock() + seconds_left)
    packed_call = dask_worker.packed_call("run", tasks.search, batch)
    monkeypatch.setattr(time, "time", lambda: clock() + skew)
    dask_worker.install_drivers("run", {}, str(tmp_path))
    assert bool(dask_worker.unpack(pickle.loads(packed_call)).steps) == searches
    dask_worker.remove_drivers("run")
