"""YAML as plain data, within the stated limits.

PyYAML's own loader would turn the name `no` into False and `010` into 8, would let a repeated key win in
silence, and would expand aliases without end.
"""

import re
from pathlib import Path
from typing import Any

import yaml

from . import limits
from .errors import BadInput
from .files import read_limited

_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,30}")
_DECIMAL = re.compile(r"-?(0|[1-9][0-9]{0,15})\.([0-9]{0,8}[1-9]|0)")
_WORDS = {"true": True, "false": False, "null": None, "Null": None, "NULL": None, "~": None, "": None}

_HINTS = {
    "\t": "indent with spaces, not tabs",
    "\xa0": "replace the no-break spaces, which come with text copied from a web page",
    "```": "remove the Markdown fence",
}


class Mapping(dict[str, Any]):
    """A mapping that knows where it was written."""

    line = 0


class Unquoted(str):
    """Text that may be a number or a switch, where one is wanted: 010, 1e3 or TRUE."""


def read_text(path: Path) -> str:
    try:
        return read_limited(path, limits.FILE_BYTES).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise BadInput(f"{path}: the file is not UTF-8 text; save it as UTF-8") from error
    except ValueError as error:
        raise BadInput(f"{path}: {error}") from error


def parse_documents(text: str) -> list[Any]:
    """The documents that are not empty. Raises ValueError."""
    try:
        _check_depth(text)
        roots = list(yaml.compose_all(text, Loader=yaml.CBaseLoader))
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        near = "".join(text.splitlines()[max(mark.line - 1, 0) : mark.line + 1]) if mark else ""
        hint = next((f"; {advice}" for sign, advice in _HINTS.items() if sign in near), "")
        raise ValueError(
            f"line {mark.line + 1 if mark else 1}: not valid YAML: {error.problem}{hint}"
        ) from error
    except yaml.YAMLError as error:
        raise ValueError(f"not valid YAML: {str(error).splitlines()[0]}") from error
    reader = _Reader()
    return [document for root in roots if (document := reader.plain(root, 0)) is not None]


def parse_document(text: str) -> Any:
    documents = parse_documents(text)
    if len(documents) != 1:
        raise ValueError(
            f"expected one YAML document, found {len(documents)}" if documents else "it is empty"
        )
    return documents[0]


def _too_deep(line: int) -> ValueError:
    return ValueError(f"line {line + 1}: nested deeper than the limit of {limits.NESTING} levels")


def _check_depth(text: str) -> None:
    """Before composing, which recurses in C."""
    depth = 0
    for event in yaml.parse(text, Loader=yaml.CBaseLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > limits.NESTING:
            raise _too_deep(event.start_mark.line if event.start_mark else 0)


class _Reader:
    def __init__(self) -> None:
        self._values = 0

    def plain(self, node: yaml.Node, depth: int) -> Any:
        self._values += 1
        if self._values > limits.VALUES:
            raise ValueError(f"more than the limit of {limits.VALUES:,} values, once aliases are expanded")
        if depth > limits.NESTING:
            raise _too_deep(node.start_mark.line)
        if isinstance(node, yaml.ScalarNode):
            return node.value if node.style else _scalar(node.value)
        if isinstance(node, yaml.SequenceNode):
            return [self.plain(each, depth + 1) for each in node.value]
        return self._mapping(node, depth)

    def _mapping(self, node: yaml.Node, depth: int) -> Mapping:
        own, merged = Mapping(), Mapping()
        own.line = node.start_mark.line + 1
        for key, value in node.value:
            where = f"line {key.start_mark.line + 1}"
            if not isinstance(key, yaml.ScalarNode):
                raise ValueError(f"{where}: a key must be a name")
            if key.value in own:
                raise ValueError(f"{where}: {key.value!r} is given twice")
            content = self.plain(value, depth + 1)
            if key.value != "<<":
                own[key.value] = content
                continue
            for source in reversed(content) if isinstance(content, list) else [content]:
                if not isinstance(source, dict):
                    raise ValueError(f"{where}: << must be followed by a mapping")
                merged.update(source)
        own.update({key: value for key, value in merged.items() if key not in own})
        return own


def _scalar(text: str) -> object:
    """A number only where it is written back the same, so that nothing is lost if a name was meant."""
    if text in _WORDS:
        return _WORDS[text]
    if _INTEGER.fullmatch(text):
        return int(text)
    if _DECIMAL.fullmatch(text) and str(float(text)) == text:
        return float(text)
    return Unquoted(text) if text[0] in "+-.0123456789" or text.lower() in ("true", "false") else text


def as_text(scalar: object) -> str:
    """As it was written."""
    return str(scalar).lower() if isinstance(scalar, bool) else str(scalar)


def scalars_in(value: object) -> list[object]:
    """At any depth, with the keys."""
    if isinstance(value, dict):
        return scalars_in([*value.items()])
    return (
        [each for part in value for each in scalars_in(part)] if isinstance(value, list | tuple) else [value]
    )
