"""Turning what a person typed into one of our structs, or into a message that says what to change."""

from functools import cache
from typing import Any, TypeVar, cast

import msgspec
from msgspec import inspect

from .config_file import to_config
from .errors import Mistakes, meant_by, suggestion
from .plain_yaml import as_text
from .quantities import CPU, parse_quantity

S = TypeVar("S", bound=msgspec.Struct)

YES_OR_NO = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def to_struct(written: Any, kind: type[S]) -> S:
    """Raises ValueError."""
    return msgspec.convert(_clean(written, shape_of(kind), ""), kind, strict=False)


@cache
def shape_of(kind: type[msgspec.Struct]) -> inspect.StructType:
    return cast(inspect.StructType, inspect.type_info(kind))


def unless_none(shape: inspect.Type) -> inspect.Type:
    kinds = shape.types if isinstance(shape, inspect.UnionType) else [shape]
    return next(each for each in kinds if not isinstance(each, inspect.NoneType))


def _clean(value: Any, shape: inspect.Type, field: str) -> Any:
    shape = unless_none(shape)
    if isinstance(shape, inspect.StructType):
        return _struct(value, shape, field)
    if isinstance(shape, inspect.DictType):
        return _table(value, shape, field)
    if isinstance(shape, inspect.VarTupleType):
        return [
            _clean(each, shape.item_type, field) for each in (value if isinstance(value, list) else [value])
        ]
    if isinstance(value, dict | list) or value is None:
        raise ValueError(f"{field} must be a single value")
    text = as_text(value)
    if isinstance(shape, inspect.StrType):
        return _text(text, shape, field)
    if isinstance(shape, inspect.LiteralType):
        return _choice(text, {str(each): each for each in shape.values}, field)
    if isinstance(shape, inspect.BoolType):
        return _choice(text, YES_OR_NO, field)
    assert isinstance(shape, inspect.IntType | inspect.FloatType)
    return _number(text, shape, field)


def _struct(value: Any, shape: inspect.StructType, field: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"{field} must be a mapping")
    fields = {each.encode_name: each for each in shape.fields}
    inside = f" in {field}" if field else ""
    cleaned, mistakes = {}, Mistakes()
    for name, each in value.items():
        with mistakes.collecting():
            if name not in fields:
                raise ValueError(f"unknown field {name!r}{inside}; {_hint(name, fields)}")
            if each is not None:
                cleaned[name] = _clean(each, fields[name].type, name)
    misspelt = {meant_by(name, fields) for name in value.keys() - fields.keys()}
    for name, each in fields.items():
        if each.required and value.get(name) is None and name not in misspelt:
            mistakes.found.append(f"the field {name!r} is missing{inside}")
    mistakes.raise_if_any()
    return cleaned


def _hint(name: str, fields: dict[str, inspect.Field]) -> str:
    if ":" in name:
        return "a space is missing after its colon"
    if name in ("cpu", CPU, "memory") and (amounts := fields.keys() & {"size", "capacity"}):
        return f"write it as in {max(amounts)}: {{{CPU}: 1, memory: 2Gi}}"
    return suggestion(name, fields) if fields else "it takes no fields"


def _table(value: Any, shape: inspect.DictType, field: str) -> dict[str, Any]:
    if isinstance(shape.value_type, inspect.AnyType):
        return to_config(value, may_be_wrong=True)
    if not isinstance(value, dict):
        raise ValueError(f"{field} must be a mapping, such as {{memory: 2Gi}}")
    cleaned, mistakes = {}, Mistakes()
    is_amount = isinstance(shape.value_type, inspect.IntType)
    for name, each in value.items():
        with mistakes.collecting(f"{field}: "):
            if each is None:
                raise ValueError(f"{name!r} has no value; write it as in {{memory: 2Gi}}, with the space")
            cleaned[name] = parse_quantity(name, each) if is_amount else _clean(each, shape.value_type, name)
    mistakes.raise_if_any()
    return cleaned


def _text(text: str, shape: inspect.StrType, field: str) -> str:
    if shape.min_length and not text:
        raise ValueError(f"{field} is empty")
    if shape.max_length and len(text) > shape.max_length:
        raise ValueError(f"{field} is longer than the limit of {shape.max_length:,} characters")
    return text


def _choice(text: str, choices: dict[str, Any], field: str) -> Any:
    if text.lower() not in choices:
        raise ValueError(f"unknown {field} {text!r}; {suggestion(text, choices)}")
    return choices[text.lower()]


def _number(text: str, shape: inspect.IntType | inspect.FloatType, field: str) -> float:
    whole = isinstance(shape, inspect.IntType)
    try:
        number = int(text) if whole else float(text)
    except ValueError:
        raise ValueError(f"{field} must be a plain {'whole ' * whole}number, not {text[:40]!r}") from None
    least, most = shape.ge, shape.le if shape.lt is None else shape.lt - 1
    if least is not None and not number >= least:
        raise ValueError(f"{field} must be at least {least:,.0f}")
    if most is not None and number > most:
        raise ValueError(f"{field} is over the limit of {most:,.0f}")
    return number
