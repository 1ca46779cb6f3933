"""Tables are kept between runs. Whatever goes wrong with them costs only time."""

import fcntl
import os
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from hashlib import sha256
from typing import BinaryIO

import msgspec

from yakcli.analysis import cache_folder
from yakcli.analysis.progress import Progress, silent
from yakcli.analysis.table_file import Damaged, TableFile, write_table

_VERSION = 2  # Raise it when a table's layout or meaning changes.


def key_and_path(kind: str, subject: object) -> tuple[bytes, str]:
    key = sha256(msgspec.json.encode([_VERSION, kind, subject])).digest()
    return key, os.path.join(cache_folder.folder(), f"{kind}-{key.hex()[:24]}.table")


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
            with _staging(self._path, progress) as staged:
                # Another yak may have built it while this one waited.
                self._source = self._open() or self._build_into(staged, progress)
        return self._source

    def _replace(self, progress: Progress) -> memoryview:
        with _staging(self._path, progress) as staged:
            self._source = self._build_into(staged, progress)
        return self._source

    def _open(self) -> TableFile | None:
        try:
            table = TableFile(self._path, self.key)
        except (Damaged, OSError):
            return None
        with suppress(OSError):
            os.utime(self._path)  # The time of its last use.
        return table

    def _build_into(self, staged: BinaryIO | None, progress: Progress) -> memoryview:
        limit = cache_folder.limit_bytes()
        table = self._build(progress).cast("B")
        if staged and len(table) < limit:
            with suppress(OSError):
                staged.truncate(0)
                write_table(staged, self.key, self._rules, table)
                os.replace(staged.name, self._path)
                cache_folder.shrink_to(limit)
        return table


@contextmanager
def _staging(path: str, progress: Progress) -> Iterator[BinaryIO | None]:
    """Hold the file that a table is written in, whose lock lets one yak at a time build it."""
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        file = _locked(f"{path}.part", progress)
    except OSError:
        file = None
    try:
        yield file
    finally:
        if file:
            _discard(file)


def _locked(path: str, progress: Progress) -> BinaryIO:
    while True:
        file = open(path, "ab")  # noqa: SIM115
        with ExitStack() as closing:
            closing.enter_context(file)
            with suppress(BlockingIOError):
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                if _is_in_place(file):  # Its last holder may have renamed or removed it.
                    closing.pop_all()
                    return file
        progress("Waiting for another yak to build the same table", 0, 1)
        time.sleep(0.02)


def _is_in_place(file: BinaryIO) -> bool:
    with suppress(FileNotFoundError):
        return os.path.samestat(os.fstat(file.fileno()), os.stat(file.name))
    return False


def _discard(file: BinaryIO) -> None:
    with suppress(OSError), file:
        if _is_in_place(file):
            os.unlink(file.name)
