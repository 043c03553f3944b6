"""A worker's part in the screen."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ...catalogue.stored import Stored
from ...run.run import PauseMissed, Run
from ...scenario.errors import ConfigRejected
from ...scenario.scenario import Scenario
from ...search.aim import Aim
from ...strategies.swarm import Scope
from ...targets.target import Target, Transcript
from ..corpus.file_replay import read_file

# Of one task's sequences. REST and metrics cost more than all the steps, and most changes show without them.
_WITH_REST_AND_METRICS = 16
# If fewer run the change, some that run the rest of its functions are replayed too, for the search to grow.
_AT_LEAST = 8

Outcome = Literal["unaffected", "alike", "parts", "not screened"]


class OnBase(Struct, frozen=True):
    """What a base does with a stored sequence."""

    digests: tuple[str, ...] = ()
    """For each transcript. There are none if it cannot run the sequence, or dies of it."""
    blocks: int = 0
    made: Stored | None = None
    """If it came without transcripts."""


class Sifted(Struct, frozen=True):
    outcome: Outcome
    steps: int = 0
    blocks: int = 0
    """A bit for each that the change ran."""


def bits(blocks: Iterable[int]) -> int:
    return sum(1 << block for block in blocks)


def transcribed(target: Target, text: str, scope: Scope) -> Stored:
    """With the requests that a replay of it sends to the driver."""
    scenario = read_file(text, scope)
    with suppress(ConfigRejected, PauseMissed):
        if isinstance(scenario, Scenario):
            run = Run(target, scenario.setup, sampling=True)
            run.apply_all(scenario.steps)
            run.tear_down()
            return Stored(
                text, tuple(replace(each, digests="") for each in target.transcripts()), run.requests
            )
    return Stored(text)


def on_base(base: Target, stored: Stored, scope: Scope) -> OnBase:
    if not stored.needs <= base.abilities.operations | base.abilities.features:
        return OnBase()
    scope = replace(scope, abilities=base.abilities)
    made = None if stored.transcripts else transcribed(base, stored.text, scope)
    digests, blocks = [], 0
    for screened in map(base.screen, (made or stored).transcripts):
        digests.append(screened.digests)
        blocks |= screened.blocks
    return OnBase(tuple(digests), blocks, made) if all(digests) else OnBase()


def sift(change: Target, stored: Sequence[tuple[Stored, OnBase]], aim: Aim | None) -> Iterator[Sifted]:
    """A sequence that runs no changed statement cannot differ, unless a constant, a type or a dependency changed."""
    affected, near, changed = (-1, 0, 0)
    if aim and not aim.other_lines:
        affected, near, changed = bits(aim.affected), bits(aim.near_on_base), bits(aim.changed)
    spare = _AT_LEAST - sum(bool(theirs.blocks & affected) for _, theirs in stored)
    picked, has_died = 0, False
    for each, theirs in stored:
        if not theirs.blocks & affected and theirs.digests:
            if spare <= 0 or not theirs.blocks & near:
                yield Sifted("unaffected")
                continue
            spare -= 1
        # It may have been a hang, and each of those takes seconds.
        if has_died or not theirs.digests:
            yield Sifted("not screened", each.steps)
            continue
        picked, each = picked + 1, theirs.made or each
        pairs = zip(each.transcripts, theirs.digests, strict=True)
        transcripts = [replace(transcript, digests=digests) for transcript, digests in pairs]
        outcome, blocks = _screened(change, transcripts, looks=picked <= _WITH_REST_AND_METRICS)
        if picked > _WITH_REST_AND_METRICS and outcome == "alike" and changed and not blocks & changed:
            # The changed code may run only when REST or metrics are read.
            outcome, blocks = _screened(change, transcripts, looks=True)
        has_died = outcome == "not screened"
        yield Sifted("parts" if has_died else outcome, each.steps, blocks)


def _screened(change: Target, transcripts: Sequence[Transcript], *, looks: bool) -> tuple[Outcome, int]:
    blocks = 0
    for each in (each for each in transcripts if looks or not each.is_second):
        ours = change.screen(each, looks=looks)
        blocks |= ours.blocks
        if ours.digests != each.digests:
            return "parts" if ours.digests else "not screened", blocks
    return "alike", blocks
