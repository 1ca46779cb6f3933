"""This module joins quoted cells that run over several lines, as RFC 4180 has them."""

import re
from collections.abc import Callable

from yakcli.core import limits
from yakcli.core.errors import BadInput
from yakcli.tables.lines import TOO_LONG, Line, Lines
from yakcli.tables.reader import cut

_LONGEST_ROW = 2 * limits.LINE_BYTES  # The csv module takes no longer a cell.
_MOST_CELLS = 20  # Of those in one row that hold a line break.


def stray_quote_error() -> BadInput:
    return BadInput(
        "a quotation mark is not closed in its row", 'close it, or write it as "" in quotes'
    )


def whole_row(
    first: str, lines: Lines, delimiter: str, hides_roll: Callable[[str], bool]
) -> str | None:
    """Join a line that leaves a cell open with the rest of its row, or find that the mark is stray.

    Two stray marks can pair up, so `hides_roll` says whether the joined text would hide a roll.
    """
    ahead: list[Line] = []
    if _read_to_the_close(lines, delimiter, ahead, _LONGEST_ROW - len(first)):
        text = "\n".join([first, *(line for _, line in ahead)])
        if not hides_roll(text):
            return text
    lines.put_back(ahead)
    return None


def _read_to_the_close(lines: Lines, delimiter: str, ahead: list[Line], room: int) -> bool:
    """Add lines to `ahead` up to the end of the row, and say whether it ends properly."""
    cells = 0
    for number, line in lines:
        ahead.append((number, line))
        room -= len(line) + 1
        if room < 0 or line == TOO_LONG or cells == _MOST_CELLS:
            return False
        if closing := re.match(r'(?:[^"]|"")*+" *', line):
            rest = line[closing.end() :]
            if rest and rest[0] != delimiter:
                return False
            if not cut(rest, delimiter)[1]:
                return True
            cells += 1
    return False
