"""This module reads the rows of a table whose layout is known."""

from collections.abc import Iterator

from yakcli.core.dice import WrongDice, may_state
from yakcli.core.errors import BadInput
from yakcli.core.text import counted, joined, spelt
from yakcli.tables.dice_columns import (
    NAME_THE_COLUMNS,
    ColumnFinder,
    Columns,
    further_dice,
    holds_number,
    kinds_stated,
    roll_text,
)
from yakcli.tables.doubts import longer_run_error, skipped_die_error, statement_error
from yakcli.tables.layout import TableLayout, is_plain_roll
from yakcli.tables.lines import BLANK, TOO_LONG, TOO_LONG_MESSAGE, Lines, Row
from yakcli.tables.pasted import is_border, without_list_mark
from yakcli.tables.quotes import stray_quote_error, whole_row
from yakcli.tables.reader import GAP, cut


class TableReader:
    """A table reader turns each row of one table into a roll, or into the reason it has none."""

    def __init__(self, finder: ColumnFinder, table: TableLayout) -> None:
        self._finder = finder
        self._table = table
        self._has_chosen_columns = False
        self._use_columns(table.candidates)

    def rows(self, lines: Lines) -> Iterator[Row]:
        finder, table = self._finder, self._table
        if table.stray_quote:
            yield table.stray_quote, stray_quote_error(), None
        is_narrow = max(table.candidates[0]) >= table.width
        is_padded = False  # A border shows that the spaces before bars only align them.
        for number, line in lines:
            if not line[:1].isalnum() and is_border(line):
                is_padded |= table.delimiter == "|" and "-" in line
                continue
            row, is_open = (
                (table.aligned_header.cut(line), False)
                if table.aligned_header
                else cut(line, table.delimiter)
            )
            if is_open:
                if not (text := whole_row(line, lines, table.delimiter, self._hides_roll)):
                    yield number, stray_quote_error(), None
                    continue
                row, _ = cut(text, table.delimiter)
            elif not line.strip(BLANK):
                continue
            if is_padded:
                row = [cell.strip() for cell in row]
            if row == table.header:
                continue
            if len(row) != table.width or is_narrow:
                if outcome := self._read_wrong_width(line, row):
                    yield number, outcome, None
                    continue
                row += [""] * (table.width - len(row))
            fault = (
                skipped_die_error(table.header, row, self._needed, self._spare)
                if self._spare
                else None
            )
            if not (fault or self._has_chosen_columns):
                fault = self._choose_columns(row)
            dice_at = self._candidates[0]
            text = roll_text([row[at] for at in dice_at])
            beside = {name: row[at] for name, at in self._others}
            if table.is_guess and len(dice_at) > 1:
                fault = fault or longer_run_error(finder, table.header, row, dice_at)
            if may_state(line) and not finder.wanted:
                fault = fault or statement_error(finder, text, beside.values())
            if self._further or self._kinds:
                fault = fault or self._other_dice_error(row, text)
            yield number, fault or text, beside

    def _use_columns(self, candidates: list[Columns]) -> None:
        """Read the dice from the first of these columns."""
        header = [] if self._finder.wanted else self._table.header
        self._candidates = candidates
        self._others = _other_columns(self._table, candidates[0])
        self._further = further_dice(header, candidates[0])
        self._needed, self._spare = self._finder.needed_and_spare(header, candidates[0])
        self._kinds = kinds_stated([header[at] for at in candidates[0] if header])

    def _choose_columns(self, row: list[str]) -> BadInput | None:
        """Choose the dice columns by this row. Until a row fits, the columns may be at fault."""
        finder = self._finder
        header = [] if finder.wanted else self._table.header
        if chosen := finder.choose(header, row, self._candidates):
            self._use_columns([chosen])
        cells = [row[at] for at in self._candidates[0]]
        error = finder.roll_error(roll_text(cells))
        self._has_chosen_columns = error is None
        if isinstance(error, WrongDice) and len(cells) > 1 and not finder.wanted:
            return BadInput(str(error), NAME_THE_COLUMNS)
        return error

    def _other_dice_error(self, row: list[str], text: str) -> BadInput | None:
        """Refuse a row whose headings show more dice than the rules have, or other kinds."""
        error = None
        if more := [row[at] for at in self._further if holds_number(row[at])]:
            if len(self._candidates[0]) == 1 and self._finder.is_roll(text):
                text = joined(self._finder.ruleset.read_roll(text))  # 11531 6 is not six dice.
            error = self._finder.roll_error(f"{text} {roll_text(more)}")
        elif self._kinds:
            error = self._finder.roll_error(f"{self._kinds} ({text})")
        return (
            BadInput(str(error), NAME_THE_COLUMNS)
            if isinstance(error, WrongDice) or (error and more)
            else None
        )

    def _hides_roll(self, text: str) -> bool:
        """Say whether a row joined from several lines hides a line with a roll of its own."""
        delimiter, width = self._table.delimiter, self._table.width
        whole, _ = cut(text, delimiter)
        rows = [cut(line, delimiter)[0] for line in text.split("\n")]
        for columns in self._candidates:
            if self._finder.holds_roll(whole, columns):
                del rows["".join(whole[: columns[0]]).count("\n")]
                break
        return any(
            len(row) > 1 and not any(row[width:]) and self._finder.holds_roll(row, columns)
            for row in rows
            for columns in self._candidates
        )

    def _read_wrong_width(self, line: str, row: list[str]) -> str | BadInput | None:
        """Give the roll or the error of a row of the wrong width, or None if padding mends it."""
        finder, table = self._finder, self._table
        if line == TOO_LONG:
            return BadInput(TOO_LONG_MESSAGE)
        if not table.header and not finder.wanted and is_plain_roll(finder, line):
            return without_list_mark(line)
        # Between spaces, there is no telling which cell a short row lacks.
        needed = table.width if table.delimiter == GAP else 0
        needed = max(needed, max(self._candidates[0]) + 1)
        if any(row[table.width :]) or len(row) < needed:
            needed = max(table.width, needed)
            return BadInput(f"the row has {counted(len(row), 'cell')}, not {spelt(needed)}")
        return None


def _other_columns(table: TableLayout, dice_at: Columns) -> list[tuple[str, int]]:
    others: dict[str, int] = {}
    for at, heading in enumerate(table.header or [""] * table.width):
        name = heading or f"column{at + 1}"
        if at not in dice_at:
            others[f"{name}_{at + 1}" if name in others else name] = at
    return list(others.items())
