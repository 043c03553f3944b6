"""The raw findings of a search: which to ask the base about, which to shrink, and what has come of them."""

from bisect import insort
from collections.abc import Iterable

from msgspec.structs import replace

from ..results.findings import untraced
from ..results.progress import Listener, RawFinding, RawKey
from ..results.result import OLD, Finding, Status, worst_first
from ..run.violation import Signature
from .rule import Rule, one_for_each_signature

_Key = tuple[Signature, bool, Status]


class TriageQueue:
    def __init__(self, rule: Rule, listener: Listener) -> None:
        self.rule, self._listener = rule, listener
        self.unrepeatable: set[Signature] = set()
        self.has_hang = False
        self._suspects: dict[RawKey, list[RawFinding]] = {}
        """Those that the base has not shown at a first try. One key may have several causes, so none is dropped."""
        self._unshrunk: dict[_Key, Finding] = {}
        self._begun: set[_Key] = set()
        self._settled: dict[_Key, Finding] = {}

    @property
    def findings(self) -> list[Finding]:
        return one_for_each_signature(self._settled.values())

    @property
    def new_findings(self) -> list[Finding]:
        return [each for each in self.findings if each.status == "new"]

    def file(self, raw: RawFinding) -> None:
        self.has_hang |= raw.signature.is_hang
        if raw.violations[0].on_base in (None, "same"):
            self._judge(raw)
            return
        if raw.key not in self._suspects:
            self._listener.suspected(raw)
        waiting = self._suspects.setdefault(raw.key, [])
        if not self._is_new(raw):
            insort(waiting, raw, key=lambda each: len(each.scenario.steps))

    def _is_new(self, raw: RawFinding) -> bool:
        return (raw.signature, raw.elsewhere, "new") in self._unshrunk

    def _judge(self, raw: RawFinding) -> None:
        for violation in self.rule.worth_reporting(raw.violations):
            seen = untraced(violation, raw.scenario, self.rule.known.spec)
            finding = self.rule.judged(replace(seen, elsewhere=raw.elsewhere))
            earlier = self._unshrunk.get(_key(finding))
            if finding.status == "new" and not earlier and not violation.on_base:
                self._listener.suspected(raw)
            if not earlier or len(finding.scenario.steps) < len(earlier.scenario.steps):
                self._unshrunk[_key(finding)] = finding

    def unasked(self) -> list[RawFinding]:
        """The next suspect of each key, unless it could only show again what is new. Give each to `answered`."""
        return [each[0] for each in self._suspects.values() if each and not self._is_new(each[0])]

    def answered(self, raw: RawFinding, answer: RawFinding | None) -> None:
        self._suspects[raw.key] = [each for each in self._suspects[raw.key] if each is not raw]
        if answer:
            self._judge(answer)
        else:
            self.unrepeatable.add(raw.signature)

    def unshrunk(self, *, old: bool) -> list[Finding]:
        """Those not yet begun, the worst and then the shortest first. A catalogued bug is reported once."""
        told = {each.bug for each in self._settled.values() if each.status in OLD and each.is_sure}
        wanted = []
        for key, each in self._unshrunk.items():
            is_told = old and each.bug and each.is_sure and each.bug in told
            is_begun = key in self._begun or key in self._settled
            if (each.status in OLD) == old and not is_begun and not is_told:
                wanted.append(each)
                told.add(each.bug if each.is_sure else None)
        return worst_first(sorted(wanted, key=lambda each: len(each.scenario.steps)))

    def begin(self, findings: Iterable[Finding]) -> None:
        """Give each to `close`."""
        self._begun.update(map(_key, findings))

    def close(self, seen: Finding, finding: Finding | None) -> None:
        if finding:
            # A worker on another machine has named its own copy of the driver.
            self.record(self.rule.judged(replace(finding, target=seen.target, elsewhere=seen.elsewhere)))
        elif seen.status not in OLD:
            self.unrepeatable.add(seen.signature)

    def record(self, finding: Finding) -> None:
        if _key(finding) not in self._settled:
            self._settled[_key(finding)] = finding
            self._listener.settled(finding)


def _key(finding: Finding) -> _Key:
    return finding.signature, finding.elsewhere, finding.status
