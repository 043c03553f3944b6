"""Combines a checkout's settings with its base's. A change may make its own check stricter, but never weaker."""

from collections import Counter
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from ..campaign.workers.pool import all_cores
from ..catalogue.entries import scenario_files
from ..results.result import Result
from ..targets.driver.settings import Setting

ACCEPTED = "accepted"
_LIMITS = ("max-steps", "max-time")

Options = dict[str, Any]
"""By flag, each as it would be typed after it."""


class Acceptance(Struct, forbid_unknown_fields=True):
    finding: str
    because: str | None = None

    def __post_init__(self) -> None:
        # Text that is pasted from a page may have no-break spaces.
        self.finding = " ".join(self.finding.split())


class Standing(Struct):
    """What the settings file says besides the defaults of flags."""

    accepted: dict[str, str] = {}
    """The reason for each signature."""
    changes: list[str] = []
    base_properties: Path | None = None
    """The base's file of properties, if the change edits it."""
    base_scenarios: Path | None = None
    """The base's folder. The change may rewrite their claims, but their steps are still replayed."""
    later_config: Path | None = None
    """The change's `config`, if that takes effect only once the change is merged."""
    has_accepted: bool = False
    notes: list[str] = []
    doubts: list[str] = []

    def add_to(self, result: Result) -> Result:
        result.settings_changes += self.changes
        result.notes += self.notes
        result.inconclusive += self.doubts
        result.has_accepted = self.has_accepted
        return result


def acceptances(settings: list[Setting]) -> list[Acceptance]:
    for setting in (each for each in settings if each.key == ACCEPTED):
        try:
            entries = msgspec.convert(setting.value or [], list[Acceptance])
        except msgspec.ValidationError as error:
            form = '`- finding: "SIGNATURE"`, each with its `because: REASON`'
            raise setting.error(f"{ACCEPTED} must be a list of {form}. {error}") from error
        for each in entries:
            if not (each.because or "").strip():
                raise setting.error(f"say why {each.finding!r} is accepted, after `because:`")
        return entries
    return []


def _old_acceptances(settings: list[Setting]) -> list[Acceptance]:
    """A change must be able to fix its base's list, so mistakes in it are ignored."""
    listed = next((each.value for each in settings if each.key == ACCEPTED), None)
    entries = [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []
    return [Acceptance(str(each.get("finding")), each.get("because")) for each in entries]


def newly_accepted(ours: list[Setting], theirs: list[Setting]) -> dict[str, str]:
    """An entry that the base has too was about an earlier change, however its reason is now worded."""
    old, new = _old_acceptances(theirs), acceptances(ours)
    had, has = (Counter(each.finding for each in side) for side in (old, new))
    return {
        each.finding: " ".join(str(each.because).split())
        for each in sorted(new, key=lambda each: each not in old)
        if each.finding in has - had
    }


def at_least(base: Options, change: Options, usual_steps: int) -> Options:
    """The base's options, with those of the change that make the check stricter."""
    merged = change | base
    for key in ("workers", *_LIMITS):
        if key in base and key in change:
            merged[key] = max(base[key], change[key], key=float)
    # A further limit could only end the search sooner.
    for key in set(_LIMITS) & change.keys() - base.keys():
        if key != "max-steps" or "max-time" in base or int(change[key]) < usual_steps:
            del merged[key]
    if "workers" not in base and int(change.get("workers", 0)) < all_cores():
        merged.pop("workers", None)
    if "profile" in merged and "si" in (base.get("profile", "si"), change.get("profile", "si")):
        merged["profile"] = "si"
    if "config" not in base:
        merged.pop("config", None)
    elif "config" in change and not is_edited("config", base, change):
        merged["config"] = change["config"]
    merged.pop("scenarios", None)
    merged |= {key: change[key] for key in ("properties", "scenarios") if key in change}
    if "catalogue" in merged:
        own, old = change.get("catalogue", []), base.get("catalogue", [])
        merged["catalogue"] = own + [each for each in old if not _contents(each) <= _contents(own)]
    return merged


def is_edited(key: str, base: Options, change: Options) -> bool:
    """Whether the files that both name under this key differ."""
    return key in base and key in change and _contents(base[key]) != _contents(change[key])


def _contents(named: str | list[str]) -> set[bytes]:
    paths = map(Path, [named] if isinstance(named, str) else named)
    files = (file for each in paths for file in (scenario_files(each) if each.is_dir() else [each]))
    return {file.read_bytes() for file in files}


def describe_changes(
    ours: list[Setting], theirs: list[Setting], edited: list[str], ignored: set[str]
) -> list[str]:
    """`edited` are the keys whose files differ, and `ignored` those for which the base's value still applies."""
    new, old = ({each.key: each.value for each in side if each.key != ACCEPTED} for side in (ours, theirs))
    sentences = []
    for key in new | old:
        was, now = (_shown(side.get(key)) for side in (old, new))
        if was == now:
            what = f"edits its {key}, {now}" * (key in edited)
        elif was and now:
            what = f"changes {key} from {was} to {now}"
        else:
            what = f"adds {key}: {now}" if now else f"removes {key}: {was}"
        sentences += [what + ". That takes effect once it is merged" * (key in ignored)] * bool(what)
    added, has, had = newly_accepted(ours, theirs), acceptances(ours), _old_acceptances(theirs)
    sentences += [f'accepts "{finding}", because: {reason}' for finding, reason in added.items()]
    sentences += [f'drops or rewords the old entry for "{each.finding}"' for each in had if each not in has]
    return [f"It {each}" for each in sentences]


def _shown(value: object) -> str:
    return "" if value is None else ", ".join(map(str, value)) if isinstance(value, list) else str(value)
