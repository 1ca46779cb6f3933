"""The on-disk cache of solved tables. A failure here only ever costs time."""

import os
import re
import time
import weakref
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from hashlib import sha256
from typing import BinaryIO

import msgspec
from msgspec import Struct

from yakcli.analysis.progress import Progress, silent
from yakcli.core.errors import BadInput
from yakcli.core.text import quoted
from yakcli.engine import files

# A table file is a line of JSON and then the table, in blocks that each have a checksum.
#
# A hint needs a few numbers of a table that may be very large, so it reads and checks only their
# blocks.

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


# The cache's folder has a limit on its size, and drops the tables that were used longest ago.

DEFAULT_MEGABYTES = 4000
CHECKPOINT = "duel-layer"  # A stopped solve goes on from these, so only clearing drops them.
_TABLE_NAME = r"([a-z-]+)-[0-9a-f]{24}\.table"  # The folder may hold other things, not ours.


class StoredTable(Struct):
    kind: str
    rules: str | None  # None for one that is damaged, or from an older yak.
    bytes: int
    last_used: float  # In seconds since 1970.
    path: str


def cache_folder() -> str:
    if chosen := os.environ.get("YAK_CACHE"):
        return chosen
    from platformdirs import user_cache_dir

    return user_cache_dir("yakcli")


def limit_bytes() -> int:
    text = os.environ.get("YAK_CACHE_MB") or str(DEFAULT_MEGABYTES)
    if not re.fullmatch(r"[0-9]{1,9}", text):
        raise BadInput(f"YAK_CACHE_MB must be a whole number of megabytes, not {quoted(text)}")
    return int(text) * 10**6


def stored_tables() -> list[StoredTable]:
    """List the tables, the most recently used first."""
    tables = []
    for name in os.listdir(cache_folder()) if os.path.isdir(cache_folder()) else ():
        path = os.path.join(cache_folder(), name)
        if (found := re.fullmatch(_TABLE_NAME, name)) and os.path.isfile(path):
            with suppress(FileNotFoundError):  # Another yak has just dropped it.
                status = os.stat(path)
                tables.append(
                    StoredTable(found[1], _rules_of(path), status.st_size, status.st_mtime, path)
                )
    return sorted(tables, key=lambda table: -table.last_used)


def _rules_of(path: str) -> str | None:
    with suppress(Damaged, PermissionError), open(path, "rb") as file:
        return read_header(file).rules
    return None


def shrink_to(most_bytes: int) -> list[StoredTable]:
    """Drop tables until the rest fit, and return those that were dropped."""
    tables, dropped = stored_tables(), []
    if most_bytes:
        tables = [table for table in tables if table.kind != CHECKPOINT]
    while tables and (not most_bytes or sum(table.bytes for table in tables) > most_bytes):
        dropped.append(tables.pop())
        with suppress(FileNotFoundError):
            os.unlink(dropped[-1].path)
    return dropped


# Tables are kept between runs. Whatever goes wrong with them costs only time.

_VERSION = 2  # Raise it when a table's layout or meaning changes.


def key_and_path(kind: str, subject: object) -> tuple[bytes, str]:
    key = sha256(msgspec.json.encode([_VERSION, kind, subject])).digest()
    return key, os.path.join(cache_folder(), f"{kind}-{key.hex()[:24]}.table")


class CachedTable:
    """A table is read from the cache or else built, when it is first needed.

    `subject` is all that it depends on, and `rules` is the name to list it under.
    """

    def __init__(
        self, kind: str, subject: object, rules: str, build: Callable[[Progress], memoryview]
    ) -> None:
        self.key, self._path = key_and_path(kind, subject)
        self._rules, self._build = rules, build
        self._source: TableFile | memoryview | None = None

    def prepare(self, progress: Progress) -> None:
        self._find(progress)

    def whole(self, progress: Progress = silent) -> memoryview:
        """Return the table's bytes."""
        source = self._find(progress)
        if isinstance(source, TableFile):
            try:
                source = self._source = source.whole()
            except (Damaged, OSError):
                source = self._replace(progress)
        return source

    def part(self, start: int, size: int) -> bytes:
        """Return some of the table's bytes, without reading the rest."""
        source = self._find(silent)
        if isinstance(source, TableFile):
            try:
                return source.part(start, size)
            except (Damaged, OSError):
                source = self._replace(silent)
        return bytes(source[start : start + size])

    def is_stored(self) -> bool:
        self._source = self._source or self._open()
        return self._source is not None

    def _find(self, progress: Progress) -> TableFile | memoryview:
        if self._source is None:
            self._source = self._open()
        if self._source is None:
            with _build_lock(self._path, progress) as can_store:
                # Another yak may have built it while this one waited.
                self._source = self._open() or self._build_and_store(can_store, progress)
        return self._source

    def _replace(self, progress: Progress) -> memoryview:
        with _build_lock(self._path, progress) as can_store:
            self._source = self._build_and_store(can_store, progress)
        return self._source

    def _open(self) -> TableFile | None:
        try:
            table = TableFile(self._path, self.key)
        except (Damaged, OSError):
            return None
        with suppress(OSError):
            os.utime(self._path)  # The time of its last use.
        return table

    def _build_and_store(self, can_store: bool, progress: Progress) -> memoryview:
        limit = limit_bytes()
        table = self._build(progress).cast("B")
        if can_store and len(table) < limit:
            temporary = f"{self._path}.part"
            try:
                with suppress(OSError):
                    with open(temporary, "wb") as file:
                        write_table(file, self.key, self._rules, table)
                    os.replace(temporary, self._path)
                    shrink_to(limit)
            finally:
                with suppress(OSError):
                    os.unlink(temporary)
        return table


@contextmanager
def _build_lock(path: str, progress: Progress) -> Iterator[bool]:
    """Let one process at a time build a table. Yield False if the cache cannot be written."""
    with ExitStack() as stack:
        is_locked = False
        with suppress(OSError):
            os.makedirs(os.path.dirname(path), exist_ok=True)
            while not is_locked:
                try:
                    stack.enter_context(files.lock(f"{path}.lock", wait=False, remove=True))
                    is_locked = True
                except BlockingIOError:
                    progress("Waiting for another yak to build the same table", 0, 1)
                    time.sleep(0.02)
        yield is_locked
