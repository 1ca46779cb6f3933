"""This module reads a stream that is one JSON array of rolls, an item at a time."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from yakcli.core import limits
from yakcli.core.errors import BadInput
from yakcli.tables.dice_columns import ColumnFinder
from yakcli.tables.json_values import dice_text, object_row
from yakcli.tables.lines import Row

# msgspec decodes only whole documents, and this decoder says where a value ends.
_decode = json.JSONDecoder().raw_decode
_SPACE = re.compile(r"[\s`]*")  # With the end of a Markdown code fence.
_EMPTY_LINES = re.compile(r"(?:\s*(?:```\w*)?\n)*+")
_BETWEEN_ITEMS = re.compile(r"[\s,]*")
_AFTER_ITEM = re.compile(r"[\s,\]]")


class Cursor:
    """A cursor is a place in a stream of text. It keeps none of the text behind it."""

    def __init__(self, pieces: Iterator[str]) -> None:
        self._pieces = pieces
        self._text = ""
        self._at = 0
        self.line = 1

    def _read_more(self) -> bool:
        """Read another piece, unless the stream has ended or a line's limit already lies ahead."""
        if len(self._text) - self._at > limits.LINE_BYTES:
            return False
        piece = next(self._pieces, None)
        self._text, self._at = self._text[self._at :] + (piece or ""), 0
        return piece is not None

    def _move_to(self, at: int) -> None:
        self.line += self._text.count("\n", self._at, at)
        self._at = at

    def _move_past(self, pattern: re.Pattern[str]) -> None:
        if found := pattern.match(self._text, self._at):
            self._move_to(found.end())

    def skip(self, pattern: re.Pattern[str]) -> str:
        """Pass over a run of characters, and give the next one; none at the stream's end."""
        while True:
            self._move_past(pattern)
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def is_only(self, pattern: str) -> bool:
        """Say whether the rest of the stream matches, reading on only while it still could."""
        while re.fullmatch(pattern, self._text[self._at :]):
            if not self._read_more():
                return len(self._text) - self._at <= limits.LINE_BYTES
        return False

    def step(self) -> None:
        self._move_to(self._at + 1)

    def first_line(self) -> str:
        """Pass over empty lines and code fences, and look at the next line, or at its start."""
        while True:
            self._move_past(_EMPTY_LINES)
            line, ending, _ = self._text[self._at :].partition("\n")
            if ending or not self._read_more():
                return line

    def value(self) -> tuple[object, str] | None:
        """Take a JSON value and its text, if a whole one stands here."""
        while True:
            with suppress(ValueError, RecursionError):
                value, end = _decode(self._text, self._at)
                # A number may go on in the next piece.
                if not isinstance(value, int | float) or _AFTER_ITEM.match(self._text, end):
                    text = self._text[self._at : end]
                    self._move_to(end)
                    return value, text
            if not self._read_more():
                return None

    def rest(self) -> Iterator[str]:
        """Give the text from here on. Only a piece's first line may be over the limit."""
        yield from re.split(r"(?<=\n)", self._text[self._at :])
        yield from self._pieces


def starts_array(finder: ColumnFinder, cursor: Cursor) -> bool:
    """Say whether the first line opens an array of rolls, and is not just one roll in brackets."""
    line = cursor.first_line().strip()
    if re.match(r'\[\s*(\[?$|\{\s*("|$))', line) or cursor.is_only(r"\s*\[\s*\]\s*"):
        return True
    is_closed = line.count("[") <= line.count("]")
    if not line.startswith("[") or (is_closed and finder.is_roll(line)):
        return False
    rows = array_rows(finder, Cursor(iter([line])))
    return any(isinstance(text, str) and finder.is_roll(text) for _, text, _ in rows)


def array_rows(finder: ColumnFinder, cursor: Cursor) -> Iterator[Row]:
    """Read the array at the cursor, and any that follow it."""
    while cursor.skip(_SPACE) == "[":
        opened = cursor.line
        cursor.step()
        while (mark := cursor.skip(_BETWEEN_ITEMS)) != "]":
            number = cursor.line
            if not mark:
                yield opened, BadInput("the array is never closed", "is the file cut short?"), None
                return
            if not (item := cursor.value()):
                cause = "the array's next item is not valid JSON, or is over the limit of 64 KiB"
                yield number, BadInput(cause, "nothing after it was read"), None
                return
            value, text = item
            if isinstance(value, dict):
                yield object_row(finder, number, text)
            else:
                yield number, text if value is None else dice_text(value), None
        cursor.step()
    if cursor.skip(_SPACE):
        cause = "text follows the end of the array, and was not read"
        yield cursor.line, BadInput(cause, "give it a file of its own"), None
