"""Statistics of finished games, for each player and ruleset.

`read_games` finds the games in folders, files and tournaments, and `compute_stats` sums them up.
"""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice

from msgspec import Struct, field

from yakcli.analysis.losses import Losses
from yakcli.analysis.progress import Progress
from yakcli.core.result import Result
from yakcli.core.text import printable
from yakcli.engine.endings import Endings, distinct_games, endings_of
from yakcli.engine.game import Game
from yakcli.history import index
from yakcli.history.index import PlayerSummary, Summary, summarise
from yakcli.history.store import history_path, read_file, require_history_path

_Warn = Callable[[str], None]
_MIN_GAMES_FOR_TREND = 3
_MAX_SERIES_LENGTH = 20_000  # This bounds the memory that a tournament's totals take.


class PlayerStats(Result, frozen=True):
    """One player's figures under one ruleset. Losses are mean points per graded game."""

    name: str
    rules: str
    variant: str
    games: int
    wins: float  # A win that k players share counts 1/k. A solitaire game has no winner.
    mean: float | None
    best: int | None
    bonus_rate: float | None
    graded: int
    loss: float | None
    trend: float | None  # The change in loss from one graded game to the next, by least squares.
    loss_by_kind: dict[str, float]
    loss_by_trick: dict[str, float]
    loss_by_given_up: dict[str, float]


class HeadToHead(Result, frozen=True):
    """How often a player finished ahead of, level with and behind an opponent."""

    name: str
    opponent: str
    rules: str
    variant: str
    wins: int
    draws: int
    losses: int


class Record(Result, frozen=True):
    """A record such as the highest total, with who set it and where."""

    record: str
    rules: str
    variant: str
    name: str
    value: float
    game: str
    date: str | None


class Series(Result, frozen=True):
    """One player's totals, and their losses in the graded games, in the order of the games."""

    name: str
    rules: str
    variant: str
    totals: tuple[int, ...]
    losses: tuple[float, ...]


class Stats(Result, frozen=True):
    """The result of `yak stats`."""

    players: tuple[PlayerStats, ...]
    head_to_head: tuple[HeadToHead, ...]
    records: tuple[Record, ...]
    series: tuple[Series, ...]  # In the order of `players`.
    ungraded_rules: tuple[str, ...]  # Their games are graded once `yak solve` has solved them.


class CountedGame(Struct):
    """A game's summary, with where the game can be found."""

    summary: Summary
    location: str  # As in "game 12", or a file's name.
    date: str | None = None
    endings: Endings = ()  # These tell whether another source has a newer version of the game.


def read_games(
    sources: Sequence[str | Game], sample: int, warn: _Warn, progress: Progress
) -> Iterator[CountedGame]:
    """Yield each game of the sources once, in its newest version. No source means the history.

    In a tournament, `sample` games of each bot are graded.
    """
    # A key is a real path, so that a source that is named twice is read once, or else a number.
    by_key = {
        os.path.realpath(source) if isinstance(source, str) else number: source
        for number, source in enumerate(sources or [require_history_path()], 1)
    }
    loaded: dict[str | int, list[CountedGame]] = {}
    for key, source in by_key.items():
        if not isinstance(source, str):
            loaded[key] = [_graded_game(source, f"game {key}")]
        elif os.path.isfile(os.path.join(source, "tournament.json")):
            continue  # Its games may be too many to hold, so they are read as they are yielded.
        elif os.path.isdir(source) or not sources:
            loaded[key] = list(_read_folder(source, warn, progress))
        else:
            game = index.finished_game(read_file(source), source)
            loaded[key] = [_graded_game(game, printable(source))]
    newest = set(map(id, distinct_games(list(chain.from_iterable(loaded.values())))))
    for key, source in by_key.items():
        if key in loaded:
            yield from (game for game in loaded[key] if id(game) in newest)
        else:
            yield from _read_tournament(str(source), sample, progress)


def _graded_game(game: Game, location: str) -> CountedGame:
    return CountedGame(summarise([game], graded=True)[0], location, endings=endings_of(game))


def _read_folder(path: str, warn: _Warn, progress: Progress) -> Iterator[CountedGame]:
    is_history = os.path.realpath(path) == os.path.realpath(history_path() or os.devnull)
    games = index.GameFolder(path, warn, saves_index=is_history).games(progress, graded=True)
    for number, entry in enumerate(games, 1):
        location = f"game {number}" if is_history else printable(entry.name)
        date = entry.local_date.date().isoformat()
        yield CountedGame(entry.summary, location, date, entry.endings)


def _read_tournament(path: str, sample: int, progress: Progress) -> Iterator[CountedGame]:
    # Imported here, so that the other sources do not pay for it.
    from yakcli.games.families import build_ruleset
    from yakcli.tournament.folder import Folder
    from yakcli.tournament.records import replay

    folder = Folder(path)
    ruleset = build_ruleset(folder.settings().rules)
    variant, graded = index.variant_of(ruleset), Counter[str]()
    records = folder.counted_games(progress)
    while block := list(islice(records, index.GAMES_AT_ONCE)):
        games = {}
        for record in block:
            if not record.forfeits and min(graded[name] for name in record.players) < sample:
                graded.update(record.players)
                games[record.game] = replay(ruleset, record)
        summaries = dict(zip(games, summarise(list(games.values()), graded=True), strict=True))
        for record in block:
            players = [
                PlayerSummary(
                    name=name,
                    total=None if record.forfeits else total,
                    win_share=1 / len(record.winners) if name in record.winners else 0.0,
                )
                for name, total in zip(record.players, record.totals, strict=True)
            ]
            summary = summaries.get(record.game) or Summary(ruleset.rules.name, variant, players)
            yield CountedGame(summary, f"game {record.game}")


def compute_stats(games: Iterable[CountedGame], player: str | None = None) -> Stats:
    """Sum up games, for everyone or for one player, whose name may be in any case."""
    by_rules: dict[tuple[str, str], _RulesetSums] = {}
    ungraded: dict[str, None] = {}  # An ordered set.
    for game in games:
        key = game.summary.rules, game.summary.variant
        if key not in by_rules:
            by_rules[key] = _RulesetSums(*key, only=player)
        by_rules[key].add(game)
        if game.summary.needs_grading:
            ungraded[index.ruleset_label(*key)] = None
    rulesets = [by_rules[key] for key in sorted(by_rules)]
    return Stats(
        players=tuple(row for sums in rulesets for row in sums.players()),
        head_to_head=tuple(row for sums in rulesets for row in sums.head_to_head()),
        records=tuple(row for sums in rulesets for row in sums.records()),
        series=tuple(row for sums in rulesets for row in sums.series()),
        ungraded_rules=tuple(ungraded),
    )


class _PlayerSums(Struct):
    """The running sums of one player under one ruleset."""

    games: int = 0
    wins: float = 0
    games_with_total: int = 0
    points: int = 0
    best: int | None = None
    bonuses: int = 0
    max_bonuses: int = 0
    streak: int = 0  # Wins in a row, up to the latest game.
    losses: Losses = field(default_factory=Losses)
    total_series: list[int] = []
    loss_series: list[float] = []

    def add(self, player: PlayerSummary, has_rivals: bool) -> None:
        self.games += 1
        if has_rivals:
            self.streak = self.streak + 1 if player.win_share == 1 else 0
        self.wins += player.win_share
        self.bonuses += player.bonuses
        self.max_bonuses += player.max_bonuses
        if player.total is not None:
            self.games_with_total += 1
            self.points += player.total
            self.best = max(self.best or 0, player.total)
            if self.games <= _MAX_SERIES_LENGTH:
                self.total_series.append(player.total)
        if player.losses:
            self.losses.add(player.losses)
            self.loss_series.append(player.losses.total)


class _RulesetSums:
    """The running sums of everyone who played by one ruleset, or of `only` one of them."""

    def __init__(self, rules: str, variant: str, only: str | None) -> None:
        self._rules, self._variant, self._only = rules, variant, only and only.casefold()
        self._players: dict[str, _PlayerSums] = defaultdict(_PlayerSums)
        self._pairs: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        self._records: dict[str, Record] = {}

    def add(self, game: CountedGame) -> None:
        players = game.summary.players
        for player in players:
            if self._only not in (None, player.name.casefold()):
                continue
            rivals = [rival for rival in players if rival is not player]
            self._players[player.name].add(player, has_rivals=bool(rivals))
            self._update_records(game, player)
            own = player.win_share, player.total or 0
            for rival in rivals:
                theirs = rival.win_share, rival.total or 0
                result = "wins" if own > theirs else "draws" if own == theirs else "losses"
                self._pairs[player.name, rival.name][result] += 1

    def players(self) -> Iterator[PlayerStats]:
        for name in self._ranked_names():
            sums = self._players[name]
            losses, wins = sums.losses, round(sums.wins, 9)
            yield PlayerStats(
                name=name,
                rules=self._rules,
                variant=self._variant,
                games=sums.games,
                wins=int(wins) if wins == int(wins) else wins,
                mean=sums.points / sums.games_with_total if sums.games_with_total else None,
                best=sums.best,
                bonus_rate=sums.bonuses / sums.max_bonuses if sums.max_bonuses else None,
                graded=losses.games,
                loss=losses.per_game,
                trend=_slope(sums.loss_series),
                loss_by_kind=losses.means_per_game(losses.by_kind),
                loss_by_trick=losses.means_per_game(losses.by_trick),
                loss_by_given_up=losses.means_per_game(losses.by_given_up),
            )

    def head_to_head(self) -> Iterator[HeadToHead]:
        rank = {name: place for place, name in enumerate(self._ranked_names())}
        for name, opponent in sorted(self._pairs, key=lambda pair: (rank[pair[0]], pair[1])):
            counts = self._pairs[name, opponent]
            yield HeadToHead(
                name=name,
                opponent=opponent,
                rules=self._rules,
                variant=self._variant,
                wins=counts["wins"],
                draws=counts["draws"],
                losses=counts["losses"],
            )

    def records(self) -> list[Record]:
        return [self._records[title] for title in sorted(self._records)]

    def series(self) -> Iterator[Series]:
        for name in self._ranked_names():
            sums = self._players[name]
            totals, losses = tuple(sums.total_series), tuple(sums.loss_series)
            yield Series(name, self._rules, self._variant, totals=totals, losses=losses)

    def _ranked_names(self) -> list[str]:
        return sorted(self._players, key=lambda name: (-self._players[name].wins, name))

    def _update_records(self, game: CountedGame, player: PlayerSummary) -> None:
        """Set each record that the player has beaten. An equal value leaves a record standing."""
        for title, value in self._record_attempts(game.summary, player):
            old = self._records.get(title)
            if old is None or (value < old.value if title == "lowest loss" else value > old.value):
                self._records[title] = Record(
                    record=title,
                    rules=self._rules,
                    variant=self._variant,
                    name=player.name,
                    value=value,
                    game=game.location,
                    date=game.date,
                )

    def _record_attempts(self, game: Summary, player: PlayerSummary) -> Iterator[tuple[str, float]]:
        if player.total is not None:
            yield "highest total", player.total
            if player.win_share == 1:
                runner_up = max(rival.total or 0 for rival in game.players if rival is not player)
                yield "widest win", player.total - runner_up
        if (streak := self._players[player.name].streak) > 1:
            yield "most wins in a row", streak
        if player.losses and not player.is_bot:
            yield "lowest loss", player.losses.total


def _slope(values: Sequence[float]) -> float | None:
    """Return the least-squares slope of values against their indexes."""
    count = len(values)
    if count < _MIN_GAMES_FOR_TREND:
        return None
    moment = sum((number - (count - 1) / 2) * value for number, value in enumerate(values))
    return moment / (count * (count**2 - 1) / 12)
