"""A user's own properties: the public decorators, and loading a file that uses them."""

import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from types import GeneratorType, ModuleType
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from ..scenario.errors import BadInput, one_line
from ..scenario.property_file import PropertyFile
from .mismatch import SCHEDULER, Mismatch
from .registry import Check, Flags, Takes, properties

_MODULE = "yunicheck_properties"
_declared: list[Check] = []
"""By the file that is being loaded."""


class _Decorator(Struct, frozen=True):
    takes: Takes

    def __call__(self, name: Callable[[Any], object] | str = "", /, *, warning: bool = False) -> Any:
        """Bare, or with a name other than the function's. The function stays as it is, so it can be tested."""

        def declare(function: Callable[[Any], Any]) -> Callable[[Any], object]:
            own = name if isinstance(name, str) and name else function.__name__.replace("_", "-")
            _refuse_unfit(own)
            # It may not affect later steps, and ending the sequence would hide other findings.
            flags: Flags = {"warning": warning, "contained": True}
            _declared.append(Check(own, function, self.takes, flags=flags))
            return function

        return declare(name) if callable(name) else declare


always, for_each_app, each_step = _Decorator("state"), _Decorator("app"), _Decorator("step")


def _refuse_unfit(name: str) -> None:
    # It becomes part of a signature, and of a file's name.
    if not (name.isascii() and name.replace("-", "").isalnum() and len(name) <= 100):
        raise ValueError(f"a property's name has up to 100 letters, digits and hyphens, unlike {name!r}")
    if name in (*properties(), "expectation"):
        raise ValueError(f"yunicheck has a property called {name!r}")


@contextmanager
def _blamed_on(file: PropertyFile, line: int = 0) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [each.lineno for each in frames if each.filename == file.name]
        is_syntax = isinstance(error, SyntaxError) and error.filename == file.name
        at = getattr(error, "lineno", 0) if is_syntax else lines[-1] if lines else line
        cause = one_line(str(getattr(error, "msg", error) if is_syntax else error))
        raise BadInput(f"{file.name}{f', line {at}' * bool(at)}: {type(error).__name__}: {cause}") from None


@cache
def own_checks(file: PropertyFile) -> tuple[Check, ...]:
    """Runs the file. For a mistake in it, this and the checks raise BadInput."""
    module = sys.modules[_MODULE] = ModuleType(_MODULE)
    module.__file__ = file.name
    _declared.clear()
    with _blamed_on(file):
        exec(compile(file.source, file.name, "exec", dont_inherit=True), module.__dict__)
    if not _declared:
        raise BadInput(f"{file.name} has no function under @always, @for_each_app or @each_step.")
    checks = tuple(_adapted(each, file) for each in _declared)
    return checks + (own_checks(file.base) if file.base else ())


def _adapted(own: Check, file: PropertyFile) -> Check:
    """The user's function gives sentences, asserts or returns a truth value. The result gives mismatches."""
    line = getattr(getattr(own.function, "__code__", None), "co_firstlineno", 0)
    statement = own.statement()
    # Several functions may share a name.
    label = own.function.__name__.replace("_", " ")

    def check(value: object) -> list[Mismatch]:
        with _blamed_on(file, line):
            complaints = _complaints(own.function, value)
        return [
            Mismatch(SCHEDULER, label, "broken", text or statement or f"This does not hold: {label}.")
            for text in complaints[:1]
        ]

    check.__name__, check.__doc__ = f"own {own.function.__name__}", statement
    return replace(own, function=check)


def _complaints(function: Callable[[Any], object], value: object) -> list[str]:
    try:
        told = function(value)
        if isinstance(told, GeneratorType):
            told = list(told)
            if all(isinstance(each, str) for each in told):
                return told
    except AssertionError as error:
        return [str(error)]
    if told is None or isinstance(told, bool):
        return [""] * (told is False)
    raise TypeError(f"a property yields sentences, asserts, or returns True or False. This gave {told!r:.80}")
