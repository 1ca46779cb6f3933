"""The rows of a table whose layout is known."""

import csv
from collections.abc import Iterator

from yakcli.core.errors import BadInput
from yakcli.core.text import counted, spelt
from yakcli.engine.columns import ColumnFinder, Columns, roll_text
from yakcli.engine.layout import Table
from yakcli.engine.lines import BLANK, TOO_LONG, TOO_LONG_MESSAGE, Lines, Row

_UNCLOSED = "a quotation mark is never closed"


def table_rows(finder: ColumnFinder, table: Table, lines: Lines) -> Iterator[Row]:
    numbers: list[int] = []

    def texts() -> Iterator[str]:
        for number, line in lines:
            numbers.append(number)
            yield line + "\n"

    reader = csv.reader(texts(), delimiter=table.delimiter, skipinitialspace=True)
    candidates = table.candidates
    dice_at: Columns = ()
    while True:
        numbers.clear()
        try:
            row = next(reader)
        except StopIteration:
            return
        except csv.Error:
            yield numbers[0], BadInput(_UNCLOSED), None
            continue
        number = numbers[0]
        if not "".join(row).strip(BLANK) or row == table.header:
            continue
        if len(row) != table.width or max(candidates[0]) >= table.width:
            if misfit := _misfit(finder, table, row):
                yield number, misfit, None
                continue
            row += [""] * (table.width - len(row))
        if not dice_at or len(candidates) > 1:
            candidates = [c for c in candidates if finder.holds_roll(row, c)][:1] or candidates
            dice_at = candidates[0]
            others = _other_columns(table, dice_at)
        yield number, roll_text([row[at] for at in dice_at]), {n: row[at] for n, at in others}


def _misfit(finder: ColumnFinder, table: Table, row: list[str]) -> str | BadInput | None:
    """What to make of a row with too few cells or too many; None if it only needs padding."""
    if row[0] == TOO_LONG:
        return BadInput(TOO_LONG_MESSAGE)
    line = table.delimiter.join(row)
    if not table.header and not finder.wanted and finder.is_roll(line):
        return line
    if "\n" in row[-1]:
        return BadInput(_UNCLOSED)
    if any(row[table.width :]) or len(row) <= max(table.candidates[0]):
        needed = max(table.width, max(table.candidates[0]) + 1)
        return BadInput(f"the row has {counted(len(row), 'cell')}, not {spelt(needed)}")
    return None


def _other_columns(table: Table, dice_at: Columns) -> list[tuple[str, int]]:
    others: dict[str, int] = {}
    for at, heading in enumerate(table.header or [""] * table.width):
        name = heading or f"column{at + 1}"
        if at not in dice_at:
            others[f"{name}_{at + 1}" if name in others else name] = at
    return list(others.items())
