"""The test's variables: one for each size, and one for each application or ask that is read later."""

import re
from collections.abc import Sequence

from ...run.trace import Moment
from ...scenario import operations as ops
from ...scenario.resources import Resources
from ..gotest.literals import literal
from .refusal import NotShort

# With a digit at its end it is no keyword, package or helper, and only these types are left to avoid.
_USABLE = re.compile(r"(?!(u?int|float|complex)\d+$)[a-z][a-zA-Z0-9]{0,22}[0-9]")


def amounts(size: Resources) -> str:
    return literal(size).removeprefix("res")


class Variables:
    def __init__(self) -> None:
        self._names: dict[object, str] = {}
        self.declarations: list[str] = []

    def size(self, size: Resources) -> str:
        thing = frozenset(size.items())
        if thing not in self._names:
            words = "".join(f"{kind.title()}{amount}" for kind, amount in size.items())
            name = self._name(thing, words[:1].lower() + words[1:], "size")
            self.declarations.append(
                f"{name} := resources.NewResourceFromMap(map[string]resources.Quantity{amounts(size)})"
            )
        return self._names[thing]

    def app(self, name: str, trace: Sequence[Moment]) -> str:
        """The object that these steps last added under that name."""
        for at, moment in reversed(list(enumerate(trace))):
            for op in moment.requests:
                if isinstance(op, ops.AddApp) and op.app == name and name not in moment.before.apps:
                    return self._name(at, name, "app")
        raise NotShort(f"no step adds the application {name}.")

    def ask(self, key: str, trace: Sequence[Moment]) -> str:
        """The object that the core kept. From a later one with its key, it only copies."""
        for at, moment in reversed(list(enumerate(trace))):
            is_new = all(key not in app.requests for app in moment.before.apps.values())
            if is_new and any(isinstance(op, ops.Ask) and op.key == key for op in moment.requests):
                return self._name(at, key, "ask")
        raise NotShort(f"no step asks for {key}.")

    def made_in(self, step: int) -> str | None:
        return self._names.get(step)

    def _name(self, thing: object, wanted: str, otherwise: str) -> str:
        if thing not in self._names:
            names = [wanted] if _USABLE.fullmatch(wanted) else []
            names += [otherwise, *(f"{otherwise}{n + 2}" for n in range(len(self._names)))]
            self._names[thing] = next(name for name in names if name not in self._names.values())
        return self._names[thing]
