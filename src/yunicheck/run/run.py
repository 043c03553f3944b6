"""One sequence on one target."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from functools import cache
from itertools import groupby, pairwise

from msgspec.structs import replace

from ..invariants.core.unknown import is_unjudged
from ..invariants.expectations import unmet, unmet_outside
from ..invariants.judge import Judge, Verdict
from ..invariants.mismatch import Mismatch, Subject
from ..invariants.outside.inspection import Inspection
from ..invariants.outside.leaks import expiry
from ..invariants.registry import Look, Transition
from ..rm.meaning import backdrop, meaning
from ..rm.observe import observe
from ..rm.requests import is_plain, requests_for
from ..rm.teardown import resuming_all
from ..rm.view import View, first_view
from ..scenario import operations as ops
from ..scenario.claims import FROM_OUTSIDE
from ..scenario.errors import BadInput, CannotRun, ConfigRejected, one_line
from ..scenario.outside import DiedWhileRead, Outside
from ..scenario.resources import Resources, subtract
from ..scenario.scenario import Costly, Scenario, Setup
from ..scenario.snapshot import Message, Snapshot, Step
from ..targets.target import Target
from .races import joined, parties
from .sampling import AT_AN_INSPECT_STEP, JUDGED_AT, Sample, is_cheap_to_inspect, sampled
from .trace import Moment
from .violation import EXPECTATION, Signature, Violation

_judge_for = cache(Judge)
_START, _LOOK = ops.Restart(), ops.Inspect()


class RequirementMissed(BadInput):
    """A scenario's set-up did not reach the situation that it is about."""


class LacksOperation(CannotRun):
    """The target cannot do one of a scenario's steps."""


class PauseMissed(LacksOperation):
    """No goroutine came to a pause, so the race that the scenario is about was not run."""


class Run:
    """Applies operations, and keeps what the properties find. It never raises for a violation.

    A search ends the run at the first corruption, since all after it is noise. With `persist`, only a
    crash ends it. With `record`, each step is kept in `trace`. With `sampling`, the costly properties are judged
    around the teardown. Unless `judged`, the steps are not.
    """

    def __init__(
        self,
        target: Target,
        setup: Setup,
        *,
        persist: bool = False,
        record: bool = False,
        watch: Callable[[Transition], None] | None = None,
        sampling: bool = False,
        judged: bool = True,
    ) -> None:
        self.target, self.setup = target, setup
        self.steps: list[ops.Op] = []
        self.violations: list[Violation] = []
        self.trace: list[Moment] = []
        self.messages: list[Message] = []
        self._sent: list[ops.Op] = []
        self.over = False
        self.before_teardown: tuple[Snapshot, View] | None = None
        """Unless it was over by then."""
        self._persist, self._record, self._watch = persist, record, watch
        self._judge = _judge_for(target.abilities.features, target.properties)
        self._corrupt, self._retracing = False, not judged
        self._can_be_read = True
        """The target is alive, and has gone no further than the run."""
        self._has_unjudged_reload = False
        """A reload was accepted while the core waited for the RM."""
        self._racing: frozenset[str] = frozenset()
        self._parts: list[tuple[ops.Op, Step]] = []
        self._teardown_from: int | None = None
        self._first_unjudged: int | None = None
        self._offsets: dict[tuple[str, str, Subject], Resources] = {}
        self.sampling = sampling
        self._deadly: tuple[Costly, ...] = ()
        """The properties that were reading the scheduler when it died."""
        self._costly = JUDGED_AT[target.abilities.front] if "outside" in target.abilities.features else ()
        self.looks: dict[int, Outside] = {}
        """The last few, by the number of steps before each."""
        started = target.reset(setup)
        self.state, self.view = started.snapshot, first_view(setup.config, target.abilities.defaults)
        self.history = [Transition(_START, Snapshot(), self.state, (), self.view, self.view, ran=target.ran)]
        self.starts: list[int] = []
        """For each step, how much of `history` came before it."""
        if started.crash:
            self._take(_START, started)
        self.inspect(setup.inspect)

    @property
    def requests(self) -> int:
        """How many the target has been sent."""
        return len(self._sent)

    @property
    def blameless(self) -> int:
        """How many of its first steps showed nothing, judged or not. Those can be retraced."""
        firsts = [*(each.step for each in self.violations), self._first_unjudged or len(self.steps) + 1]
        return max(min(firsts) - 1, 0)

    def by_step(self) -> list[list[Transition]]:
        """The start, and then what came of each step."""
        return [self.history[first:end] for first, end in pairwise([0, *self.starts, len(self.history)])]

    def apply(self, op: ops.Op) -> None:
        if self.over:
            return
        self._begin(op)
        before, heard = self.state, len(self.messages)
        sent = self._send(op)
        if self._record:
            tearing_down = self._teardown_from is not None
            messages, parts, self._parts = tuple(self.messages[heard:]), tuple(self._parts), []
            self.trace.append(Moment(op, sent, before, self.state, messages, tearing_down, parts))
        if type(op) is ops.Inspect:
            self.inspect((*AT_AN_INSPECT_STEP, *self.setup.inspect))
        elif self.setup.inspect and is_cheap_to_inspect(len(self.steps), self.state):
            self.inspect(self.setup.inspect)

    def _begin(self, op: ops.Op) -> None:
        self.steps.append(op)
        self.starts.append(len(self.history))

    def inspect(
        self,
        names: Collection[Costly],
        *,
        finished: bool = False,
        thorough: bool = True,
        even_corrupt: bool = False,
    ) -> None:
        """Judges these costly properties now, unless the core is busy or has been in a race."""
        names = [each for each in names if each in self._costly]
        if not (names and self._can_be_read) or self.state.waiting or self._racing:
            return
        times: list[Look] = ["inspected-ever"]
        if even_corrupt or not self._corrupt:
            times += ["inspected", "finished"] if finished else ["inspected"]
        with self._looking(names):
            if outside := self.target.outside():
                now = (_LOOK, self.state, self.state, (), self.view, self.view)
                look = Inspection(
                    *now, outside=outside, setup=self.setup, history=self.history, thorough=thorough
                )
                self._report(self._judge.inspect(names, times, look), look)
                self.looks = dict([*self.looks.items()][-1:]) | {len(self.steps): outside}

    @contextmanager
    def _looking(self, names: Collection[Costly] = ()) -> Iterator[None]:
        """A scheduler that dies of being read has crashed."""
        try:
            yield
        except DiedWhileRead as death:
            self._deadly = tuple(dict.fromkeys(names))
            self._judge_step(_LOOK, Step(self.state, crash=death.crash))

    def apply_all(self, steps: Sequence[ops.Op]) -> None:
        """As `apply` for each, but lets the target work ahead where it can."""
        stepwise = self._record or self.setup.inspect
        for plain, stretch in groupby(steps, lambda op: is_plain(op) and not stepwise and op != _LOOK):
            batch = list(stretch)
            if not plain:
                for op in batch:
                    self.apply(op)
            elif not self.over:
                for taken, (op, step) in enumerate(zip(batch, self.target.apply_all(batch), strict=False), 1):
                    self._begin(op)
                    self._take(op, step)
                    if self.over:
                        self._can_be_read &= taken == len(batch)
                        return

    def retrace(self, steps: Sequence[ops.Op]) -> None:
        """As `apply_all`, for first steps that broke nothing on this target. They do the same again."""
        self._retracing = True
        try:
            self.apply_all(steps)
        finally:
            self._retracing = False

    def tear_down(self) -> None:
        """Empties the scheduler, judging as it goes. Nothing can be applied afterwards."""
        self._teardown_from = len(self.steps)
        self.before_teardown = None if self.over else (self.state, self.view)
        sample = sampled(len(self.steps)) if self.sampling else Sample()
        if self._corrupt:
            # Only damaged books show whether the health check notices damage.
            self.inspect(["rest"], thorough=False)
        if sample.before and not self.over:
            self.apply_all(resuming_all(self.state, self.view))
            self.inspect(sample.before, finished=True, thorough=sample.thorough)
        for phase in self.target.teardown:
            if not isinstance(phase, str):
                self.apply_all(phase(self.state, self.view))
            elif not self.over:
                now = Transition(_START, self.state, self.state, (), self.view, self.view)
                self._report(self._judge.stage(phase, now), now)
        if "leaks" in (*sample.after, *self.setup.inspect) and not self._racing and "leaks" in self._costly:
            self.apply(expiry(self.view.defaults))
        if not self.over:
            self.inspect(sample.after or self.setup.inspect, thorough=sample.thorough)
        self.over, self._can_be_read = True, False

    def again(self, watch: Callable[[Transition], None] | None = None) -> "Run":
        """A second run that has come as far as this one, without being judged on the way. It takes the target."""
        twin = copy(self)
        growing = {name: each.copy() for name, each in vars(self).items() if isinstance(each, list | dict)}
        vars(twin).update(growing, _watch=watch)
        *_, last = self.target.reset(self.setup), *self.target.apply_all(self._sent)
        twin.state, twin.over = last.snapshot, self.over or last.crash is not None
        twin._can_be_read = last.crash is None
        return twin

    def scenario(self, violation: Violation | None = None) -> Scenario:
        """The steps that show a violation, the teardown's included. Otherwise, those before the teardown."""
        if violation is None:
            return Scenario(tuple(self.steps[: self._teardown_from]), self.setup)
        name = violation.signature.property
        setup = self.setup.for_showing(name)
        if self._deadly and name == "no-crash":
            setup = replace(setup, inspect=self._deadly)
        return Scenario(
            tuple(self.steps[: self._teardown_from if name == "drain" else violation.step]), setup
        )

    def _send(self, op: ops.Op) -> tuple[ops.Op, ...]:
        if isinstance(op, ops.Expect):
            self._claim(op)
            return ()
        if isinstance(op, ops.Resume):
            self._check_paused(op)
        # A scheduler that restarts is not waiting for anything.
        first = resuming_all(self.state, self.view) if isinstance(op, ops.Restart) else ()
        sent = tuple(request for each in first for request in self._send(each))
        for request in requests_for(op, self.state, self.view):
            if not self.over:
                sent += (request,)
                self._take(request, self.target.apply(request))
        return sent

    def _check_paused(self, resume: ops.Resume) -> None:
        state = self.state
        if any(each.goroutine == resume.goroutine for each in state.paused):
            return
        if state.armed:
            when = "by the end" if self._teardown_from is not None else f"by step {len(self.steps)}"
            function = state.armed[0]
            hint = "" if "." in function else ". Name the function with its type, as in Application.tryNode"
            raise PauseMissed(
                f"the pause in {one_line(function)} had not fired {when}, so no race was run{hint}"
            )
        if resume.goroutine:
            raise PauseMissed(f"step {len(self.steps)} resumes `{resume.goroutine}`, but none is paused")

    def _take(self, request: ops.Op, step: Step) -> None:
        self._sent.append(request)
        if self.state.paused or step.snapshot.paused:
            self._racing = joined(self._racing, request, self.view, self.state, step.snapshot)
        if not step.parts:
            self._judge_step(request, step)
        # A real shim's requests are judged one by one.
        for part in step.parts:
            if not self.over:
                self._parts += [part] * self._record
                self._judge_step(*part)

    def _judge_step(self, request: ops.Op, step: Step) -> None:
        before, known = self.state, self.view
        self.state = after = step.snapshot
        self.view = view = known if step.crash else observe(known, request, before, step)
        self.messages += step.messages
        is_due = self._has_unjudged_reload or view.tree is not known.tree
        self._has_unjudged_reload = is_due and after.waiting and not after.paused
        reloaded = is_due and not (after.waiting or self._retracing)
        try:
            fresh, refusal = self.target.fresh_start(view.config) if reloaded else None, ""
        except ConfigRejected as error:
            fresh, refusal = None, str(error)
        # A configuration that can be reloaded but not started on is a crash at the next restart.
        crash = step.crash or (fresh.crash if fresh else None)
        twin = fresh.snapshot if fresh and not crash else None
        transition = Transition(
            request, before, after, step.messages, known, view, crash, twin, refusal, self.target.ran
        )
        self.history.append(transition)
        if (crash or not self._retracing) and (verdict := self._judge.step(transition)):
            self._report(verdict, transition)
        if crash:
            self.over, self._can_be_read = True, False
        if self._watch:
            self._watch(transition)

    def _claim(self, claim: ops.Expect) -> None:
        failed: list[Mismatch] = []
        with self._looking():
            if claim.subject not in FROM_OUTSIDE:
                failed += unmet(claim, self.state, self.view, self.messages)
            elif outside := self.target.outside():
                failed += unmet_outside(claim, outside)
            else:
                raise LacksOperation(f"step {len(self.steps)}: `{claim.subject}` is only for a real core")
        if failed and isinstance(claim, ops.Require):
            raise RequirementMissed(f"step {len(self.steps)}: the scenario is invalid here. {failed[0].text}")
        for mismatch in failed:
            # Each claim is a property of its own, told from the others by its place.
            signature = Signature(
                EXPECTATION, mismatch.label, mismatch.direction, f"step {len(self.steps) - 1}"
            )
            false = replace(mismatch, contained=True)
            self.violations.append(Violation(signature, false, len(self.steps), past=len(self.history)))

    def _report(self, verdict: Verdict, step: Transition) -> None:
        news = []
        for check, mismatch in (each for each in verdict if self._is_news(each[0].property, each[1])):
            # What first went wrong under an unknown setting is no news once that is gone. A base judges it at once.
            if is_unjudged(check.property, mismatch.subject, step):
                self._first_unjudged = self._first_unjudged or len(self.steps)
            else:
                news.append((check, mismatch))
        if not news:
            return
        # A corruption says more than a drift, and a drift more than a warning.
        news.sort(key=lambda each: (each[1].warning, each[1].contained))
        # Of steps that ran side by side, none is the cause alone.
        cause = "" if step.before.paused else meaning(step.op, step.before, step.rm_before, step.messages)
        race = parties(self._racing)
        corrupts = not all(mismatch.contained for _, mismatch in news)
        past = len(self.history) - (self.history[-1] is step)
        found: dict[Signature, Violation] = {}
        for check, mismatch in news:
            after = mismatch.after if mismatch.any_step else cause
            signature = Signature(
                check.property,
                mismatch.label,
                mismatch.direction,
                after,
                mismatch.where,
                race,
                "" if mismatch.any_step or not after else backdrop(step.op, step.before),
                mismatch.tag,
            )
            if first := found.get(signature):
                found[signature] = replace(first, peers=(*first.peers, mismatch))
                continue
            # Those checks are meant for any books.
            follows = self._corrupt and check.when != "inspected-ever"
            found[signature] = Violation(
                signature,
                mismatch,
                len(self.steps),
                leads=not follows and not (corrupts and found),
                follows=follows,
                check=check.function.__name__,
                request=step.op,
                past=past,
                apps=_apps_in(step, mismatch.subject),
            )
        self.violations += found.values()
        if corrupts:
            self._corrupt = True
            self.over = not self._persist

    def _is_news(self, name: str, mismatch: Mismatch) -> bool:
        """A wrong value stays wrong in later steps, so it counts again only if it has drifted further."""
        total = mismatch.sum
        key = (name, mismatch.label + mismatch.direction + mismatch.after, mismatch.subject)
        offset = subtract(total.actual, total.expected) if total else {}
        last = self._offsets.get(key)
        self._offsets[key] = offset
        if last is None:
            return True
        return mismatch.contained and any(amount > last.get(kind, 0) for kind, amount in offset.items())


def _apps_in(step: Transition, subject: Subject) -> frozenset[str]:
    before, after = step.before.apps, step.after.apps
    live = step.rm_before.live.get(getattr(step.op, "key", ""))
    named = [subject.name if subject.kind == "application" else subject.app, getattr(step.op, "app", "")]
    changed = [name for name, app in before.items() if after.get(name) != app] if before is not after else []
    return frozenset(filter(None, [*named, live.app if live else "", *changed]))
