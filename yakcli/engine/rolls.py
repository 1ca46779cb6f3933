"""A stream of rolls: plain lines, JSON Lines, or a table as spreadsheets save it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import msgspec

from yakcli.core import limits
from yakcli.core.errors import BadInput
from yakcli.core.protocol import Ruleset
from yakcli.core.text import joined
from yakcli.engine import tables
from yakcli.engine.lines import BLANK, TOO_LONG, TOO_LONG_MESSAGE
from yakcli.engine.tables import Row, TableReader

_LONGEST_PREAMBLE = 50


def read_rolls(
    lines: Iterator[str], ruleset: Ruleset, wanted: Sequence[str], warn: Callable[[str], None]
) -> Iterator[Row]:
    """The layout is worked out from the lines up to the first roll, with no looking ahead."""
    reader = TableReader(ruleset, wanted, warn)
    preamble: list[str] = []
    for line in lines:
        is_object = _is_object(line)
        if not is_object and (table := reader.from_header(line)):
            yield from reader.rows(table, lines, before=len(preamble) + 1)
            return
        preamble.append(line)
        if not is_object and (found := reader.from_row(preamble)):
            table, top = found
            if not table.header:
                top = _titles(preamble[:-1], warn)
            yield from reader.rows(table, chain(preamble[top:], lines), before=top)
            return
        if is_object or (not wanted and reader.is_roll(line)):
            top = _titles(preamble[:-1], warn)
            yield from _plain(chain(preamble[top:], lines), before=top)
            return
        if len(preamble) > _LONGEST_PREAMBLE and line.strip(BLANK):
            break
    reader.check_wanted(preamble)
    if sum(len(tables.splits(line)) > 0 for line in preamble) > 1:
        warn("no dice were found; in a table, name their columns with --columns")
    unread = ("" if tables.names_the_roll(line) else line for line in preamble)
    yield from _plain(chain(unread, lines), before=0)


def _titles(preamble: list[str], warn: Callable[[str], None]) -> int:
    """How many lines are titles. They end at the first that looks like an attempt at dice."""
    for index, line in enumerate(preamble):
        if not line.strip(BLANK) or tables.names_the_roll(line) or line.startswith(("#", "sep=")):
            continue
        if line == TOO_LONG or tables.looks_like_dice(line) or sum(map(str.isalpha, line)) < 3:
            return index
        warn(f"line {index + 1} holds no roll, and was taken as a title")
    return len(preamble)


def _is_object(line: str) -> bool:
    text = line.lstrip()
    return text[:1] == "{" and text[1:].lstrip()[:1] == '"'


def _plain(lines: Iterable[str], before: int) -> Iterator[Row]:
    for number, line in enumerate(lines, before + 1):
        if line == TOO_LONG:
            yield number, BadInput(TOO_LONG_MESSAGE), None
        elif '"' in line and _is_object(line):
            yield _json_row(number, line)
        elif line.strip(BLANK) and line[0] != "#":
            yield number, line, None


def _json_row(number: int, line: str) -> Row:
    try:
        record: dict[str, Any] = msgspec.json.decode(line)
        if line.count("[") + line.count("{") > limits.NESTING and limits.is_too_deep(record):
            raise RecursionError
    except msgspec.DecodeError as error:
        return number, BadInput(f"the line is not valid JSON ({error})"), None
    except RecursionError:
        return number, BadInput("the line is nested too deeply"), None
    key = "dice" if "dice" in record else next(filter(tables.names_the_roll, record), None)
    if key is None:
        return number, BadInput('the object has no "dice" key'), None
    dice = record.pop(key)
    text = joined(dice) if isinstance(dice, list) else str(dice)
    return number, tables.roll_text(text.split()) if "." in text else text, record
