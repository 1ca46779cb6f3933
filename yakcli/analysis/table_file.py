"""A table file is a line of JSON and then the table, in blocks that each have a checksum.

A hint needs a few numbers of a table that may be very large, so it reads and checks only their
blocks.
"""

import os
import weakref
import zlib
from typing import BinaryIO

import msgspec
from msgspec import Struct

BLOCK = 2**17  # Bytes.
_MOST_BLOCKS = 2048  # That are kept in memory.
_LONGEST_HEADER = 2**20


class Damaged(Exception):
    """The file is not the table that it should be."""


class Header(Struct):
    rules: str  # The name of the ruleset that it was first built for.
    size: int
    checksums: list[int]


def _checksum(key: bytes, number: int, block: bytes | memoryview) -> int:
    """The sum covers the key and the place too, so that another table's block does not pass."""
    return zlib.crc32(block, zlib.crc32(key + number.to_bytes(8)))


def write_table(file: BinaryIO, key: bytes, rules: str, table: memoryview) -> None:
    starts = range(0, len(table), BLOCK)
    sums = [_checksum(key, at // BLOCK, table[at : at + BLOCK]) for at in starts]
    file.writelines((msgspec.json.encode(Header(rules, len(table), sums)), b"\n", table))
    file.flush()


def read_header(file: BinaryIO) -> Header:
    try:
        header = msgspec.json.decode(file.readline(_LONGEST_HEADER), type=Header)
    except (msgspec.DecodeError, ValueError):
        raise Damaged from None
    size = os.fstat(file.fileno()).st_size - file.tell()
    if (header.size, len(header.checksums)) != (size, -(-size // BLOCK)):
        raise Damaged
    return header


class TableFile:
    """The file stays open, so it can still be read after the cache has dropped it."""

    def __init__(self, path: str, key: bytes) -> None:
        file = open(path, "rb")  # noqa: SIM115
        weakref.finalize(self, file.close)
        self._key, self._header = key, read_header(file)
        self._descriptor, self._start = file.fileno(), file.tell()
        self._blocks = {0: self._read_block(0)} if self._header.size else {}

    def _read_block(self, number: int) -> bytes:
        block = os.pread(self._descriptor, BLOCK, self._start + number * BLOCK)
        if [_checksum(self._key, number, block)] != self._header.checksums[number : number + 1]:
            raise Damaged
        return block

    def part(self, start: int, size: int) -> bytes:
        numbers = range(start // BLOCK, (start + size - 1) // BLOCK + 1)
        if len(self._blocks) >= _MOST_BLOCKS:
            self._blocks = {}
        blocks = self._blocks  # Another thread may start them afresh.
        for number in numbers:
            if number not in blocks:
                blocks[number] = self._read_block(number)
        data = b"".join([blocks[number] for number in numbers])
        return data[start % BLOCK : start % BLOCK + size]

    def whole(self, into: memoryview | None = None) -> memoryview:
        table = memoryview(bytearray(self._header.size)) if into is None else into
        if len(table) != self._header.size:
            raise Damaged
        for number in range(len(self._header.checksums)):
            table[number * BLOCK : (number + 1) * BLOCK] = self._read_block(number)
        return table
