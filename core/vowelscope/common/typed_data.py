"""Dataclasses to and from the plain values of JSON, where a number that is undefined is null."""

import math
from typing import Any

import msgspec

from vowelscope.common.plain_data import plain


def as_plain(result: object) -> Any:
    return plain(_builtins(result))


def as_typed[Result](values: object, kind: type[Result]) -> Result:
    """A null field takes its default, and a null in a list is NaN. Keys that `kind` lacks are dropped."""
    return msgspec.convert(_without_nulls(_builtins(values)), kind, str_keys=True)


def _builtins(value: object) -> Any:
    return msgspec.to_builtins(value, str_keys=True, enc_hook=lambda array: array.tolist())


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nulls(item) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return [math.nan if item is None else _without_nulls(item) for item in value]
    return value
