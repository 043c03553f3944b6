"""Refuses a scenario that the target cannot check, as a pass would mean nothing, and names the flag to add."""

import fnmatch

from msgspec.structs import replace

from ..catalogue.data_races import NO_DATA_RACE
from ..catalogue.releases import RELEASES
from ..invariants.own import own_checks
from ..invariants.registry import CHECKS
from ..model.defects import DEFECTS
from ..results.findings import is_about
from ..run.playing import try_play
from ..run.run import Run
from ..run.sampling import JUDGED_AT
from ..run.violation import EXPECTATION
from ..scenario.errors import CannotRun, one_line
from ..scenario.operations import CLUSTER_OPERATIONS, name_of
from ..scenario.scenario import COSTLY, Kind, Scenario
from ..strategies.inference import features_of
from ..targets.model import ModelTarget
from ..targets.spec import TargetSpec
from ..targets.target import FEATURES

_ADD_CORE, _ADD_SHIM = (f"Add {flag} {RELEASES[-1]}, or your checkout." for flag in ("--core", "--shim"))


def advice(scenario: Scenario, target: TargetSpec) -> str:
    """Which flag to change, for a scenario that this target cannot run or check."""
    if target.kind == "shim":
        return "Give --core without --shim."
    if scenario.found_on == "shim" or any(name_of(op) in CLUSTER_OPERATIONS for op in scenario.steps):
        return _ADD_SHIM
    return _ADD_CORE if target.kind == "model" else "Give --core a later release."


def refuse_unjudged(name: str, scenario: Scenario, target: TargetSpec) -> None:
    """Before a run. Raises ConfigRejected rather than advise on a configuration that is wrong anyway."""
    about = [*scenario.setup.inspect, *(each.partition(":")[0] for each in scenario.shows)]
    judged = () if target.kind == "model" else JUDGED_AT[target.kind]
    if costly := [each for each in about if each in COSTLY and each not in judged]:
        raise CannotRun(
            f"{name} is about `{costly[0]}`, which is not judged on {target.label}. {advice(scenario, target)}"
        )
    checks = [*CHECKS, *(own_checks(target.properties) if target.properties else ())]
    for each in about:
        if not fnmatch.filter([EXPECTATION, NO_DATA_RACE, *(check.property for check in checks)], each):
            raise CannotRun(
                f"{name} is about {each!r}, which is not a known property. "
                "If it is one of yours, add --properties with its file."
            )
    # Only the model is refused for ignoring a setting. If a release ignores one, that is its real behaviour.
    ignored = [] if target.driver else sorted(features_of(scenario) - ModelTarget.abilities.features)
    # Shrinking on the model drops what it ignores, such as the ACL of root.
    if ignored and _found_on(scenario, target) != "model":
        ModelTarget().reset(scenario.setup)
        left_out = "; ".join(FEATURES[each] for each in ignored)
        raise CannotRun(
            f"{name}: the model leaves out what this configuration relies on: {left_out}. {advice(scenario, target)}"
        )


def refuse_pass_elsewhere(name: str, scenario: Scenario, run: Run, target: TargetSpec) -> None:
    """After a run. A bug's absence means nothing on a target that lacks the code in which it was found."""
    if _is_shown(scenario, run) or any(each.severity == "error" for each in run.violations):
        return
    found_on = _found_on(scenario, target)
    if (found_on, target.kind) in (("core", "model"), ("shim", "model"), ("shim", "core")):
        raise CannotRun(
            f"{name} is about a bug of the real {found_on}, so its passing on {target.label} proves nothing. "
            f"{advice(scenario, target)}"
        )


def unshown_notes(name: str, scenario: Scenario, run: Run, target: TargetSpec) -> list[str]:
    if _is_shown(scenario, run):
        return []
    defects = _defects_showing(scenario, target) if target.kind == "model" else []
    hint = "".join(f" It does with --defect {each}." for each in defects)
    return [f"On {target.label}, {name} does not show its bug ({one_line(scenario.shows[0])}).{hint}"]


def _found_on(scenario: Scenario, target: TargetSpec) -> Kind | None:
    """Where the file does not say, a bug that no defect of the model shows is the real core's."""
    if scenario.found_on or target.driver or not scenario.shows:
        return scenario.found_on
    return "model" if _defects_showing(scenario, target) else "core"


def _is_shown(scenario: Scenario, run: Run | None) -> bool:
    violations = run.violations if run else ()
    return not scenario.shows or any(is_about(scenario, each.signature) for each in violations)


def _defects_showing(scenario: Scenario, model: TargetSpec) -> list[str]:
    models = {each: replace(model, defects=frozenset({each})).open() for each in sorted(DEFECTS)}
    return [each for each in models if _is_shown(scenario, try_play(models[each], scenario, persist=True))]
