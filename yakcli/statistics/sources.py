"""The games that statistics count: those of folders, files, streams and tournaments."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from io import BufferedIOBase
from itertools import chain, islice
from typing import TYPE_CHECKING

from msgspec import Struct

from yakcli.core.errors import BadFile
from yakcli.core.text import printable, shell_quoted
from yakcli.engine.endings import Endings, distinct_games
from yakcli.engine.variants import variant_of
from yakcli.history import index
from yakcli.history.imported import ImportedGame
from yakcli.history.index import PlayerSummary, Summary, summarise
from yakcli.history.sheet_records import warn_of_copies
from yakcli.history.store import history_path, require_history_path
from yakcli.history.streams import (
    KeptGame,
    documents_in,
    finished_game,
    is_stream_name,
    load_finished,
)
from yakcli.system import files
from yakcli.system.progress import Progress

if TYPE_CHECKING:
    from yakcli.tournament.standings import TournamentReport

Source = str | KeptGame | BufferedIOBase


class CountedGame(Struct):
    """A game's summary, with where the game can be found."""

    summary: Summary
    location: str  # As in "game 12", or a file's name.
    load: Callable[[], KeptGame]  # Games take too much memory to keep, so this reads it again.
    date: str | None = None  # The day, in ISO 8601.
    endings: Endings = ()  # These tell whether another source has a newer version of the game.
    league: "TournamentReport | None" = None
    league_ranks: Sequence[int] = ()  # By seat. After a forfeit, the summary has no totals.

    @property
    def ranks(self) -> Sequence[int]:
        """By seat, a number that is greater for a player who finished further ahead."""
        return self.league_ranks or [player.total or 0 for player in self.summary.players]


def read_games(
    sources: Sequence[Source] | None, sample: int, progress: Progress
) -> Iterator[CountedGame]:
    """Yield each game of the sources once, in its newest version. None means the history.

    In a tournament, `sample` games of each bot are graded.
    """
    # A key is a real path, so that a source that is named twice is read once, or else a number.
    by_key = {
        os.path.realpath(source) if isinstance(source, str) else number: source
        for number, source in enumerate([require_history_path()] if sources is None else sources, 1)
    }
    loaded: dict[str | int, list[CountedGame]] = {}
    for key, source in by_key.items():
        if isinstance(source, BufferedIOBase):
            loaded[key] = _read_stream(source, "the stream")
        elif not isinstance(source, str):
            loaded[key] = _graded([(partial(_same, source), f"game {key}")])
        elif os.path.isfile(os.path.join(source, "tournament.json")):
            continue  # Its games may be too many to hold, so they are read as they are yielded.
        elif os.path.isdir(source) or sources is None:
            loaded[key] = list(_read_folder(source, progress))
        elif is_stream_name(source):
            with files.reporting_errors("read", shell_quoted(source)), open(source, "rb") as file:
                loaded[key] = _read_stream(file, shell_quoted(source))
        else:
            game = load_finished(source)  # A pipe can be read only once.
            loaded[key] = _graded([(partial(_same, game), printable(source))])
    newest = set(map(id, distinct_games(list(chain.from_iterable(loaded.values())))))
    for key, source in by_key.items():
        if key in loaded:
            yield from (game for game in loaded[key] if id(game) in newest)
        else:
            yield from _read_tournament(str(source), sample, progress)


def _graded(located: Iterable[tuple[Callable[[], KeptGame], str]]) -> list[CountedGame]:
    """Grade games, each given as its reader and its location, a block at a time."""
    counted, remaining = [], iter(located)
    while block := list(islice(remaining, index.GAMES_AT_ONCE)):
        games = [load() for load, _ in block]
        summaries = summarise(games, graded=True)
        for (load, location), game, summary in zip(block, games, summaries, strict=True):
            day = game.date[:10] if isinstance(game, ImportedGame) and game.date else None
            counted.append(CountedGame(summary, location, load, day, index.versions_of(game)))
    return counted


def _same(game: KeptGame) -> KeptGame:
    return game


def _read_stream(source: BufferedIOBase, name: str) -> list[CountedGame]:
    games = _graded(
        (partial(finished_game, data, f"game {number} of {name}"), f"game {number}")
        for number, data in enumerate(documents_in(source), 1)
    )
    if not games:
        raise BadFile(f"{name} holds no game")
    return games


def _read_folder(path: str, progress: Progress) -> Iterator[CountedGame]:
    is_history = os.path.realpath(path) == os.path.realpath(history_path() or os.devnull)
    folder = index.GameFolder(path, saves_index=is_history)
    entries = folder.games(progress, graded=True)
    if is_history:
        warn_of_copies(path, entries)
    for number, entry in enumerate(entries, 1):
        location = f"game {number}" if is_history else printable(entry.name)
        load = partial(folder.load, entry)
        yield CountedGame(entry.summary, location, load, entry.day, entry.endings)


def _read_tournament(path: str, sample: int, progress: Progress) -> Iterator[CountedGame]:
    # Imported here, so that the other sources do not pay for it.
    from yakcli.tournament.folder import Folder
    from yakcli.tournament.records import finishing_ranks, replay
    from yakcli.tournament.standings import build_report

    folder = Folder(path)
    tally = folder.tally()
    ruleset, report = tally.settings.ruleset, build_report(tally, tally.settings.anchor)
    variant, graded = variant_of(ruleset), Counter[str]()
    records = islice(folder.counted_games(progress), report.games)  # It may still be running.
    while block := list(islice(records, index.GAMES_AT_ONCE)):
        games = {}
        for record in block:
            if not record.forfeits and min(graded[name] for name in record.players) < sample:
                graded.update(record.players)
                games[record.game] = replay(ruleset, record)
        summaries = dict(zip(games, summarise(list(games.values()), graded=True), strict=True))
        for record in block:
            ranks = finishing_ranks(record.players, record.totals, record.forfeits)
            players = [
                PlayerSummary(
                    name=name,
                    total=None if record.forfeits else total,
                    win_share=1 / len(record.winners) if name in record.winners else 0.0,
                )
                for name, total in zip(record.players, record.totals, strict=True)
            ]
            summary = summaries.get(record.game) or Summary(ruleset.rules.name, variant, players)
            location, load = f"game {record.game}", partial(replay, ruleset, record)
            yield CountedGame(summary, location, load, league=report, league_ranks=ranks)
