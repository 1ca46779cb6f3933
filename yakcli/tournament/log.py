"""Reading the results log, with a checkpoint for long ones."""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from yakcli import __version__
from yakcli.core import limits
from yakcli.core.errors import BadFile
from yakcli.core.text import printable
from yakcli.engine import files
from yakcli.games.families import build_ruleset
from yakcli.tournament.records import DECODER, GameRecord, OtherRun, SpotCheck
from yakcli.tournament.settings import TournamentSettings, write_settings
from yakcli.tournament.tally import Counts, Tally

# The results log is read here a block of lines at a time, and checked as it is counted.

BLOCK_BYTES = 2**20
_UNREADABLE = ValueError, RecursionError, msgspec.DecodeError


class Block(msgspec.Struct):
    lines: Sequence[int]  # The number of each record's line.
    records: list[GameRecord]
    counts: Sequence[bool] = ()  # Whether each game is in the standings.


class Place(msgspec.Struct, frozen=True):
    """A place in the log is told by all that comes before it."""

    size: int = 0
    lines: int = 0
    checksum: int = 0

    def after(self, data: bytes) -> "Place":
        lines = self.lines + data.count(b"\n")
        return Place(self.size + len(data), lines, zlib.crc32(data, self.checksum))


class ResultsLog:
    def __init__(self, path: Path) -> None:
        self.path, self._name = path, printable(str(path))
        self.end = Place()  # As last read, without a last line that a kill tore.

    def begins_as(self, place: Place) -> bool:
        checksum = 0
        with self.path.open("rb") as file:
            while data := file.read(min(BLOCK_BYTES, place.size - file.tell())):
                checksum = zlib.crc32(data, checksum)
            return (file.tell(), checksum) == (place.size, place.checksum)

    def counted(self, tally: Tally, effort: int, start: Place | None = None) -> Iterator[Block]:
        """Yield the games once they are in the tally. Those before a fault still come."""
        spot_check = SpotCheck(build_ruleset(tally.settings.rules), effort)
        for block in self._blocks(start or Place()):
            taken = tally.add(block.records)
            at, fault = spot_check.first_fault(block.records, taken.highest) or (
                len(taken.counts),
                taken.fault,
            )
            yield Block(block.lines[:at], block.records[:at], taken.counts[:at])
            if fault:
                raise self.refusal(block.lines[at], fault)

    def refusal(self, line: int, error: Exception) -> BadFile:
        if isinstance(error, OtherRun):
            return OtherRun(
                f"{self._name} is from another run, or was edited, as line {line} shows: {error}",
                "Put back the log that belongs with tournament.json, or move this one away, "
                "and resume plays every game again",
            )
        return BadFile(
            f"{self._name} is damaged at line {line}: {error}",
            "Remove that line and all after it, and resume plays those games again",
        )

    def _blocks(self, start: Place) -> Iterator[Block]:
        self.end = start
        if not self.path.exists():
            return
        with files.failing_to("read", self._name), self.path.open("rb") as file:
            file.seek(start.size)
            while data := file.read(BLOCK_BYTES):
                data += file.readline(limits.GAME_BYTES)
                end = data.rfind(b"\n") + 1
                if is_torn := 0 < len(data) - end < limits.GAME_BYTES:
                    data = data[:end]
                after = self.end.after(data)
                yield from self._decoded(data, range(self.end.lines + 1, after.lines + 1))
                self.end = after
                if is_torn:  # A runner may be writing the rest of it now.
                    return

    def _decoded(self, data: bytes, lines: range) -> Iterator[Block]:
        try:
            records = DECODER.decode_lines(data)
        except _UNREADABLE:
            records = []
        if len(records) == len(lines) and data.endswith(b"\n"):
            yield Block(lines, records)
            return
        numbers, records, fault = [], [], None
        for number, line in enumerate(data.split(b"\n"), lines.start):
            try:
                if line.strip():
                    records.append(DECODER.decode(line.removeprefix(b"\xef\xbb\xbf")))
                    numbers.append(number)
            except _UNREADABLE as error:
                fault = self.refusal(number, error)
                break
        yield Block(numbers, records)
        if fault:
            raise fault


# A checkpoint is the tally of the first part of a long log, which then need not be read again.
#
# It is only a cache. It counts while those bytes of the log, the settings and yak's version
# are just
# as they were, and anything else is passed over in silence.

GAMES_APART = 20_000


class _Saved(Struct):
    place: Place
    counts: Counts


def _seal(data: bytes, settings: TournamentSettings) -> bytes:
    return zlib.crc32(__version__.encode() + write_settings(settings) + data).to_bytes(4)


class Checkpoint:
    def __init__(self, path: Path, log: ResultsLog) -> None:
        self._path, self._log = path, log
        self._games = 0  # Of the one that was last restored or kept.

    def restore(self, tally: Tally) -> Place:
        """Bring a new tally as far as the checkpoint, and return where its log goes on."""
        place, self._games = Place(), 0
        with suppress(OSError):
            stored = self._path.read_bytes()
            if stored[:4] == _seal(stored[4:], tally.settings):
                saved = msgspec.msgpack.decode(stored[4:], type=_Saved)
                if self._log.begins_as(saved.place):
                    tally.restore(saved.counts)
                    place, self._games = saved.place, tally.logged
        return place

    def keep_if_due(self, tally: Tally) -> None:
        """Take a tally of the whole log, as it is now."""
        if tally.logged - self._games >= GAMES_APART and (counts := tally.counts()):
            data, self._games = msgspec.msgpack.encode(_Saved(self._log.end, counts)), tally.logged
            with suppress(OSError):
                files.write(str(self._path), _seal(data, tally.settings) + data)
