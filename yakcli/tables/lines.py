"""Streams of bytes, read as text and as lines in bounded memory, as the bytes arrive."""

import codecs
import json
from collections.abc import Callable, Iterable, Iterator
from io import BufferedIOBase, IncrementalNewlineDecoder

from yakcli.core import limits

TOO_LONG = "\0a line that is too long\0"  # Replaces a line over the limit.
TOO_LONG_MESSAGE = "the line is over the limit of 64 KiB"


def _decode_as_cp1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


# Bytes that are not UTF-8 are read as Windows-1252. A detector such as charset-normalizer would
# have to decide from the start of a stream, long before its first accented letter may arrive.
codecs.register_error("yak-cp1252", _decode_as_cp1252)


def read_start(source: BufferedIOBase) -> bytes:
    """Read enough of a stream to tell its format, without waiting for a second line."""
    start = source.read1(limits.MAX_LINE_BYTES)
    while 0 < len(start) < 4 and not start.endswith(b"\n") and (more := source.read1(4)):
        start += more
    return start


def read_text(
    start: bytes, source: BufferedIOBase, before_waiting: Callable[[], object]
) -> Iterator[str]:
    """Decode `start` and the rest of a stream in pieces, with every line ending as a line feed."""
    encoding = json.detect_encoding(start)
    errors = "yak-cp1252" if encoding.startswith("utf-8") else "replace"
    decoder = codecs.getincrementaldecoder(encoding)(errors)
    newline_decoder = IncrementalNewlineDecoder(decoder, translate=True)
    chunk = start
    while chunk:
        yield newline_decoder.decode(chunk)
        before_waiting()
        chunk = source.read1(limits.MAX_LINE_BYTES)
    yield newline_decoder.decode(b"", final=True)


def split_lines(pieces: Iterable[str]) -> Iterator[str]:
    """Yield the lines in pieces of text, without their endings."""
    unfinished = ""
    for piece in pieces:
        *lines, unfinished = (unfinished + piece).split("\n")
        if lines:
            lines[0] = _within_limit(lines[0])  # The others fit in one piece.
        yield from lines
        unfinished = unfinished[: limits.MAX_LINE_BYTES + 1]
    if unfinished:
        yield _within_limit(unfinished)


def _within_limit(line: str) -> str:
    return TOO_LONG if len(line.encode()) > limits.MAX_LINE_BYTES else line


def read_lines(source: BufferedIOBase, before_waiting: Callable[[], object]) -> Iterator[str]:
    """Yield a stream's lines, and call `before_waiting` before each read that could block."""
    return split_lines(read_text(read_start(source), source, before_waiting))
