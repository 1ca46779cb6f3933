"""This module cuts up tables whose columns only spaces keep apart."""

import re
from itertools import pairwise

from msgspec import Struct

LONGEST_LINE = 1000  # No one aligns columns over more.

_PHRASE = re.compile(r"\S+(?:\s\S+)*")  # Words with no more than one space between them.
_WORD = re.compile(r"\S+")
_NUMBERED_WORD = re.compile(r"\S+(?:(?<=[^\W\d])\s\d\d?(?!\S))?")  # Die 1 is one heading.


class AlignedHeader(Struct):
    """An aligned header holds a table's headings, and the place where each starts."""

    headings: list[str]
    starts: list[int]
    has_gaps: bool  # Whether two spaces or more part the headings.

    def cut(self, line: str) -> list[str]:
        """Cut a row into a cell for each heading, or else into as many as it seems to have."""
        phrases, words = _PHRASE.findall(line), line.split()
        if len(phrases) == len(self.starts):
            return phrases
        if len(words) == len(self.starts) and (len(phrases) == 1 or not self.has_gaps):
            return words
        # An empty cell, or one that fills its column, shows only in the places of the others.
        starts = [0, *self.starts[1:], len(line) + 1]
        if self.has_gaps and not any(re.match(r"\S\S", line[at - 1 : at + 1]) for at in starts[1:]):
            cells = [line[start:end].strip() for start, end in pairwise(starts)]
            if all(len(_PHRASE.findall(cell)) < 2 for cell in cells):
                return cells
        return phrases if len(phrases) > 1 else words


def phrases_of(line: str) -> list[str]:
    return _PHRASE.findall(line)


def header_readings(header: str, row: str) -> list[AlignedHeader]:
    """List the ways to read a line as the header of the row."""
    # pandas and R leave the heading of their row numbers empty.
    first = _WORD.search(row)
    unnamed = [0] if first and header[: first.end() + 1].isspace() else []
    found = []
    for pattern in (_PHRASE, _WORD, _NUMBERED_WORD):
        headings = list(pattern.finditer(header))
        if len(headings) > 1:
            names = [""] * len(unnamed) + [each[0] for each in headings]
            starts = unnamed + [each.start() for each in headings]
            found.append(AlignedHeader(names, starts, has_gaps=pattern is _PHRASE))
    return found
