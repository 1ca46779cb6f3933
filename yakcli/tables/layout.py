"""This module works out the layout of a table from its first lines."""

from collections.abc import Callable
from itertools import islice

from msgspec import Struct

from yakcli.core.dice import WrongDice
from yakcli.core.text import listed, quoted, squashed
from yakcli.tables import aligned
from yakcli.tables.dice_columns import (
    ColumnFinder,
    Columns,
    could_be_header,
    headed_as_dice,
    is_not_dice,
    is_placeholder,
    is_surely_header,
    kinds_stated,
    series_in,
)
from yakcli.tables.doubts import holds_other_dice
from yakcli.tables.lines import Line, Lines
from yakcli.tables.pasted import is_border, is_framed, without_list_mark
from yakcli.tables.quotes import whole_row
from yakcli.tables.reader import DELIMITERS, FRAME, GAP, cut, split, ways_to_split


class TableLayout(Struct):
    """A table layout says how rows are cut into cells, and which cells may hold the dice."""

    delimiter: str
    header: list[str]  # Empty if there is none.
    width: int
    candidates: list[Columns]  # The first row that reads as a roll settles which.
    is_guess: bool  # Whether the dice were found by their cells alone.
    stray_quote: int | None = None  # The header's line, if it leaves a quotation mark open.
    aligned_header: aligned.AlignedHeader | None = None

    @property
    def is_plain(self) -> bool:
        """Say whether the header stands over plain lines, as A B C D E does."""
        every = tuple(range(self.width))
        return (
            self.delimiter == GAP and self.candidates == [every] and not kinds_stated(self.header)
        )


def is_plain_roll(finder: ColumnFinder, line: str) -> bool:
    return finder.is_roll(without_list_mark(line))


def has_placeholder(line: str) -> bool:
    """Say whether a cell of the line, however it is cut, stands for a missing value."""
    rows = [split(line, GAP), *(row for _, row in ways_to_split(line))]
    return not is_border(line) and any(is_placeholder(cell) for row in rows for cell in row)


def with_rest_of_row(finder: ColumnFinder, line: str, lines: Lines) -> str:
    """Join a line with the rest of its row, while the delimiter and the columns are unknown."""

    def has_roll(text: str) -> bool:
        return finder.is_roll(text) or any(
            finder.may_hold_roll(row) for _, row in ways_to_split(text)
        )

    def hides_roll(text: str) -> bool:
        return sum(map(has_roll, text.split("\n"))) > has_roll(text)

    for mark in "" if is_framed(line) else DELIMITERS:
        if cut(line, mark)[1] and (text := whole_row(line, lines, mark, hides_roll)):
            return text
    return line


def _layout_under_header(
    number: int, line: str, delimiter: str, found: list[Columns], is_guess: bool
) -> TableLayout:
    header = split(line, delimiter)
    stray_quote = number if cut(line, delimiter)[1] else None
    aligned_header = aligned.header_readings(line, line)[0] if delimiter == GAP else None
    return TableLayout(delimiter, header, len(header), found, is_guess, stray_quote, aligned_header)


def _named_columns(finder: ColumnFinder, line: str, header: list[str]) -> list[Columns]:
    if not finder.wanted and could_be_header(header) and not finder.is_roll(line):
        return finder.by_heading(header)
    if finder.wanted_headings and finder.wanted_headings <= set(map(squashed, header)):
        return [finder.by_request(header)]
    return []


def from_header(finder: ColumnFinder, number: int, line: str) -> TableLayout | None:
    """Find the table under a header that says where the dice are."""
    for delimiter, header in ways_to_split(line):
        if found := _named_columns(finder, line, header):
            return _layout_under_header(number, line, delimiter, found, is_guess=False)
    return None


def from_numbered_header(
    finder: ColumnFinder, number: int, line: str, lines: Lines, warn: Callable[[str], None]
) -> TableLayout | None:
    """Find the table under headings 1 to 5, which only a border below tells from a roll."""
    for delimiter, header in [*ways_to_split(line), (GAP, split(line, GAP))]:
        numbers = [cell for cell in header if cell.isdigit()]
        counts = [str(count + 1) for count in range(max(len(numbers), 2))]
        if delimiter not in (FRAME, "|", GAP) or numbers != counts or finder.wanted_headings:
            continue
        below = list(islice(lines, 1))
        lines.put_back(below)
        found = [finder.by_request([])] if finder.wanted else finder.by_heading(header)
        if found and below and is_border(below[0][1]):
            if "|" not in below[0][1]:  # Unlike Markdown, a grid may have a border under every row.
                warn(f"line {number} was taken as a header, and not as a roll")
            return _layout_under_header(number, line, delimiter, found, is_guess=False)
    return None


def from_aligned_header(
    finder: ColumnFinder, above: list[Line], line: str
) -> tuple[TableLayout, int] | None:
    """Find a header above whose words name the dice. The line must fit, as titles have words."""
    for top, (_, text) in reversed(list(enumerate(above, 1))):
        if max(len(text), len(line)) > aligned.LONGEST_LINE or ways_to_split(text):
            continue
        for aligned_header in aligned.header_readings(text, line):
            header, row = aligned_header.headings, aligned_header.cut(line)
            if len(row) != len(header):
                continue
            found = _named_columns(finder, text, header)
            if not found and not finder.wanted and finder.is_roll(line) and could_be_header(header):
                found = [series] if (series := series_in(header)) else []
            if any(_fits_header(finder, aligned_header, line, columns) for columns in found):
                return TableLayout(
                    GAP, header, len(header), found, is_guess=False, aligned_header=aligned_header
                ), top
    return None


def _fits_header(
    finder: ColumnFinder, aligned_header: aligned.AlignedHeader, line: str, columns: Columns
) -> bool:
    row = aligned_header.cut(line)
    if len(columns) > 1:
        return all(at < len(row) and row[at][:1].isdigit() for at in columns)
    # One word such as dice may well stand in a title, so the rest must look like headings.
    others = [heading for at, heading in enumerate(aligned_header.headings) if at not in columns]
    is_header = aligned_header.has_gaps or bool(finder.wanted) or all(map(is_not_dice, others))
    return is_header and finder.holds_roll(row, columns) and not is_plain_roll(finder, line)


def from_row(
    finder: ColumnFinder, above: list[Line], line: str, warn: Callable[[str], None]
) -> tuple[TableLayout, int] | None:
    """Find the table in which the line is a roll, and how many lines above end with its header."""
    ways = ways_to_split(line)
    if len(row := split(line, GAP)) > 1 and (finder.wanted or _may_be_aligned(finder, line)):
        ways.append((GAP, row))
    for delimiter, row in [] if finder.wanted_headings else ways:
        found = [finder.by_request([])] if finder.wanted else finder.by_content(row)
        if len(found) != 1 or not finder.holds_roll(row, found[0]):
            continue
        for top, (number, text) in enumerate(above, 1):
            header = split(text, delimiter)
            if len(header) == len(row) and could_be_header(header) and not is_border(text):
                if any(is_placeholder(header[at]) for at in found[0]):
                    break  # The rows have begun, so no header follows.
                if not is_surely_header(header, found[0]):
                    warn(f"line {number} holds no roll, and was taken as a header")
                if not finder.wanted and any(h and not c for h, c in zip(header, row, strict=True)):
                    taken = listed(quoted(header[at]) for at in found[0])
                    warn(f"the dice are taken from {taken}; if not, give --columns")
                if not finder.wanted:
                    found = [headed_as_dice(header, found[0])]
                return _layout_under_header(
                    number, text, delimiter, found, is_guess=not finder.wanted
                ), top
        if finder.wanted or not (
            is_plain_roll(finder, line) or holds_other_dice(finder, row, found[0])
        ):
            return TableLayout(delimiter, [], len(row), found, is_guess=not finder.wanted), 0
    return None


def _may_be_aligned(finder: ColumnFinder, line: str) -> bool:
    """Say whether the line may be a row of aligned columns.

    Numbers alone, or a list in brackets, are likelier one roll, right or wrong, than columns.
    """
    error = finder.roll_error(without_list_mark(line))
    has_words = any(map(str.isalpha, line)) and line[0] != "#"
    return has_words and error is not None and not isinstance(error, WrongDice)


def check_wanted(finder: ColumnFinder, lines: list[Line]) -> None:
    """Refuse a heading given with --columns that the likeliest header lacks."""
    headers = (cells for _, line in lines for _, cells in ways_to_split(line))
    finder.by_request(max(headers, key=len, default=[]))
