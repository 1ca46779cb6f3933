"""The results log is read here a block of lines at a time, and checked as it is counted."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from yakcli.arena.records import DECODER, GameRecord, OtherRun
from yakcli.arena.replay import SpotCheck
from yakcli.arena.tally import Tally
from yakcli.core import limits
from yakcli.core.errors import BadFile
from yakcli.core.text import printable
from yakcli.engine import files
from yakcli.games.build import build_ruleset

BLOCK_BYTES = 2**20
_UNREADABLE = ValueError, RecursionError, msgspec.DecodeError


class Block(msgspec.Struct):
    lines: Sequence[int]  # The number of each record's line.
    records: list[GameRecord]
    counts: Sequence[bool] = ()  # Whether each game is in the standings.


class ResultsLog:
    def __init__(self, path: Path) -> None:
        self.path, self._name = path, printable(str(path))
        self.whole_bytes = 0  # As last read, without a last line that a kill tore.

    def counted(self, tally: Tally, effort: int) -> Iterator[Block]:
        """Yield the games once they are in the tally. Those before a fault still come."""
        spot_check = SpotCheck(build_ruleset(tally.settings.rules), effort)
        for block in self._blocks():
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

    def _blocks(self) -> Iterator[Block]:
        self.whole_bytes, first = 0, 1
        if not self.path.exists():
            return
        with files.failing_to("read", self._name), self.path.open("rb") as file:
            while data := file.read(BLOCK_BYTES):
                data += file.readline(limits.GAME_BYTES)
                end = data.rfind(b"\n") + 1
                if is_torn := 0 < len(data) - end < limits.GAME_BYTES:
                    data = data[:end]
                lines = range(first, first + data.count(b"\n"))
                yield from self._decoded(data, lines)
                self.whole_bytes, first = self.whole_bytes + len(data), lines.stop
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
