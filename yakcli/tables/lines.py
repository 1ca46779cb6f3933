"""This module reads a stream as lines of text, whatever its encoding and line ending."""

import codecs
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from io import BufferedIOBase, IncrementalNewlineDecoder
from typing import Any

from yakcli.core import limits
from yakcli.core.errors import BadInput
from yakcli.core.text import encoding_of

Line = tuple[int, str]  # With its number, from 1.
# A line's number, its dice as text (or why it has none), and the values that stood beside them.
Row = tuple[int, str | BadInput, dict[str, Any] | None]

BLANK = ' ,;|"\t\xa0\x1a'  # All that an empty row may hold.
TOO_LONG = "\0a line that is too long\0"
TOO_LONG_MESSAGE = "the line is over the limit of 64 KiB"


def _as_windows_text(error: UnicodeError) -> tuple[str, int]:
    """Decode bytes that are not UTF-8 by code page 1252, which Windows spreadsheets use."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("yak-cp1252", _as_windows_text)


def read_text(source: BufferedIOBase, before_waiting: Callable[[], object]) -> Iterator[str]:
    """Decode a stream piece by piece, as it comes, with every line ending as a line feed."""
    chunk = source.read1(limits.LINE_BYTES)
    while 0 < len(chunk) < 4 and not chunk.endswith(b"\n") and (more := source.read1(4)):
        chunk += more
    if chunk.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise BadInput("the input is a workbook or an archive, not text", "save the sheet as CSV")
    encoding = encoding_of(chunk)
    errors = "yak-cp1252" if encoding.startswith("utf-8") else "replace"
    decoder = IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(errors), True)
    while chunk:
        yield decoder.decode(chunk)
        before_waiting()
        chunk = source.read1(limits.LINE_BYTES)
    yield decoder.decode(b"", True)


def split_lines(pieces: Iterable[str]) -> Iterator[str]:
    """Give lines without their endings, in bounded memory. An overlong one comes as TOO_LONG."""
    unfinished = ""
    for piece in pieces:
        *lines, unfinished = (unfinished + piece).split("\n")
        if lines:
            lines[0] = _within_limit(lines[0])  # The others fit in one piece.
        yield from lines
        unfinished = unfinished[: limits.LINE_BYTES + 1]
    if unfinished:
        yield _within_limit(unfinished)


def _within_limit(line: str) -> str:
    return TOO_LONG if len(line.encode()) > limits.LINE_BYTES else line


def read_lines(source: BufferedIOBase, before_waiting: Callable[[], object]) -> Iterator[str]:
    return split_lines(read_text(source, before_waiting))


class Lines:
    """This iterable numbers a stream's lines, and takes back those that were read ahead."""

    def __init__(self, lines: Iterable[str], first: int = 1) -> None:
        self._unread = enumerate(lines, first)
        self._back: deque[Line] = deque()

    def __iter__(self) -> Iterator[Line]:
        back = self._back
        while back:
            yield back.popleft()
        for line in self._unread:
            yield line
            while back:
                yield back.popleft()

    def put_back(self, lines: Sequence[Line]) -> None:
        self._back.extendleft(reversed(lines))
