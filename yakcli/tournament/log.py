"""Reading the results log in blocks, with a checkpoint for long logs.

A checkpoint is the saved tally of the first part of a log, which then need not be decoded again.
It is only a cache. It is ignored unless that part, the settings and yak's version are unchanged.
"""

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
from yakcli.tournament.records import DECODER, ForeignRecord, GameRecord, SpotCheck
from yakcli.tournament.settings import TournamentSettings, write_settings
from yakcli.tournament.tally import Tally, TallyState

BLOCK_BYTES = 2**20
CHECKPOINT_INTERVAL = 20_000  # Games.
_UNREADABLE = ValueError, RecursionError, msgspec.DecodeError


class Block(Struct):
    """Consecutive records of the log."""

    lines: Sequence[int]  # The number of each record's line.
    records: list[GameRecord]
    counts: Sequence[bool] = ()  # Whether each game is in the standings.


class LogPosition(Struct, frozen=True):
    """A position in the log, described by the bytes before it."""

    size: int = 0
    lines: int = 0
    checksum: int = 0

    def after(self, data: bytes) -> "LogPosition":
        lines = self.lines + data.count(b"\n")
        return LogPosition(self.size + len(data), lines, zlib.crc32(data, self.checksum))


class ResultsLog:
    def __init__(self, path: Path) -> None:
        self.path, self._name = path, printable(str(path))
        self.end = LogPosition()  # As last read, without any unfinished last line.

    def starts_with(self, position: LogPosition) -> bool:
        """Tell whether the log still has the bytes that came before a position."""
        checksum = 0
        with self.path.open("rb") as file:
            while data := file.read(min(BLOCK_BYTES, position.size - file.tell())):
                checksum = zlib.crc32(data, checksum)
            return (file.tell(), checksum) == (position.size, position.checksum)

    def read_into(
        self, tally: Tally, replay_moves: int, start: LogPosition | None = None
    ) -> Iterator[Block]:
        """Add the log to a tally and yield its blocks. Raise on reaching an invalid record."""
        spot_check = SpotCheck(build_ruleset(tally.settings.rules), replay_moves)
        for block in self._blocks(start or LogPosition()):
            accepted = tally.add(block.records)
            mismatch = spot_check.first_error(block.records, accepted.highest)
            valid, error = mismatch or (len(accepted.counts), accepted.error)
            yield Block(block.lines[:valid], block.records[:valid], accepted.counts[:valid])
            if error:
                raise self.error_at(block.lines[valid], error)

    def error_at(self, line: int, error: Exception) -> BadFile:
        """Return the error to show for a line of the log, with advice."""
        if isinstance(error, ForeignRecord):
            return ForeignRecord(
                f"{self._name} is from another run, or was edited, as line {line} shows: {error}",
                "Put back the log that belongs with tournament.json, or move this one away, "
                "and resume plays every game again",
            )
        return BadFile(
            f"{self._name} is damaged at line {line}: {error}",
            "Remove that line and all after it, and resume plays those games again",
        )

    def _blocks(self, start: LogPosition) -> Iterator[Block]:
        self.end = start
        if not self.path.exists():
            return
        with files.failing_to("read", self._name), self.path.open("rb") as file:
            file.seek(start.size)
            while data := file.read(BLOCK_BYTES):
                data += file.readline(limits.MAX_GAME_BYTES)
                end = data.rfind(b"\n") + 1
                if is_unfinished := 0 < len(data) - end < limits.MAX_GAME_BYTES:
                    data = data[:end]
                after = self.end.after(data)
                yield from self._decode(data, range(self.end.lines + 1, after.lines + 1))
                self.end = after
                if is_unfinished:  # A runner may be writing the rest of it now.
                    return

    def _decode(self, data: bytes, lines: range) -> Iterator[Block]:
        """Decode all the lines at once or, if that fails, one by one to find the bad one."""
        try:
            records = DECODER.decode_lines(data)
        except _UNREADABLE:
            records = []
        if len(records) == len(lines) and data.endswith(b"\n"):
            yield Block(lines, records)
            return
        numbers, records, damage = [], [], None
        for number, line in enumerate(data.split(b"\n"), lines.start):
            try:
                if line.strip():
                    records.append(DECODER.decode(line.removeprefix(b"\xef\xbb\xbf")))
                    numbers.append(number)
            except _UNREADABLE as error:
                damage = self.error_at(number, error)
                break
        yield Block(numbers, records)
        if damage:
            raise damage


class _Saved(Struct):
    place: LogPosition
    counts: TallyState


def _checksum(data: bytes, settings: TournamentSettings) -> bytes:
    return zlib.crc32(__version__.encode() + write_settings(settings) + data).to_bytes(4)


class Checkpoint:
    def __init__(self, path: Path, log: ResultsLog) -> None:
        self._path, self._log = path, log
        self._games = 0  # In the checkpoint that was last restored or saved.

    def restore(self, tally: Tally) -> LogPosition:
        """Load the checkpoint into a new tally, and return where to continue reading the log."""
        position, self._games = LogPosition(), 0
        with suppress(OSError):
            stored = self._path.read_bytes()
            if stored[:4] == _checksum(stored[4:], tally.settings):
                saved = msgspec.msgpack.decode(stored[4:], type=_Saved)
                if self._log.starts_with(saved.place):
                    tally.restore(saved.counts)
                    position, self._games = saved.place, tally.logged
        return position

    def save_if_due(self, tally: Tally) -> None:
        """Save a tally of the whole log, if enough games have passed since the last one."""
        if tally.logged - self._games >= CHECKPOINT_INTERVAL and (state := tally.state()):
            data, self._games = msgspec.msgpack.encode(_Saved(self._log.end, state)), tally.logged
            with suppress(OSError):
                files.write(str(self._path), _checksum(data, tally.settings) + data)
