"""This module finds the key at fault in rules that did not fit their type."""

from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import msgspec

from yakcli.core.errors import BadInput
from yakcli.core.text import listed, nearest, printable, quoted, suggestion


def explain_refusal(value: Any, kind: Any, path: str = "") -> BadInput:
    """Say what is wrong with a value that `msgspec.convert` refused."""
    options = _options(kind)
    for option in options:
        if isinstance(value, dict) and _is_struct(option):
            return _explain_table(value, option, path)
        if isinstance(value, dict) and get_origin(option) is dict:
            for key, item in value.items():
                if not _fits(item, get_args(option)[1]):
                    return explain_refusal(item, get_args(option)[1], _join(path, key))
        if isinstance(value, list) and get_origin(option) is tuple:
            for number, item in enumerate(value, 1):
                if _is_struct(inner := get_args(option)[0]) and not _fits(item, inner):
                    return explain_refusal(item, inner, _join(path, str(number)))
    choices = [c for option in options if get_origin(option) is Literal for c in get_args(option)]
    choices = [choice for choice in choices if isinstance(choice, str)]
    guess = nearest(value, choices) if isinstance(value, str) else None
    wanted = listed(map(_describe, options), "or")
    hint = f"did you mean {guess}?" if guess else ""
    return BadInput(f"{path} must be {wanted}, not {_shown(value)}", hint)


def _explain_table(table: dict[str, Any], struct: Any, path: str) -> BadInput:
    fields = {field.name: field for field in msgspec.structs.fields(struct)}
    for key, item in table.items():
        if key not in fields:
            known = [*fields, *([] if path else ["extends", "replace"])]
            return BadInput(f"unknown key {quoted(_join(path, key))}", suggestion(key, known))
        if not _fits(item, fields[key].type):
            return explain_refusal(item, fields[key].type, _join(path, key))
    missing = next(f for f in fields.values() if f.required and f.name not in table)
    wanted = listed(map(_describe, _options(missing.type)), "or")
    return BadInput(f"{_join(path, missing.name)} is missing", f"it must be {wanted}")


def _join(path: str, key: str) -> str:
    return printable(f"{path}.{key[:60]}".lstrip("."))


def _fits(value: Any, kind: Any) -> bool:
    try:
        msgspec.convert(value, kind)
    except msgspec.ValidationError:
        return False
    return True


def _options(kind: Any) -> list[Any]:
    options = get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)
    return [option for option in options if option not in (type(None), msgspec.UnsetType)]


def _is_struct(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, msgspec.Struct)


def _describe(kind: Any) -> str:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return f"a whole number from {arguments[1].ge} to {arguments[1].le}"
    if origin is Literal:
        return listed(map(_shown, arguments), "or")
    if origin is tuple:
        return f"a list (each item {_describe(arguments[0])})"
    return {str: "text", bool: "true"}.get(kind, "a table")


def _shown(value: Any) -> str:
    if isinstance(value, dict):
        return "a table"
    if isinstance(value, list):
        flat = len(value) < 12 and not any(isinstance(item, list) for item in value)
        return f"[{', '.join(map(_shown, value))}]" if flat else "this list"
    if isinstance(value, int) and value.bit_length() > 64:
        return "so large a number"
    return quoted(value) if isinstance(value, str) else str(value).lower()
