"""Checking the file of `--config` by running it on the target, so that a new release needs no change here."""

import re
from contextlib import suppress
from random import Random

from msgspec.structs import replace

from ..invariants.core.placement import RECOVERY_QUEUE
from ..rm.view import first_view
from ..run.run import Run
from ..scenario.config import QueueTree, read_tree
from ..scenario.errors import BadInput, ConfigRejected, one_line
from ..scenario.operations import Config
from ..scenario.scenario import Scenario, Setup
from ..strategies.choice import at_random
from ..strategies.core import app_moves
from ..strategies.swarm import Scope, draw_start
from ..targets.driver.process import retry_if_killed
from ..targets.spec import TargetSpec
from ..targets.target import Target
from .remarks import unknown_notes
from .unjudged import refuse_unjudged

_APPLICATIONS_TRIED = 500


def examine_config(name: str, config: Config, spec: TargetSpec) -> tuple[list[str], list[str]]:
    """Returns notes, and reasons why a search with it would be inconclusive."""
    try:
        refuse_unjudged(name, Scenario((), Setup(config)), spec)
        with _open_core(spec) as target:
            rejection = retry_if_killed(_rejection_of_all, target, config)
        with _open_core(spec) as target:
            unknown = unknown_notes(name, Run(target, Setup(config)))
        with _open_core(spec) as target:
            ignored = _ignored_properties(target, read_tree(config))
    except ConfigRejected as error:
        raise BadInput(f"{name}: {spec.label} rejects it: {error}") from error
    closed = f"{name}: {spec.label} lets nobody submit an application ({rejection})."
    doubts = [f"{closed} Check its ACLs and placement rules."] if rejection else []
    return [*unknown, *(f"{name}: {spec.label} {each}." for each in ignored)], doubts


def _open_core(spec: TargetSpec) -> Target:
    target = spec.open()
    return target.core_alone() or target


def _rejection_of_all(target: Target, config: Config) -> str:
    """Why the core rejects every application that the search would submit. Empty if it accepts one."""
    scope, pick, view = Scope(target.abilities, config=config), at_random(Random(1)), first_view(config)
    step, reason = target.reset(Setup(config)), ""
    for number in range(0 if step.crash else _APPLICATIONS_TRIED):
        made = app_moves.add(draw_start(scope, pick)[0], step.snapshot, view, pick)
        step = target.apply(replace(made, app=f"app{number}", forced=False, gang=None))
        if step.crash or any(app.queue != RECOVERY_QUEUE for app in step.snapshot.apps.values()):
            return ""
        reason = reason or "".join(each.text for each in step.messages) or "it gives no reason"
    return one_line(reason)


def _ignored_properties(target: Target, tree: QueueTree) -> list[str]:
    """Each is tried alone on a leaf. It is ignored if no setting changes and the core logs a complaint."""
    places: dict[tuple[str, str], list[str]] = {}
    for path, queue in tree.queues.items():
        for each in [
            *queue.properties.items(),
            *(queue.template.properties.items() if queue.template else ()),
        ]:
            places.setdefault(each, []).append(path)
    tap = target.tap("debug")

    def start(properties: dict[str, str]) -> tuple[object, set[str]]:
        root = {"name": "root", "queues": [{"name": "leaf", "properties": properties}]}
        step = target.reset(Setup({"partitions": [{"name": "default", "queues": [root]}]}))
        # A line has its time and place before the message, and details in JSON after it.
        return step.snapshot.settings, set(re.findall(r"\.go:\d+ ([^{\n]*\w)", tap.take_output()))

    # The first start and the later ones log different lines.
    (_, first), (plain, later) = start({}), start({})
    ignored = []
    for (key, value), paths in places.items():
        with suppress(ConfigRejected):
            settings, logged = start({key: value})
            if settings == plain and (complaints := sorted(logged - first - later)):
                more = f" and {len(paths) - 1} more" * (len(paths) > 1)
                ignored.append(
                    one_line(f'ignores `{key}: {value}` of {paths[0]}{more}, and logs "{complaints[0]}"')
                )
    return ignored
