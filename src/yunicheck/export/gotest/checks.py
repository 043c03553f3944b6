"""A test's assertions: a scenario's claim, a right value, or that the wrong outcome does not come again."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ...invariants.mismatch import THE_CORE, Kind, Not, Subject
from ...results.result import Finding
from ...run.trace import Moment
from ...run.violation import EXPECTATION
from ...scenario import operations as ops
from .facts import Fact, fact, heard
from .literals import Inexpressible, literal
from .outcomes import OUTCOMES, app_of

NO_CRASH = "no-crash"
WRONG_OUTCOME = "wrong outcome"
_CLAIMED: dict[str, Kind] = {
    "key": "ask", "app": "application", "node": "node", "queue": "queue", "user": "user", "group": "group",
}  # fmt: skip
# assert.Equal compares types too. The type of an expression, by how it ends.
_INTEGERS = {
    "int64": (".Int()", ".Milliseconds()"),
    "uint64": (".Uint()", ".RunningApps", ".MaxApplications", ".GetMaxApps()"),
    "int32": ("Priority()",),
}


def check_for(finding: Finding, trace: Sequence[Moment]) -> list[str]:
    """The statements that end the test. A crash needs none."""
    mismatch, last, broken = finding.violation.mismatch, trace[-1].op, finding.signature.property
    subject, right = mismatch.subject, mismatch.right
    if subject.holder not in ("", THE_CORE):
        raise Inexpressible("it is in the shim's caches, and yunikorn-core has none of them.")
    if broken == NO_CRASH:
        return []
    if isinstance(last, ops.Expect) and broken == EXPECTATION:
        return claimed(last)
    if mismatch.field and right is not None:
        field = mismatch.setting or mismatch.field
        if subject.kind in ("ask", "allocation"):
            subject = replace(subject, app=app_of(subject.name, trace))
        if isinstance(right, Not):
            return _ruled_out([fact(subject, field, right.value)], mismatch.text)
        return list(asserted(fact(subject, field, right)))
    outcome = OUTCOMES.get(finding.violation.check)
    facts = list(outcome(mismatch, trace)) if outcome else []
    if not facts:
        raise Inexpressible(f"a test cannot see what {broken} found here.")
    return _ruled_out(facts, mismatch.text)


def claimed(claim: ops.Expect) -> list[str]:
    kind, fields = claim.subject, claim.claimed()
    if claim.message:
        details = (claim.app or "", claim.key or "", claim.node or "")
        facts = [heard(claim.count, claim.message, *details, reason=claim.reason or claim.state or "")]
    elif kind in _CLAIMED:
        name: str = getattr(claim, kind)
        path = fields.pop("queue", "root").lower() if kind in ("user", "group") else ""
        subject = Subject(_CLAIMED[kind], name.lower() if kind == "queue" else name, path)
        facts = [
            fact(subject, field, value.lower() if field in ("state", "queue") else value)
            for field, value in fields.items()
        ]
    else:
        raise Inexpressible(f"a test cannot check its claim about `{kind}`.")
    return list(dict.fromkeys(line for each in facts for line in asserted(each)))


def asserted(right: Fact) -> Iterator[str]:
    if right.owner:
        yield f"assert.Assert(t, {right.owner} != nil)"
    wanted = literal(right.value)
    if kind := next((kind for kind, ends in _INTEGERS.items() if right.actual.endswith(ends)), None):
        wanted = f"{kind}({wanted})"
    yield f"assert.Equal(t, {right.actual}, {wanted}, {literal(right.what)})"


def _ruled_out(facts: Sequence[Fact], message: str) -> list[str]:
    guarded: set[str] = set()
    conditions = []
    for each in facts:
        conditions.append(each.condition().removeprefix(f"{each.owner} != nil && " * (each.owner in guarded)))
        guarded.add(each.owner)
    wrong = " &&\n\t".join(dict.fromkeys(conditions))
    return [f"if {wrong} {{", f"\tt.Fatal({literal(f'{WRONG_OUTCOME}: {message}')})", "}"]
