"""The coordinator's part in the screen: what is stored, what the base does with it, and what is left to judge."""

import hashlib
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, zip_longest

import msgspec
from msgspec.structs import replace

from ...catalogue.stored import Stored, shipped
from ...search.batch import BatchResult
from ...search.plan import Plan
from ...strategies.swarm import Scope
from ...triage.memory import Memory
from ..workers import tasks
from ..workers.pool import Pool
from .sifting import Sifted, bits

PER_TASK = 100
_SEEDS_PER_GOAL, _MOST_SEEDS = 3, 40


def ours(plan: Plan, scope: Scope) -> list[Stored]:
    """As many of the shipped ones as suit the size of the run."""
    able = scope.operations | scope.abilities.features
    usable = [each for each in shipped() if each.needs <= able] if plan.has_stored else []
    ends = accumulate(each.steps for each in usable)
    return [each for each, end in zip(usable, ends, strict=True) if end <= (plan.max_steps or end)]


class Screen:
    """It starts at once. Unless it `compares`, it only learns what the target does, as the base of later changes."""

    def __init__(self, plan: Plan, scope: Scope, pool: Pool, texts: Iterable[str], *, compares: bool) -> None:
        change, base = (plan.target, plan.base) if compares else (None, plan.target)
        assert base
        self._changed = bits(plan.changed)
        self._stored = stored = [*ours(plan, scope), *map(Stored, texts)]
        self._memory = Memory(replace(base, properties=None), ".digests")
        self._keys = [
            hashlib.sha256(
                msgspec.msgpack.encode([each.text, each.transcripts, scope.profile, scope.config])
            ).digest()
            for each in stored
        ]
        known = [(each, self._memory.known(key)) for each, key in zip(stored, self._keys, strict=True)]
        self._tasks = [
            pool.submit(tasks.screen, change, base, scope, plan.aim, known[at : at + PER_TASK])
            for at in range(0, len(known), PER_TASK)
        ]
        self._sifted: list[Sifted] = []

    def wait(self) -> Iterator[float]:
        """Gives the share that is done."""
        keys = iter(self._keys)
        for done, task in enumerate(self._tasks):
            yield done / len(self._tasks)
            learned, sifted = task.result()
            self._sifted += sifted
            for fact, key in zip(learned, keys, strict=False):
                if fact:
                    self._memory.learn(key, fact)
        self._memory.save()

    def result(self) -> BatchResult:
        ran = 0
        for each in self._sifted:
            ran |= each.blocks
        return BatchResult(
            compared=sum(each.steps for each in self._sifted if each.outcome == "alike"),
            parted=sum(each.outcome == "parts" for each in self._sifted),
            covered={block for block in range(ran.bit_length()) if ran >> block & 1},
        )

    def to_judge(self, goals: frozenset[int]) -> list[str]:
        """The best first: what parts, in turns from each way through the change, and a few seeds for rare goals."""
        ranked = sorted(zip(self._sifted, self._stored, strict=True), key=lambda each: each[0].steps)
        ways: dict[int, list[str]] = {}
        for sifted, stored in (each for each in ranked if each[0].outcome == "parts"):
            ways.setdefault(sifted.blocks & self._changed, []).append(stored.text)
        # Of a long list, the shortest would be much alike.
        parting = _in_turns(*(own[::8] + own for own in ways.values()))
        alike = [each for each in ranked if each[0].outcome == "alike"]
        reaching = [
            [stored.text for sifted, stored in alike if sifted.blocks >> goal & 1]
            for goal in sorted(goals)
            if goal >= 0
        ]
        rare = sorted((own for own in reaching if len(own) < len(self._stored) / 4), key=len)
        seeds = list(dict.fromkeys(text for own in rare for text in own[:_SEEDS_PER_GOAL]))[:_MOST_SEEDS]
        rest = [stored.text for sifted, stored in ranked if sifted.outcome == "not screened"]
        return list(dict.fromkeys([*_in_turns(parting, seeds), *rest]))


def _in_turns(*lists: Iterable[str]) -> Iterator[str]:
    return filter(None, chain.from_iterable(zip_longest(*lists)))
