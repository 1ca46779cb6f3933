"""The listing of a folder of games, with a cached summary of each.

The cache is the folder's file `.index`, so that each game is read and graded once. It holds nothing
that is not in the games, and is rebuilt if it is missing or damaged.
"""

import os
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial

import msgspec
from msgspec import Struct

from yakcli.coach.base import SeatPlay
from yakcli.coach.losses import Losses, can_grade_quickly, grade_games, losses_in
from yakcli.coach.review import pad_turns
from yakcli.core.arguments import warn
from yakcli.core.errors import BadFile, YakError
from yakcli.core.family import Card, Ruleset
from yakcli.core.text import printable, shell_quoted
from yakcli.engine.endings import Endings, distinct_games, endings_of
from yakcli.engine.game import Game
from yakcli.engine.variants import variant_of
from yakcli.games.families import ruleset_from
from yakcli.history.imported import ImportedGame, fingerprint, moment_of
from yakcli.history.store import file_date, in_time_zone, is_game_name, superseded_by
from yakcli.history.streams import KeptGame, load_finished
from yakcli.system import files, jobs
from yakcli.system.progress import Progress, silent

_VERSION = b"yak index 4\n"  # Raise it when a summary's layout or meaning changes.
GAMES_AT_ONCE = 64  # Enough to grade in the kernel, and few enough to hold in memory.
_MIN_GAMES_FOR_A_POOL = 500  # Fewer take less time than starting its workers.

_Stamp = tuple[int, int]  # A file's modification time, in nanoseconds, and its size.


class PlayerSummary(Struct, array_like=True):
    """One player's result in one game."""

    name: str
    total: int | None  # None in a game that a forfeit cut short.
    win_share: float = 0.0  # A win that k players share counts 1/k.
    is_bot: bool = False
    cards: tuple[Card, ...] = ()  # By round, where they are known.
    losses: Losses | None = None


class Summary(Struct, array_like=True):
    """All that the statistics need to know about one finished game."""

    rules: str  # The ruleset's name.
    variant: str  # What tells these rules from others of that name, as in "rounds=2".
    players: list[PlayerSummary]
    has_decisions: bool = False
    needs_grading: bool = False  # Whether it has decisions whose losses are not yet computed.
    has_bonus: bool = False


class ImportedPlace(Struct, array_like=True):
    """Where an imported game stands among the others, as `ImportedGame` has it."""

    date: str | None
    label: str
    order: int


class IndexEntry(Struct, array_like=True):
    """The index's entry for one game file."""

    name: str  # The file's name.
    stamp: _Stamp
    endings: Endings
    date: datetime
    summary: Summary
    imported: ImportedPlace | None = None

    @property
    def iso_date(self) -> str | None:
        """The date in ISO 8601: in the local time zone, or as far as an imported sheet gave it."""
        if self.imported:
            return self.imported.date
        return self.local_date.isoformat(timespec="seconds")

    @property
    def names(self) -> list[str]:
        return [player.name for player in self.summary.players]

    @property
    def day(self) -> str | None:
        return self.iso_date and self.iso_date[:10]

    @property
    def fingerprint(self) -> str:
        summary, label = self.summary, self.imported.label if self.imported else ""
        totals = ((player.name, player.total) for player in summary.players)
        return fingerprint((summary.rules, summary.variant), self.iso_date, label, totals)

    @property
    def local_date(self) -> datetime:
        """The date in the local time zone, or in UTC if that would leave the years 1 to 9999."""
        try:
            return in_time_zone(self.date)
        except (OverflowError, ValueError):
            return self.date


_Entries = tuple[list[IndexEntry], list[str]]  # With the errors of the files that have none.


def summarise(games: Sequence[KeptGame], *, graded: bool) -> list[Summary]:
    """Summarise finished games. If `graded`, add losses, unless the rules are slow to solve."""
    summaries = list(map(_summary, games))
    by_ruleset: dict[Ruleset, list[tuple[Game, Summary]]] = defaultdict(list)
    for game, summary in zip(games, summaries, strict=True):
        if graded and isinstance(game, Game):
            by_ruleset[game.ruleset].append((game, summary))
    for ruleset in filter(can_grade_quickly, by_ruleset):
        _add_losses(ruleset, by_ruleset[ruleset])
    return summaries


def _add_losses(ruleset: Ruleset, games: Sequence[tuple[Game, Summary]]) -> None:
    players, plays = [], []
    for game, summary in games:
        summary.needs_grading = False
        for seat, from_pad in enumerate(pad_turns(game)):
            if not any(from_pad):  # A grade of only some turns would understate the loss.
                players.append(summary.players[seat])
                plays.append(SeatPlay.from_game(game, seat))
    for player, grades in zip(players, grade_games(ruleset, plays), strict=True):
        player.losses = losses_in(grades.mistakes)


def _summary(game: KeptGame) -> Summary:
    if isinstance(game, ImportedGame):
        players = [PlayerSummary(each.name, each.total, cards=each.cards) for each in game.players]
        summary = Summary(printable(game.rules_name), printable(game.variant), players)
        ruleset = ruleset_of(game)
    else:
        players, ruleset = _players_of(game), game.ruleset
        has_decisions = ruleset.has_decisions
        summary = Summary(
            ruleset.rules.name, variant_of(ruleset), players, has_decisions, has_decisions
        )
    summary.has_bonus = bool(ruleset and ruleset.tricks and ruleset.tricks.max_bonuses)
    best = max(player.total or 0 for player in players)
    winners = [player for player in players if player.total == best and len(players) > 1]
    for player in winners:
        player.win_share = 1 / len(winners)
    return summary


def _players_of(game: Game) -> list[PlayerSummary]:
    players = [
        PlayerSummary(seat.name, total, is_bot=bool(seat.bot))
        for seat, total in zip(game.setup.seats, game.position.totals, strict=True)
    ]
    if tricks := game.ruleset.tricks:
        for _, step in game.plays():
            card = tricks.card_finished_by(step.played)
            if card and (seat := game.seat_now(step.before, step.seat)) is not None:
                players[seat].cards += (card,)
    return players


def ruleset_of(game: KeptGame) -> Ruleset | None:
    """Return a game's rules. An imported game has them only if it has cards."""
    if isinstance(game, Game):
        return game.ruleset
    with suppress(YakError):  # Damaged rules cost only the figures that need them.
        return ruleset_from(msgspec.json.encode(game.rules)) if game.rules else None
    return None


def versions_of(game: KeptGame) -> Endings:
    """Return what tells a game and its versions apart. An imported game keeps its key."""
    return endings_of(game) if isinstance(game, Game) else (game.imported,)


def _read_all(folder: str, stale: list[tuple[str, _Stamp]], graded: bool) -> Iterator[_Entries]:
    """Read files a block at a time, on every core if they are many."""
    blocks = (stale[start : start + GAMES_AT_ONCE] for start in range(0, len(stale), GAMES_AT_ONCE))
    work = partial(_read_block, folder, graded)
    if len(stale) < _MIN_GAMES_FOR_A_POOL:
        yield from map(work, blocks)
        return
    from yakcli.system.pools import local_pool

    with local_pool(min(jobs.count(), len(stale) // GAMES_AT_ONCE)) as pool:
        yield from pool.map(work, blocks)


def _read_block(folder: str, graded: bool, stale: list[tuple[str, _Stamp]]) -> _Entries:
    entries, errors, read = [], [], []
    for name, stamp in stale:
        try:
            read.append((name, stamp, load_finished(os.path.join(folder, name))))
        except BadFile as error:
            errors.append(str(error))
    summaries = summarise([game for *_, game in read], graded=graded)
    for (name, stamp, game), summary in zip(read, summaries, strict=True):
        date, place = file_date(name, stamp[0]), None
        if isinstance(game, ImportedGame):
            date, place = moment_of(game.date), ImportedPlace(game.date, game.label, game.order)
        entries.append(IndexEntry(name, stamp, versions_of(game), date, summary, place))
    return entries, errors


class GameFolder:
    """A folder of game files. Without `saves_index`, nothing is written to it."""

    def __init__(self, path: str, saves_index: bool = True) -> None:
        self.path, self._saves_index = path, saves_index
        self._index_path = os.path.join(path, ".index")
        # The last listing's entries, with superseded versions, by each of their endings.
        self._by_ending: dict[str, list[IndexEntry]] = defaultdict(list)

    def load(self, entry: IndexEntry) -> KeptGame:
        return load_finished(os.path.join(self.path, entry.name))

    def load_played(self, entry: IndexEntry) -> Game:
        """Load a game that was not imported."""
        game = self.load(entry)
        assert isinstance(game, Game)
        return game

    def files_of(self, entry: IndexEntry) -> list[str]:
        """List a game's file, and then the duplicates and older versions that it supersedes."""
        # Only these can be its versions, which saves a search through all the entries.
        endings = {end for copy in self._by_ending[entry.endings[-1]] for end in copy.endings}
        related = {each.name: each for end in sorted(endings) for each in self._by_ending[end]}
        superseded = superseded_by(entry.endings, list(related.values()))
        return [entry.name, *(other.name for other in superseded if other is not entry)]

    def games(self, progress: Progress = silent, graded: bool = False) -> list[IndexEntry]:
        """List the games, the oldest first, and each only in its newest version."""
        index, stamps = self._read_index(), self._stamps()
        entries = {
            name: entry
            for name, entry in index.items()
            if entry.stamp == stamps.get(name) and not (graded and entry.summary.needs_grading)
        }
        stale = [(name, stamp) for name, stamp in stamps.items() if name not in entries]
        label = "Grading" if graded else "Reading"
        try:
            for done, (read, errors) in enumerate(_read_all(self.path, stale, graded)):
                progress(label, min(len(stale), (done + 1) * GAMES_AT_ONCE), len(stale))
                entries |= {entry.name: entry for entry in read}
                for error in errors:
                    warn(f"{error}; it is skipped")
        finally:  # After Ctrl-C, the games that were graded stay graded.
            latest = {name: entry for name, entry in (index | entries).items() if name in stamps}
            if latest != index:
                self._write_index(list(latest.values()))
        in_order = sorted(entries.values(), key=_place_in_time)
        self._by_ending.clear()
        for entry in in_order:
            for ending in entry.endings:
                self._by_ending[ending].append(entry)
        return distinct_games(in_order)

    def _stamps(self) -> dict[str, _Stamp]:
        """Return the stamp of each game file, by its name."""
        stamps = {}
        with files.reporting_errors("read", shell_quoted(self.path)):
            for entry in os.scandir(self.path) if files.exists(self.path) else ():
                if is_game_name(entry.name) and entry.is_file():
                    with suppress(FileNotFoundError):  # Another yak has just replaced it.
                        status = entry.stat()
                        stamps[entry.name] = status.st_mtime_ns, status.st_size
        return stamps

    def _read_index(self) -> dict[str, IndexEntry]:
        with suppress(OSError, msgspec.DecodeError), open(self._index_path, "rb") as file:
            header, data = file.read(len(_VERSION) + 4), file.read()
            if header == _header(data):
                games = msgspec.msgpack.decode(data, type=list[IndexEntry])
                return {game.name: game for game in games}
        return {}

    def _write_index(self, games: list[IndexEntry]) -> None:
        with suppress(OSError, UnicodeError):  # Without it, the next listing is only slower.
            if self._saves_index:
                data = msgspec.msgpack.encode(games)
                files.write(self._index_path, _header(data) + data)


def _place_in_time(entry: IndexEntry) -> tuple[datetime, int, str]:
    return entry.date, entry.imported.order if entry.imported else 0, entry.name


def _header(data: bytes) -> bytes:
    """Return the start of an index file: its version, and a checksum of the rest."""
    return _VERSION + zlib.crc32(data).to_bytes(4)
