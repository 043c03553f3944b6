"""A JSON Schema for scenario files, so that editors complete and check them.

It describes what `fields.py` reads, which is more than our types hold: `2Gi` for a number, or `yes` for true.
"""

import os
from collections.abc import Iterable
from functools import cache
from inspect import cleandoc
from pathlib import Path
from typing import Any

import msgspec
from msgspec import inspect

from .fields import YES_OR_NO, shape_of, unless_none
from .files import write_whole
from .operations import OPERATIONS
from .quantities import CPU, SCALES
from .reader import Head
from .scenario import FORMAT

SCHEMA_FILE = "scenario.schema.json"
SCHEMA_LINE = f"# yaml-language-server: $schema=../{SCHEMA_FILE}\n"
"""For a scenario one folder below the schema."""

Schema = dict[str, Any]

_TITLE = "A yunicheck scenario"
_CONFIG = {"type": ["object", "string"], "description": "YuniKorn's queue configuration."}


def save_schema(folder: Path) -> None:
    """A file of that name that is somebody else's stays."""
    path, text = folder / SCHEMA_FILE, _schema_text()
    found = path.read_text("utf-8", "replace") if os.access(path, os.R_OK) and path.is_file() else ""
    if not os.path.lexists(path) or (found != text and f'"title": "{_TITLE}"' in found):
        write_whole(path, text)


@cache
def _schema_text() -> str:
    # Unlike `anyOf`, `if` lets an editor name the wrong field of the one operation that is meant.
    cases = [
        {
            "if": {"properties": {"op": {"const": name}}, "required": ["op"]},
            "then": _mapping(shape_of(kind), op={"description": cleandoc(kind.__doc__ or name)}),
        }
        for name, kind in OPERATIONS.items()
    ]
    step = {
        "type": "object",
        "properties": {"op": {"enum": [*OPERATIONS]}},
        "required": ["op"],
        "allOf": cases,
    }
    file = _mapping(
        shape_of(Head),
        format={"enum": [FORMAT, str(FORMAT)]},
        config=_or_null(_CONFIG),
        steps=_or_null({"type": "array", "items": step}),
    )
    schema = {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": _TITLE,
        **file,
        "required": ["format"],
    }
    return msgspec.json.format(msgspec.json.encode(schema)).decode() + "\n"


def _mapping(shape: inspect.StructType, **more: Schema) -> Schema:
    fields = {
        each.encode_name: _schema(each.type) if each.required else _or_null(_schema(each.type))
        for each in shape.fields
    }
    required = [each.encode_name for each in shape.fields if each.required]
    return {
        "type": "object",
        "properties": more | fields,
        "required": required,
        "additionalProperties": False,
    }


def _schema(shape: inspect.Type) -> Schema:
    match shape := unless_none(shape):
        case inspect.StructType():
            return _mapping(shape)
        case inspect.DictType(value_type=inspect.AnyType()):
            return _CONFIG
        case inspect.DictType(value_type=inspect.IntType()):
            usual = {"memory": _quantity(SCALES.keys() - {"m"}), CPU: _quantity(SCALES)}
            return {"type": "object", "properties": usual, "additionalProperties": usual["memory"]}
        case inspect.DictType():
            return {"type": "object", "additionalProperties": _schema(shape.value_type)}
        case inspect.VarTupleType():
            return {"anyOf": [{"type": "array", "items": _schema(shape.item_type)}, _schema(shape.item_type)]}
        case inspect.LiteralType():
            return {"anyOf": [{"enum": shape.values}, _in_any_case(map(str, shape.values))]}
        case inspect.BoolType():
            return {"anyOf": [{"type": "boolean"}, _in_any_case(YES_OR_NO)]}
        case inspect.IntType() | inspect.FloatType():
            bounds = {"minimum": shape.ge, "maximum": shape.le, "exclusiveMaximum": shape.lt}
            kind = "integer" if isinstance(shape, inspect.IntType) else "number"
            number = {"type": [kind, "string"], "pattern": r"^\s*[-+]?[0-9._]+([eE][-+]?[0-9]+)?\s*$"}
            return number | {name: bound for name, bound in bounds.items() if bound is not None}
    # A name such as 7 or true is text to us, and not to an editor.
    return {"type": ["string", "number", "boolean"]}


def _or_null(schema: Schema) -> Schema:
    return {"anyOf": [schema, {"type": "null"}]}


def _quantity(suffixes: Iterable[str]) -> Schema:
    pattern = rf"^\s*[0-9]+\s*({'|'.join(sorted(suffixes))})\s*$"
    return {"type": ["integer", "string"], "minimum": 0, "pattern": pattern}


def _in_any_case(words: Iterable[str]) -> Schema:
    """JSON Schema's patterns have no flags."""
    either = ("".join(f"[{each}{each.upper()}]" for each in word) for word in words)
    return {"type": "string", "pattern": f"^({'|'.join(either)})$"}
