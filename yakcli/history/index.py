"""Listing a folder of games, with a cached summary of each."""

import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from hashlib import sha256
from typing import Any

import msgspec
from msgspec import Struct

from yakcli.analysis.losses import Losses, can_grade_unasked, losses_in, whole_decisions
from yakcli.analysis.progress import Progress, silent
from yakcli.core.errors import BadFile
from yakcli.core.family import Ruleset
from yakcli.core.text import pastable
from yakcli.engine import files
from yakcli.engine.document import read_one_of_many
from yakcli.engine.endings import Endings, continues, current_versions, distinct_games, endings_of
from yakcli.engine.game import Game
from yakcli.games.rules_file import load_ruleset, preset_names
from yakcli.history.store import date_of, is_game_name, read_file

# A summary is all that the statistics need of one finished game.

_MOST_CHANGES = 3  # Of a bundled ruleset, that its label spells out.


class PlayerSummary(Struct, array_like=True):
    name: str
    total: int | None  # None in a game that a forfeit cut short.
    share: float  # Of the win.
    is_bot: bool = False
    bonuses: int = 0
    most_bonuses: int = 0  # 0 where that is not known, too.
    losses: Losses | None = None


class Summary(Struct, array_like=True):
    rules: str  # The ruleset's name.
    variant: str  # What tells these rules from others of that name.
    players: list[PlayerSummary]
    has_decisions: bool = False
    awaits_grades: bool = False

    @property
    def label(self) -> str:
        return label_of(self.rules, self.variant)


def label_of(rules: str, variant: str) -> str:
    return f"{rules} ({variant})" if variant else rules


def summarise(game: Game) -> Summary:
    ruleset, winners, bonuses = game.ruleset, game.winners, [0] * len(game.names)
    tricks = ruleset.tricks
    max_bonuses = tricks.max_bonuses if tricks else 0
    for _, step in game.plays() if max_bonuses else ():
        seat = game.seat_now(step.before, step.seat)
        if seat is not None and tricks and tricks.wins_bonus(step.played):
            bonuses[seat] += 1
    players = [
        PlayerSummary(
            seat.name,
            total,
            (seat.name in winners) / len(winners) if len(bonuses) > 1 else 0.0,
            bool(seat.bot),
            won,
            max_bonuses,
        )
        for seat, total, won in zip(game.setup.seats, game.position.totals, bonuses, strict=True)
    ]
    has_decisions = ruleset.has_decisions
    return Summary(ruleset.rules.name, variant_of(ruleset), players, has_decisions, has_decisions)


def grade(summary: Summary, game: Game, progress: Progress) -> None:
    """Fill in the losses, unless that would take a long solve."""
    if can_grade_unasked(game.ruleset):
        for player, made in zip(summary.players, whole_decisions(game, progress), strict=True):
            player.losses = None if made is None else losses_in(made)
        summary.awaits_grades = False


@lru_cache(maxsize=16)
def variant_of(ruleset: Ruleset) -> str:
    """Return nothing for a bundled ruleset, its few changes as --set has them, or else a digest."""
    rules = dict(_keys(msgspec.to_builtins(ruleset.rules)))
    if ruleset.rules.name in preset_names():
        usual = dict(_keys(msgspec.to_builtins(load_ruleset(ruleset.rules.name).rules)))
        changed = [key for key in usual | rules if usual.get(key) != rules.get(key)]
        changes = [f"{key}={rules.get(key, 'false')}" for key in changed if key != "format"]
        if len(changes) <= _MOST_CHANGES and "order" not in changed:
            return ", ".join(sorted(changes))
    return "#" + sha256(msgspec.json.encode(rules, order="sorted")).hexdigest()[:8]


def _keys(table: dict[str, Any], path: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _keys(value, f"{path}{key}.")
        else:
            yield (
                path + key,
                value if isinstance(value, str) else msgspec.json.encode(value).decode(),
            )


# The index remembers each file's summary, so that a folder of games is read and graded once.
#
# It holds nothing else, and is rebuilt from the games if it is missing or damaged.

_INDEX = ".index"
_VERSION = b"yak index 2\n"  # Raise it when a summary's layout or meaning changes.


class KeptGame(Struct, array_like=True):
    name: str  # Of its file.
    stamp: tuple[int, int]  # The file's time of change, in nanoseconds, and its size.
    digest: bytes  # Of the file, whose stamp changes when it is copied.
    endings: Endings
    date: datetime
    summary: Summary

    @property
    def local_date(self) -> datetime:
        """Return the date in the local time zone, or in UTC if that would pass the year 9999."""
        try:
            return self.date.astimezone()
        except (OverflowError, ValueError):
            return self.date


def finished_game(data: bytes, name: str) -> Game:
    try:
        game = read_one_of_many(data)
    except BadFile as error:
        raise BadFile(f"cannot open {name}: {error.brief}") from None
    if not game.over:
        raise BadFile(f"{name} holds an unfinished game")
    return game


class GameFolder:
    """Any folder of games can be listed. Only a history's keeps its index on disk."""

    def __init__(self, path: str, warn: Callable[[str], None], keeps_index: bool = True) -> None:
        self.path, self._warn, self._keeps_index = path, warn, keeps_index
        self._files: list[KeptGame] = []

    def load(self, kept: KeptGame) -> Game:
        path = os.path.join(self.path, kept.name)
        return finished_game(read_file(path), pastable(path))

    def files_of(self, kept: KeptGame) -> list[str]:
        """List a game's file, and then the copies and older versions that it hides."""
        last = kept.endings[-1]
        copies = [each for each in current_versions(self._files) if each.endings[-1] == last]
        hidden = [
            each.name
            for each in self._files
            if each is not kept and any(continues(copy.endings, each.endings) for copy in copies)
        ]
        return [kept.name, *hidden]

    def games(self, progress: Progress = silent, graded: bool = False) -> list[KeptGame]:
        """List the games, the oldest first. Of two versions of one, the newer counts."""
        known, listed = self._read_index(), self._list()
        self._files, stale, is_changed = [], [], len(known) != len(listed)
        for name, stamp in listed:
            kept = known.get(name)
            if kept and kept.stamp == stamp and not (graded and kept.summary.awaits_grades):
                self._files.append(kept)
            else:
                stale.append((name, stamp))
        try:
            for done, (name, stamp) in enumerate(stale):
                progress("Grading" if graded else "Reading", done, len(stale))
                try:
                    self._files.append(self._read(name, stamp, known.get(name), graded))
                    is_changed = True
                except BadFile as error:
                    self._warn(f"{error}; it is skipped")
        finally:  # What is graded so far outlasts Ctrl-C.
            if is_changed:
                names = {name for name, _ in listed}
                latest = known | {each.name: each for each in self._files}
                self._write_index([each for each in latest.values() if each.name in names])
        return distinct_games(sorted(self._files, key=lambda each: (each.date, each.name)))

    def _list(self) -> list[tuple[str, tuple[int, int]]]:
        listed = []
        with files.failing_to("read", pastable(self.path)):
            for each in os.scandir(self.path) if files.exists(self.path) else ():
                if is_game_name(each.name) and each.is_file():
                    with suppress(FileNotFoundError):  # Another yak has just replaced it.
                        status = each.stat()
                        listed.append((each.name, (status.st_mtime_ns, status.st_size)))
        return listed

    def _read(
        self, name: str, stamp: tuple[int, int], kept: KeptGame | None, graded: bool
    ) -> KeptGame:
        path = os.path.join(self.path, name)
        data = read_file(path)
        digest = sha256(data).digest()[:16]
        if kept and kept.digest == digest and not (graded and kept.summary.awaits_grades):
            return msgspec.structs.replace(kept, stamp=stamp)
        game = finished_game(data, pastable(path))
        summary = summarise(game)
        if graded:
            grade(summary, game, silent)
        return KeptGame(name, stamp, digest, endings_of(game), date_of(name, stamp[0]), summary)

    def _read_index(self) -> dict[str, KeptGame]:
        with suppress(OSError, msgspec.DecodeError), open(self._index_path, "rb") as file:
            heading, data = file.read(len(_VERSION) + 4), file.read()
            if heading == _heading(data):
                return {e.name: e for e in msgspec.msgpack.decode(data, type=list[KeptGame])}
        return {}

    def _write_index(self, games: list[KeptGame]) -> None:
        with suppress(OSError, UnicodeError):  # Without it, the next listing is only slower.
            if self._keeps_index:
                data = msgspec.msgpack.encode(games)
                files.write(self._index_path, _heading(data) + data)

    @property
    def _index_path(self) -> str:
        return os.path.join(self.path, _INDEX)


def _heading(data: bytes) -> bytes:
    return _VERSION + zlib.crc32(data).to_bytes(4)
