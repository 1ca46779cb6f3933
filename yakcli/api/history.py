"""The history of finished games, and statistics.

`api/game.py` is imported only where a `Game` is passed, so that a listing does not pay for it.
"""

from __future__ import annotations

import datetime as dt
import os
from typing import TYPE_CHECKING

from yakcli.analysis.progress import Progress
from yakcli.api import arguments
from yakcli.api.arguments import Path, as_int, as_path, as_progress, as_string, warn, wrong_type
from yakcli.core.errors import BadFile, BadInput
from yakcli.core.result import Result
from yakcli.core.text import printable, quoted, shell_quoted
from yakcli.engine import game as engine
from yakcli.engine.store import GameFile
from yakcli.history import store
from yakcli.history.index import GameFolder, IndexEntry
from yakcli.history.stats import Stats, compute_stats, read_games

if TYPE_CHECKING:
    from yakcli.api.game import Game


class ListedPlayer(Result, frozen=True):
    """A player of a game in the history, with their final total."""

    name: str
    total: int | None


class ListedGame(Result, frozen=True):
    """A game in the history."""

    number: int
    date: str  # ISO 8601, in the local time zone.
    rules: str
    variant: str  # What tells these rules from others of the same name, as in "rounds=2".
    players: tuple[ListedPlayer, ...]
    winners: tuple[str, ...]
    file: str  # Its name within the folder.


class HistoryListing(Result, frozen=True):
    """The result of `yak history`: the games, the oldest first."""

    folder: str
    games: tuple[ListedGame, ...]


class AddedGame(Result, frozen=True):
    """What the history did with a game.

    `outcome` is one of:
        "added": The game is new.
        "added_beside": It is kept beside a version of it that has other changes.
        "replaced": It replaced an older version, whose new path is `backup`.
        "redated": It was kept already, and has the new date.
        "already_kept": It was kept already.
        "outdated": It is left out, since a newer version is kept.
    """

    outcome: str
    backup: str | None


class History:
    """A folder of finished games, with a method for each command of `yak history`.

    Args:
        folder: By default $YAK_HISTORY, or else the history in the user's data folder.

    Raises:
        BadInput: No folder is given, and $YAK_HISTORY is "off".
        BadFile: From any method, if the folder cannot be read or written.

    Example:
        history = History("club")
        history.add("game.json", date="2026-03-14")
        winners = [game.winners for game in history.list().games]
    """

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = store.require_history_path() if folder is None else as_path("folder", folder)
        if not self.folder:
            raise BadInput("folder must not be empty")

    def __repr__(self) -> str:
        return f"History({self.folder!r})"

    def __fspath__(self) -> str:
        return self.folder

    def list(self, *, progress: Progress | None = None) -> HistoryListing:
        """List the games, numbered from 1. A damaged file is skipped with a warning."""
        games = GameFolder(self.folder, warn).games(as_progress(progress))
        listed = tuple(_listed_game(number, entry) for number, entry in enumerate(games, 1))
        return HistoryListing(printable(self.folder), listed)

    def show(self, number: int, *, progress: Progress | None = None) -> Game:
        """Return the game that has a number in `list`, or raise BadInput if there is none."""
        from yakcli.api.game import Game

        folder, entry = self._find(number, progress)
        return Game(folder.load(entry))

    def add(self, game: Game | Path, *, date: str | dt.date | None = None) -> AddedGame:
        """Keep a finished game, unless this version or a newer one is kept already.

        Args:
            game: A game, or the path of its file.
            date: When it was played, as a date, a datetime or text such as "2026-03-14". By
                default a kept game, or a file from another history, keeps its date, and any other
                game gets the present time.

        Raises:
            BadInput: `date` is not a date.
            BadFile: The game is unfinished or cannot be read.
        """
        played = None if date is None else as_date(date)
        source, name, date_in_name = _as_source("game", game), "the game", None
        if isinstance(source, str):
            name, date_in_name = shell_quoted(source), store.date_in(os.path.basename(source))
            source = GameFile(source, warn).load()
        if not source.over:
            raise BadFile(f"{name} is not finished, so it is not kept")
        outcome, backup = store.HistoryStore(self.folder).add(
            source, played, default_date=date_in_name
        )
        return AddedGame(outcome.name.lower(), backup or None)

    def remove(self, number: int, *, progress: Progress | None = None) -> str:
        """Move a game to the subfolder `removed`, and return its new path, which `add` takes."""
        folder, entry = self._find(number, progress)
        return store.HistoryStore(self.folder).remove(folder.files_of(entry))[0]

    def _find(self, number: int, progress: Progress | None) -> tuple[GameFolder, IndexEntry]:
        number, folder = as_int("number", number), GameFolder(self.folder, warn)
        games = folder.games(as_progress(progress))
        if not 1 <= number <= len(games):
            raise BadInput(
                f"there is no game {number}: the history has {len(games):,}, numbered from 1"
            )
        return folder, games[number - 1]


def stats(
    *sources: Game | Path,
    player: str | None = None,
    rules: str | None = None,
    sample: int = 100,
    progress: Progress | None = None,
) -> Stats:
    """Sum up finished games for each player and ruleset, as `yak stats` does.

    Args:
        sources: Each is a `Game`, a `History`, a `Tournament`, or the path of one. By default the
            history. A game that several sources hold counts once, in its newest version.
        player: Count only this player.
        rules: Count only the games whose ruleset has this name.
        sample: How many games of each bot to grade in a tournament.
        progress: Called as `progress(label, done, total)` while games are read and graded.

    Raises:
        BadInput: `player` has no games, `sample` is negative, or the history is turned off.
        BadFile: A source cannot be read, or is an unfinished game.

    Example:
        for player in stats("club", rules="yakzee").players:
            print(player.name, player.mean, player.loss)
    """
    player = arguments.optional(as_string, "player", player)
    rules = arguments.optional(as_string, "rules", rules)
    if (sample := as_int("sample", sample)) < 0:
        raise BadInput("sample must be 0 or more")
    checked = [_as_source("each source", source) for source in sources]
    for number, source in enumerate(checked, 1):
        if not isinstance(source, str) and not source.over:
            raise BadFile(f"source {number} is an unfinished game")

    games = read_games(checked, sample, warn, as_progress(progress))
    result = compute_stats((game for game in games if rules in (None, game.summary.rules)), player)
    if player is not None and not result.players:
        raise BadInput(f"there are no games of {quoted(player)}", "yak stats lists the players")
    return result


def as_date(value: str | dt.date) -> dt.datetime:
    """Return a date or a time in UTC. One with no time zone is taken as local."""
    if not isinstance(value, str | dt.date):
        raise wrong_type("date", "a date or a string", value)
    try:
        moment = dt.datetime.fromisoformat(str(value)).astimezone(dt.UTC)
    except (ValueError, OverflowError, OSError):
        moment = None
    if moment is None or moment.year < 1900:
        raise BadInput(f"{quoted(str(value))} is not a date", "give one such as 2026-03-14")
    return moment


def _as_source(name: str, value: Game | Path) -> engine.Game | str:
    if isinstance(value, str | os.PathLike):
        return as_path(name, value)
    from yakcli.api.game import as_game

    return as_game(name, value)


def _listed_game(number: int, entry: IndexEntry) -> ListedGame:
    summary = entry.summary
    return ListedGame(
        number=number,
        date=entry.local_date.isoformat(timespec="seconds"),
        rules=summary.rules,
        variant=summary.variant,
        players=tuple(ListedPlayer(player.name, player.total) for player in summary.players),
        winners=tuple(player.name for player in summary.players if player.win_share),
        file=printable(entry.name),
    )
