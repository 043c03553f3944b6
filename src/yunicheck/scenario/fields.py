"""Turning what a person typed into one of our structs, or into a message that says what to change."""

from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from .config_file import to_config
from .errors import suggestion
from .quantities import parse_quantity

S = TypeVar("S", bound=msgspec.Struct)

_YES_OR_NO = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def to_struct(written: Any, kind: type[S]) -> S:
    """Raises ValueError."""
    return msgspec.convert(_clean(written, _shape(kind), ""), kind, strict=False)


@cache
def _shape(kind: type) -> inspect.Type:
    return inspect.type_info(kind)


def _clean(value: Any, shape: inspect.Type, field: str) -> Any:
    if isinstance(shape, inspect.UnionType):
        shape = next(each for each in shape.types if not isinstance(each, inspect.NoneType))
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
    text = str(value).lower() if isinstance(value, bool) else str(value)
    if isinstance(shape, inspect.StrType):
        return _text(text, shape, field)
    if isinstance(shape, inspect.LiteralType):
        return _choice(text, {str(each): each for each in shape.values}, field)
    if isinstance(shape, inspect.BoolType):
        return _choice(text, _YES_OR_NO, field)
    assert isinstance(shape, inspect.IntType | inspect.FloatType)
    return _number(text, shape, field)


def _struct(value: Any, shape: inspect.StructType, field: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"{field} must be a mapping")
    fields = {each.encode_name: each for each in shape.fields}
    inside = f" in {field}" if field else ""
    for name in value:
        if name not in fields:
            hint = suggestion(name, fields) if fields else "it takes no fields"
            hint = "a space is missing after its colon" if ":" in name else hint
            raise ValueError(f"unknown field {name!r}{inside}; {hint}")
    for name, each in fields.items():
        if each.required and value.get(name) is None:
            raise ValueError(f"the field {name!r} is missing{inside}")
    return {name: _clean(each, fields[name].type, name) for name, each in value.items() if each is not None}


def _table(value: Any, shape: inspect.DictType, field: str) -> dict[str, Any]:
    if isinstance(shape.value_type, inspect.AnyType):
        return to_config(value, may_be_wrong=True)
    if not isinstance(value, dict):
        raise ValueError(f"{field} must be a mapping, such as {{memory: 2Gi}}")
    for name, each in value.items():
        if each is None:
            raise ValueError(
                f"{field}: {name!r} has no value; write it as in {{memory: 2Gi}}, with the space"
            )
    if isinstance(shape.value_type, inspect.IntType):
        try:
            return {kind: parse_quantity(kind, amount) for kind, amount in value.items()}
        except ValueError as error:
            raise ValueError(f"{field}: {error}") from error
    return {name: _clean(each, shape.value_type, f"{field}: {name}") for name, each in value.items()}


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
