"""The layout of a table, worked out from its first lines."""

from collections.abc import Callable
from itertools import islice

from msgspec import Struct

from yakcli.core.text import listed, quoted, squashed
from yakcli.engine.cells import DELIMITERS, FRAME, cut, split, splits
from yakcli.engine.columns import ColumnFinder, Columns, could_be_header, headed_as_dice
from yakcli.engine.doubts import has_rival
from yakcli.engine.lines import Line, Lines
from yakcli.engine.pasted import is_framed, is_rule, without_list_mark
from yakcli.engine.quotes import whole_row


class Table(Struct):
    delimiter: str
    header: list[str]  # Empty if there is none.
    width: int
    candidates: list[Columns]  # The first row that reads as a roll settles which.
    is_guess: bool  # Whether the dice were found by their cells alone.
    stray_quote: int | None = None  # The header's line, if it leaves a quotation mark open.


def is_plain_roll(finder: ColumnFinder, line: str) -> bool:
    return finder.is_roll(without_list_mark(line))


def with_rest_of_row(finder: ColumnFinder, line: str, lines: Lines) -> str:
    """Join a line with the rest of its row, while the delimiter and the columns are unknown."""

    def has_roll(text: str) -> bool:
        return finder.is_roll(text) or any(finder.may_hold_roll(row) for _, row in splits(text))

    def swallows(text: str) -> bool:
        return sum(map(has_roll, text.split("\n"))) > has_roll(text)

    for mark in "" if is_framed(line) else DELIMITERS:
        if cut(line, mark)[1] and (text := whole_row(line, lines, mark, swallows)):
            return text
    return line


def _headed(number: int, line: str, delimiter: str, found: list[Columns], is_guess: bool) -> Table:
    header = split(line, delimiter)
    stray_quote = number if cut(line, delimiter)[1] else None
    return Table(delimiter, header, len(header), found, is_guess, stray_quote)


def from_header(finder: ColumnFinder, number: int, line: str) -> Table | None:
    """Find the table under a header that says where the dice are."""
    for delimiter, header in splits(line):
        found = []
        if not finder.wanted and could_be_header(header) and not finder.is_roll(line):
            found = finder.by_heading(header)
        elif finder.wanted_headings and finder.wanted_headings <= set(map(squashed, header)):
            found = [finder.by_request(header)]
        if found:
            return _headed(number, line, delimiter, found, is_guess=False)
    return None


def from_numbered_header(
    finder: ColumnFinder, number: int, line: str, lines: Lines, warn: Callable[[str], None]
) -> Table | None:
    """Find the table under headings 1 to 5, which only a rule below them tells from a run."""
    for delimiter, header in splits(line):
        numbers = [cell for cell in header if cell.isdigit()]
        counts = [str(count + 1) for count in range(max(len(numbers), 2))]
        if delimiter not in (FRAME, "|") or numbers != counts or finder.wanted_headings:
            continue
        below = list(islice(lines, 1))
        lines.put_back(below)
        found = [finder.by_request([])] if finder.wanted else finder.by_heading(header)
        if found and below and is_rule(below[0][1]):
            if "|" not in below[0][1]:  # Unlike Markdown, a grid may have a rule under every row.
                warn(f"line {number} was taken as a header, and not as a roll")
            return _headed(number, line, delimiter, found, is_guess=False)
    return None


def from_row(
    finder: ColumnFinder, above: list[Line], line: str, warn: Callable[[str], None]
) -> tuple[Table, int] | None:
    """Find the table in which the line is a roll, and how many lines above end with its header."""
    for delimiter, row in [] if finder.wanted_headings else splits(line):
        found = [finder.by_request([])] if finder.wanted else finder.by_content(row)
        if len(found) != 1 or not finder.holds_roll(row, found[0]):
            continue
        for top, (number, text) in enumerate(above, 1):
            header = split(text, delimiter)
            if len(header) == len(row) and could_be_header(header):
                if not finder.wanted and any(h and not c for h, c in zip(header, row, strict=True)):
                    taken = listed(quoted(header[at]) for at in found[0])
                    warn(f"the dice are taken from {taken}; if not, give --columns")
                if not finder.wanted:
                    found = [headed_as_dice(header, found[0])]
                return _headed(number, text, delimiter, found, is_guess=not finder.wanted), top
        if finder.wanted or not (is_plain_roll(finder, line) or has_rival(finder, row, found[0])):
            return Table(delimiter, [], len(row), found, is_guess=not finder.wanted), 0
    return None


def check_wanted(finder: ColumnFinder, lines: list[Line]) -> None:
    """Say which wanted heading is lacking from the likeliest header."""
    headers = (cells for _, line in lines for _, cells in splits(line))
    finder.by_request(max(headers, key=len, default=[]))
