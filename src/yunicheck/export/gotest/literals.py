"""Values as Go source, and the error for what cannot be written in Go."""

from ...scenario.errors import CannotRun
from ...scenario.operations import Config
from ...scenario.resources import Resources
from ...scenario.writer import dump_config

Value = str | bool | int | Resources

TERMINATIONS = {
    "stopped": "STOPPED_BY_RM",
    "timeout": "TIMEOUT",
    "preempted": "PREEMPTED_BY_SCHEDULER",
    "replaced": "PLACEHOLDER_REPLACED",
}


class Inexpressible(CannotRun):
    def __str__(self) -> str:
        return f"This finding cannot be written as a Go test: {self.args[0]}"


def literal(value: Value) -> str:
    if isinstance(value, str):
        return '"' + "".join(map(_character, value)) + '"'
    if isinstance(value, dict):
        return "res{" + ", ".join(f"{literal(kind)}: {amount}" for kind, amount in value.items()) + "}"
    return str(value).lower()


def _character(each: str) -> str:
    if each in '"\\':
        return f"\\{each}"
    return each if each.isprintable() else "\\n" if each == "\n" else f"\\U{ord(each):08x}"


def call(function: str, *arguments: Value) -> str:
    return f"{function}({', '.join(map(literal, arguments))})"


def struct(name: str, fields: dict[str, str]) -> str:
    """Without the fields whose source is empty or a zero value."""
    kept = (
        f"{field}: {source}" for field, source in fields.items() if source not in ("", '""', "0", "false")
    )
    return f"{name}{{{', '.join(kept)}}}"


def string_map(entries: dict[str, str], *sources: str) -> str:
    """`sources` are further entries, as Go."""
    pairs = [*(f"{literal(name)}: {literal(value)}" for name, value in entries.items()), *sources]
    return f"map[string]string{{{', '.join(pairs)}}}" if pairs else ""


def config_text(config: Config) -> str:
    text = "\n" + dump_config(config)
    return f"`{text}`" if "`" not in text and text.replace("\n", "").isprintable() else literal(text)


def milliseconds(seconds: float) -> int:
    return int(seconds * 1000 + 0.5)


def duration(seconds: float) -> str:
    whole, rest = divmod(milliseconds(seconds), 1000)
    return f"{milliseconds(seconds)} * time.Millisecond" if rest else f"{whole} * time.Second"
