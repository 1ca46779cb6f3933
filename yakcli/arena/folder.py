"""A tournament's folder holds its settings, the append-only results log, and the bots' stderr."""

import fcntl
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import BinaryIO

import msgspec

from yakcli.analysis.progress import Progress
from yakcli.arena.replay import QUICK, THOROUGH, SpotCheck, replay
from yakcli.arena.schedule import games_in_all
from yakcli.arena.settings import TournamentSettings, read_settings, write_settings
from yakcli.arena.tally import GameRecord, OtherRun, Tally
from yakcli.bots.process import MOST_STDERR
from yakcli.core import limits
from yakcli.core.errors import BadFile, BadInput, YakError
from yakcli.core.text import pastable, printable
from yakcli.engine import files
from yakcli.engine.game import Game
from yakcli.games.build import build_ruleset

read_record = msgspec.json.Decoder(GameRecord).decode
_GAMES_AHEAD = 10_000


class Folder:
    def __init__(self, path: str) -> None:
        if not path:
            raise BadInput("the tournament's folder needs a name")
        self.path, self.name = Path(path), pastable(path)
        self._settings, self._results = self.path / "tournament.json", self.path / "results.jsonl"
        self._whole_bytes = 0  # Of the log as last read, without a torn last line.

    def check_free(self) -> None:
        if os.path.lexists(self._settings) or (
            self._results.exists() and self._results.stat().st_size
        ):
            raise BadFile(
                f"{self.name} already holds a tournament",
                f"Choose another --out, or go on with: yak tournament resume {self.name}",
            )

    def create(self, settings: TournamentSettings) -> None:
        with files.failing_to("create", self.name):
            self.path.mkdir(parents=True, exist_ok=True)
            self.check_free()
            files.create(str(self._settings), write_settings(settings))

    def settings(self) -> TournamentSettings:
        name = printable(str(self._settings))
        with files.failing_to("read", name):
            is_there = files.exists(str(self._settings)) and self._settings.is_file()
        if not is_there:
            raise BadFile(f"{self.name} holds no tournament", "Start one with: yak tournament run")
        with files.failing_to("read", name), self._settings.open("rb") as file:
            data = file.read(limits.GAME_BYTES)
        try:
            settings = read_settings(data)
            rules = msgspec.to_builtins(build_ruleset(settings.rules).rules)
        except (YakError, msgspec.ValidationError) as error:
            raise BadFile(f"cannot open {name}: {error}") from None
        return msgspec.structs.replace(settings, rules=rules)

    def _records(self) -> Iterator[tuple[int, GameRecord]]:
        """Yield each line's number and game. A last line that a kill tore is passed over."""
        self._whole_bytes = 0
        if not self._results.exists():
            return
        with (
            files.failing_to("read", printable(str(self._results))),
            self._results.open("rb") as file,
        ):
            for number, line in enumerate(iter(lambda: file.readline(limits.GAME_BYTES), b""), 1):
                if not line.endswith(b"\n") and len(line) < limits.GAME_BYTES:
                    return
                if not line.isspace():
                    try:
                        record = read_record(line.removeprefix(b"\xef\xbb\xbf"))
                    except (ValueError, RecursionError, msgspec.DecodeError) as error:
                        raise self._refusal(number, error) from None
                    yield number, record
                self._whole_bytes += len(line)

    def _refusal(self, line: int, error: Exception) -> BadFile:
        log = printable(str(self._results))
        if isinstance(error, OtherRun):
            return OtherRun(
                f"{log} is from another run, or was edited, as line {line} shows: {error}",
                "Put back the log that belongs with tournament.json, or move this one away, "
                "and resume plays every game again",
            )
        return BadFile(
            f"{log} is damaged at line {line}: {error}",
            "Remove that line and all after it, and resume plays those games again",
        )

    def _counted(self, tally: Tally, effort: int) -> Iterator[tuple[int, GameRecord]]:
        """Yield each line's number and game, once it is checked and added to the tally."""
        spot_check = SpotCheck(build_ruleset(tally.settings.rules), effort)
        for number, record in self._records():
            try:
                tally.add(record)
                spot_check.add(record)
            except BadFile as error:
                raise self._refusal(number, error) from None
            yield number, record

    def tally(self, effort: int = QUICK) -> Tally:
        tally = Tally(self.settings())
        for _ in self._counted(tally, effort):
            pass
        return tally

    def standing_games(self, progress: Progress) -> Iterator[GameRecord]:
        """Yield the games that count in the standings."""
        tally = Tally(self.settings())
        planned = games_in_all(tally.settings)
        for _, record in self._counted(tally, QUICK):
            progress("Reading", record.game, planned)
            yield record

    def game(self, wanted: int) -> tuple[Game, GameRecord]:
        """Return one game of the log, played again from its seed and choices."""
        tally = Tally(self.settings())
        games = self._counted(tally, QUICK)
        for number, record in games:
            if record.game == wanted:
                _look_ahead(games)
                try:
                    return replay(build_ruleset(tally.settings.rules), record), record
                except BadFile as error:
                    raise self._refusal(number, error) from None
        raise BadInput(
            f"there is no game {wanted}: {self.name} holds {tally.games:,}, numbered from 1"
        )

    @contextmanager
    def appending(self) -> Iterator[tuple[Tally, "LogWriter"]]:
        """Yield the games so far and the log to add to, for one runner at a time."""
        self.settings()
        with files.failing_to("write to", self.name):
            file = self._results.open("ab", buffering=0)
        with file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise BadFile(f"another yak is running the tournament in {self.name}") from None
            tally = self.tally(THOROUGH)  # Games of two runs, once mixed, stay so.
            file.truncate(self._whole_bytes)
            yield tally, LogWriter(self, file)


def _look_ahead(games: Iterator[tuple[int, GameRecord]]) -> None:
    """Read on a little, since two runs can begin alike. Damage spoils no game before it."""
    try:
        for _ in islice(games, _GAMES_AHEAD):
            pass
    except OtherRun:
        raise
    except BadFile:
        return


class LogWriter:
    def __init__(self, folder: Folder, file: BinaryIO) -> None:
        self._folder, self._file = folder, file

    def append(self, lines: list[bytes]) -> None:
        with files.failing_to("write to", self._folder.name):
            files.write_all(self._file, b"".join(lines))
            os.fsync(self._file.fileno())

    def keep_stderr(self, entrant: int, name: str, text: bytes) -> None:
        safe = re.sub(r"[^\w-]", "_", name)
        path = self._folder.path / "stderr" / f"{entrant + 1}-{safe}.log"
        with files.failing_to("write to", self._folder.name):
            path.parent.mkdir(exist_ok=True)
            with path.open("ab") as file:
                file.write(text[: max(0, MOST_STDERR - file.tell())])
