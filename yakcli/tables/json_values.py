"""This module reads rolls written as JSON values: objects with a dice key, lists and strings."""

from typing import Any

import msgspec

from yakcli.core import limits
from yakcli.core.dice import may_state
from yakcli.core.errors import BadInput
from yakcli.core.text import joined
from yakcli.tables.dice_columns import ColumnFinder, names_the_roll, roll_text
from yakcli.tables.doubts import statement_error
from yakcli.tables.lines import Row


def is_object(line: str) -> bool:
    text = line.lstrip()
    return text[:1] == "{" and text[1:].lstrip()[:1] == '"'


def dice_text(dice: object) -> str:
    text = joined(dice) if isinstance(dice, list) else str(dice)
    return roll_text(text.split()) if "." in text else text


def object_row(finder: ColumnFinder, number: int, line: str) -> Row:
    try:
        record: dict[str, Any] = msgspec.json.decode(line)
        if line.count("[") + line.count("{") > limits.NESTING and limits.is_too_deep(record):
            raise RecursionError
    except msgspec.DecodeError as error:
        return number, BadInput(f"the line is not valid JSON ({error})"), None
    except RecursionError:
        return number, BadInput("the line is nested too deeply"), None
    key = "dice" if "dice" in record else next(filter(names_the_roll, record), None)
    if key is None:
        return number, BadInput('the object has no "dice" key'), None
    text = dice_text(record.pop(key))
    fault = statement_error(finder, text, record.values()) if may_state(line) else None
    return number, fault or text, record
