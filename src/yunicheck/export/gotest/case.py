"""What a check may be told about a finding: names, what the RM said, and what is configured.

What the core got wrong is not among them. A test that compared with that could never pass.
"""

from functools import cached_property

from ...results.result import Finding
from ...rm.observe import observe
from ...rm.view import View, first_view
from ...scenario import operations as ops
from ...scenario.config import Limit
from ...scenario.snapshot import Step


class Case:
    def __init__(self, finding: Finding) -> None:
        self.finding = finding
        self.mismatch = finding.violation.mismatch
        self.trace = finding.trace[: finding.violation.step]
        self.last = self.trace[-1]
        self.requests = [request for moment in self.trace for request in moment.requests]
        self.subject = self.mismatch.subject
        self.name = self.subject.name

    @property
    def owner(self) -> tuple[str, str, str]:
        """Kind, name and queue path, for a subject that is a queue, or a user or group in one."""
        kind = self.subject.kind
        return (kind, "", self.name) if kind == "queue" else (kind, self.name, self.subject.queue)

    @property
    def limit(self) -> Limit:
        """What is configured for the owner."""
        kind, name, path = self.owner
        if kind == "queue":
            settings = self.last.after.settings[path]
            return Limit(settings.max, settings.max_apps)
        return (self.rm.tree.user_limit if kind == "user" else self.rm.tree.group_limit)(name, path)

    @property
    def app(self) -> str:
        """The application that the subject, a key, was last sent for."""
        asks = (each for each in reversed(self.requests) if isinstance(each, ops.Ask))
        return next((each.app for each in asks if each.key == self.name), "")

    @cached_property
    def rm(self) -> View:
        """For its nodes and its configuration, which do not depend on when in a step a message came."""
        view = first_view(self.finding.scenario.setup.config)
        for moment in self.trace:
            for at, request in enumerate(moment.requests, 1):
                messages = moment.messages if at == len(moment.requests) else ()
                view = observe(view, request, moment.before, Step(moment.after, messages))
        return view

    def times_sent(self, kind: type[ops.AddNode | ops.AddApp]) -> int:
        """How often the subject was added since the scheduler started."""
        count = 0
        for each in self.requests:
            if isinstance(each, ops.Restart):
                count = 0
            elif isinstance(each, kind):
                count += (each.node if isinstance(each, ops.AddNode) else each.app) == self.name
        return count
