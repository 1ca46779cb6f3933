"""This module tells plain lines, JSON and tables apart, and reads the rolls of each."""

from collections.abc import Callable, Iterator, Sequence

from yakcli.core.errors import BadInput
from yakcli.core.family import Ruleset
from yakcli.tables import layout
from yakcli.tables.dice_columns import (
    NAME_THE_COLUMNS,
    ColumnFinder,
    looks_like_dice,
    names_the_roll,
)
from yakcli.tables.json_array import Cursor, array_rows, starts_array
from yakcli.tables.json_values import is_object, object_row
from yakcli.tables.lines import BLANK, TOO_LONG, TOO_LONG_MESSAGE, Line, Lines, Row, split_lines
from yakcli.tables.pasted import is_border, without_list_mark
from yakcli.tables.reader import ways_to_split
from yakcli.tables.table_rows import TableReader

_LONGEST_PREAMBLE = 50


def read_rolls(
    pieces: Iterator[str], ruleset: Ruleset, wanted: Sequence[str], warn: Callable[[str], None]
) -> Iterator[Row]:
    """Read the rows of a stream, as it comes."""
    finder, cursor = ColumnFinder(ruleset, wanted), Cursor(pieces)
    if starts_array(finder, cursor):
        return array_rows(finder, cursor)
    numbered = Lines(split_lines(cursor.rest()), cursor.line)
    table = _find_table(finder, numbered, warn)
    if table is None or table.is_plain:
        return _plain_rows(finder, numbered)
    return TableReader(finder, table).rows(numbered)


def _find_table(
    finder: ColumnFinder, lines: Lines, warn: Callable[[str], None]
) -> layout.TableLayout | None:
    """Work out the layout from the lines up to the first roll, and put back those that are rows."""
    above: list[Line] = []
    for number, line in lines:
        # A lone quotation mark may open a cell that starts with a line break.
        if not line.strip(BLANK) and line.count('"') % 2 == 0:
            continue
        if is_object(line):
            lines.put_back([*above[_count_titles(above, warn) :], (number, line)])
            return None
        line = layout.with_rest_of_row(finder, line, lines)
        if table := (
            layout.from_header(finder, number, line)
            or layout.from_numbered_header(finder, number, line, lines, warn)
        ):
            _warn_of_rows_above_header(above, warn)
            return table
        table, top = (
            layout.from_aligned_header(finder, above, line)
            or layout.from_row(finder, above, line, warn)
            or (None, 0)
        )
        if table or (not finder.wanted and layout.is_plain_roll(finder, line)):
            _warn_of_rows_above_header(above[:top][:-1], warn)
            lines.put_back([*above[top or _count_titles(above, warn) :], (number, line)])
            return table
        above.append((number, line))
        if len(above) > _LONGEST_PREAMBLE:
            break
    layout.check_wanted(finder, above)
    rows = [ways[0][1] for _, line in above if (ways := ways_to_split(line))]
    if too_many_error := next(filter(None, map(finder.too_many_error, rows)), None):
        warn(f"no roll was found: {too_many_error}. {NAME_THE_COLUMNS}")
    elif len(rows) > 1:
        warn(f"no roll was found. {NAME_THE_COLUMNS}")
    lines.put_back([each for each in above if not names_the_roll(each[1])])
    return None


def _may_be_a_row(line: str) -> bool:
    return line == TOO_LONG or looks_like_dice(line) or layout.has_placeholder(line)


def _warn_of_rows_above_header(titles: list[Line], warn: Callable[[str], None]) -> None:
    """Name the lines above a header that may be meant as rolls."""
    for number, line in titles:
        if _may_be_a_row(line) and not line.startswith("#"):
            warn(f"line {number} stands above the header, and was taken as a title")


def _count_titles(above: list[Line], warn: Callable[[str], None]) -> int:
    """Count the title lines, which end at the first line that looks like an attempt at dice."""
    for index, (number, line) in enumerate(above):
        if (
            not line.strip(BLANK)
            or is_border(line)
            or names_the_roll(line)
            or line.startswith(("#", "sep="))
        ):
            continue
        if _may_be_a_row(line) or sum(map(str.isalpha, line)) < 3:
            return index
        warn(f"line {number} holds no roll, and was taken as a title")
    return len(above)


def _plain_rows(finder: ColumnFinder, lines: Lines) -> Iterator[Row]:
    for number, line in lines:
        if line[:1].isdigit() and "." not in line and ")" not in line:  # The usual case, quickly.
            yield number, line, None
        elif line == TOO_LONG:
            yield number, BadInput(TOO_LONG_MESSAGE), None
        elif '"' in line and is_object(line):
            yield object_row(finder, number, line)
        elif line.strip(BLANK) and line[0] != "#" and not is_border(line):
            yield number, without_list_mark(line), None
