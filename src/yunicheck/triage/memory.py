"""What a build does with a scenario never changes, so it is worked out once and kept beside its driver."""

import hashlib
import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from ..invariants.registry import CHECKS
from ..scenario.scenario import Scenario
from ..targets.driver.cache import exclusively
from ..targets.spec import TargetSpec

T = TypeVar("T")

_DIGEST_BYTES = 32


@cache
def _judge() -> bytes:
    """The facts are those of this very code."""
    summary = hashlib.sha256(" ".join(check.function.__name__ for check in CHECKS).encode())
    for file in sorted(Path(__file__).parents[1].rglob("*.py")):
        summary.update(file.read_bytes())
    return summary.digest()


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(_judge() + content).digest()


class Memory:
    """Under the user's own properties, it lasts only for the run."""

    def __init__(self, spec: TargetSpec, suffix: str = ".facts") -> None:
        self._file = spec.driver.program.with_suffix(suffix) if spec.driver and not spec.properties else None
        # Now, since yunicheck may be updated while it runs.
        _judge()
        self._facts = self._read()
        self._learned: dict[bytes, Any] = {}

    def _read(self) -> dict[bytes, Any]:
        with suppress(OSError):
            whole = self._file.read_bytes() if self._file else b""
            if whole and whole[:_DIGEST_BYTES] == _digest(whole[_DIGEST_BYTES:]):
                return dict(pickle.loads(whole[_DIGEST_BYTES:]))
        return {}

    def recall(self, question: str, scenario: Scenario, work_out: Callable[[], tuple[T, bool]]) -> T:
        """`work_out` also tells whether its answer is sure."""
        key = hashlib.sha256(msgspec.json.encode([question, scenario])).digest()
        if key not in self._facts:
            self._facts[key], is_sure = work_out()
            if is_sure:
                self.learn(key, self._facts[key])
        answer: T = self._facts[key]
        return answer

    def known(self, key: bytes) -> Any:
        return self._facts.get(key)

    def learn(self, key: bytes, fact: object) -> None:
        self._learned[key] = fact

    def save(self) -> None:
        if self._file and self._learned:
            # A file that is cut short fails its digest, and costs only time.
            with suppress(OSError), exclusively(self._file.with_suffix("")):
                content = pickle.dumps(self._read() | self._learned)
                self._file.write_bytes(_digest(content) + content)
