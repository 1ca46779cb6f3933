"""Statistics of finished games."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, permutations
from typing import NamedTuple

from msgspec import Struct, field

from yakcli.analysis.losses import Losses
from yakcli.analysis.progress import Progress
from yakcli.core.text import printable
from yakcli.engine.endings import Endings, distinct_games, endings_of
from yakcli.history.index import (
    GameFolder,
    PlayerSummary,
    Summary,
    finished_game,
    grade,
    label_of,
    summarise,
    variant_of,
)
from yakcli.history.store import history_path, read_file, require_history

# Statistics are summed game by game, apart for each ruleset.

_FEWEST_FOR_A_TREND = 3


class Result(Struct):
    """A result is a summary, with where its game can be found."""

    summary: Summary
    game: str  # As in "game 12", or a file's name.
    date: str | None = None


class PlayerStats(Struct):
    name: str
    rules: str
    variant: str
    games: int
    wins: float  # A win that k players share counts 1/k. A solitaire game has none.
    mean: float | None
    best: int | None
    bonus_rate: float | None
    graded: int
    loss: float | None
    trend: float | None  # The change in loss from one graded game to the next, by least squares.
    loss_by_kind: dict[str, float]
    loss_by_trick: dict[str, float]
    loss_by_given_up: dict[str, float]


class Meeting(Struct):
    name: str
    opponent: str
    rules: str
    variant: str
    wins: int
    draws: int
    losses: int


class Record(Struct):
    record: str
    rules: str
    variant: str
    name: str
    value: float
    game: str
    date: str | None


class Course(Struct):
    """A course is how one player's games went, in order."""

    totals: list[int] = field(default_factory=list)
    losses: list[float] = field(default_factory=list)


class Stats(Struct):
    players: list[PlayerStats]
    head_to_head: list[Meeting]
    records: list[Record]
    courses: list[Course]  # Of each of the players.
    awaiting_grades: list[str]  # The rulesets whose games could not be graded yet.


class _Sums(Struct):
    games: int = 0
    wins: float = 0
    scored: int = 0
    points: int = 0
    best: int | None = None
    bonuses: int = 0
    max_bonuses: int = 0
    streak: int = 0
    losses: Losses = field(default_factory=Losses)
    course: Course = field(default_factory=Course)

    def add(self, player: PlayerSummary, is_charted: bool) -> None:
        self.games += 1
        self.wins += player.win_share
        self.bonuses += player.bonuses
        self.max_bonuses += player.max_bonuses
        if player.total is not None:
            self.scored += 1
            self.points += player.total
            self.best = max(self.best or 0, player.total)
            if is_charted:
                self.course.totals.append(player.total)
        if player.losses:
            self.losses.add(player.losses)
            self.course.losses.append(player.losses.total)


_MOST_CHARTED = 20_000  # Games of a player, which bounds the memory that a tournament takes.
_Rules = tuple[str, str]


class _Table:
    """A table has the sums of all who played by one ruleset."""

    def __init__(self, rules: _Rules, only: str | None) -> None:
        self.rules, self._only = rules, only and only.casefold()
        self.sums: dict[str, _Sums] = defaultdict(_Sums)
        self.meetings: dict[tuple[str, str], list[int]] = defaultdict(lambda: [0, 0, 0])
        self.records: dict[str, tuple[float, Record]] = {}

    def add(self, result: Result) -> None:
        players = result.summary.players
        for player in players:
            if self._only in (None, player.name.casefold()):
                sums = self.sums[player.name]
                sums.add(player, sums.games < _MOST_CHARTED)
                self._find_records(result, player, sums)
        for one, other in permutations(players, 2):
            if self._only in (None, one.name.casefold()):
                own, theirs = (one.win_share, one.total or 0), (other.win_share, other.total or 0)
                self.meetings[one.name, other.name][(own <= theirs) + (own < theirs)] += 1

    def _find_records(self, result: Result, player: PlayerSummary, sums: _Sums) -> None:
        rivals = [each.total or 0 for each in result.summary.players if each is not player]
        if rivals:
            sums.streak = sums.streak + 1 if player.win_share == 1 else 0
        if player.total is not None:
            self._claim("highest total", player.total, result, player)
            if player.win_share == 1:
                self._claim("widest win", player.total - max(rivals), result, player)
        if sums.streak > 1:
            self._claim("most wins in a row", sums.streak, result, player)
        if player.losses and not player.is_bot:
            self._claim("lowest loss", player.losses.total, result, player, sign=-1)

    def _claim(
        self, record: str, value: float, result: Result, player: PlayerSummary, sign: int = 1
    ) -> None:
        if record not in self.records or sign * value > self.records[record][0]:
            holder = Record(record, *self.rules, player.name, value, result.game, result.date)
            self.records[record] = sign * value, holder


def gather(results: Iterable[Result], only: str | None = None) -> Stats:
    """Sum the results, of everyone or of `only` one player."""
    tables: dict[_Rules, _Table] = {}
    stats = Stats([], [], [], [], [])
    for result in results:
        summary = result.summary
        rules = summary.rules, summary.variant
        if rules not in tables:
            tables[rules] = _Table(rules, only)
        tables[rules].add(result)
        if summary.needs_grading and label_of(*rules) not in stats.awaiting_grades:
            stats.awaiting_grades.append(label_of(*rules))
    for rules, table in sorted(tables.items()):
        names = sorted(table.sums, key=lambda name: (-table.sums[name].wins, name))
        stats.players += [_player(name, rules, table.sums[name]) for name in names]
        stats.courses += [table.sums[name].course for name in names]
        pairs = sorted(table.meetings, key=lambda pair: (names.index(pair[0]), pair[1]))
        stats.head_to_head += [Meeting(*pair, *rules, *table.meetings[pair]) for pair in pairs]
        stats.records += [record for _, (_, record) in sorted(table.records.items())]
    return stats


def _player(name: str, rules: _Rules, sums: _Sums) -> PlayerStats:
    losses, wins = sums.losses, round(sums.wins, 9)
    return PlayerStats(
        name,
        *rules,
        games=sums.games,
        wins=int(wins) if wins == int(wins) else wins,
        mean=sums.points / sums.scored if sums.scored else None,
        best=sums.best,
        bonus_rate=sums.bonuses / sums.max_bonuses if sums.max_bonuses else None,
        graded=losses.games,
        loss=losses.a_game,
        trend=_slope(sums.course.losses),
        loss_by_kind=losses.each_a_game(losses.by_kind),
        loss_by_trick=losses.each_a_game(losses.by_trick),
        loss_by_given_up=losses.each_a_game(losses.by_given_up),
    )


def _slope(values: Sequence[float]) -> float | None:
    count = len(values)
    if count < _FEWEST_FOR_A_TREND:
        return None
    moment = sum((at - (count - 1) / 2) * value for at, value in enumerate(values))
    return moment / (count * (count**2 - 1) / 12)


# Statistics come from the history, or from game files, folders of them and tournaments.


class _Found(NamedTuple):
    endings: Endings
    result: Result


def results_from(
    sources: Sequence[str], sample: int, warn: Callable[[str], None], progress: Progress
) -> Iterator[Result]:
    """Yield each game once, in its newest version.

    Of a tournament, `sample` games of each bot are graded.
    """
    paths = {os.path.realpath(each): each for each in sources or [require_history().path]}.values()
    found = {
        path: list(_folder(path, warn, progress))
        if os.path.isdir(path) or not sources
        else [_file(path)]
        for path in paths
        if not os.path.isfile(os.path.join(path, "tournament.json"))
    }
    counted = {id(each) for each in distinct_games(list(chain.from_iterable(found.values())))}
    for path in paths:
        if path in found:
            yield from (each.result for each in found[path] if id(each) in counted)
        else:
            yield from _tournament(path, sample, progress)


def _file(path: str) -> _Found:
    game = finished_game(read_file(path), path)
    summary = summarise(game)
    grade(summary, game)
    return _Found(endings_of(game), Result(summary, printable(path)))


def _folder(path: str, warn: Callable[[str], None], progress: Progress) -> Iterator[_Found]:
    is_history = os.path.realpath(path) == os.path.realpath(history_path() or os.devnull)
    games = GameFolder(path, warn, is_history).games(progress, graded=True)
    for number, kept in enumerate(games, 1):
        where = f"game {number}" if is_history else printable(kept.name)
        yield _Found(kept.endings, Result(kept.summary, where, kept.local_date.date().isoformat()))


def _tournament(path: str, sample: int, progress: Progress) -> Iterator[Result]:
    from yakcli.games.families import build_ruleset
    from yakcli.tournament.folder import Folder
    from yakcli.tournament.records import replay

    folder = Folder(path)
    ruleset = build_ruleset(folder.settings().rules)
    rules, graded = (ruleset.rules.name, variant_of(ruleset)), Counter[str]()
    for record in folder.standing_games(progress):
        if not record.forfeits and min(graded[name] for name in record.players) < sample:
            graded.update(record.players)
            game = replay(ruleset, record)
            summary = summarise(game)
            grade(summary, game)
        else:
            share, totals = 1 / len(record.winners), record.totals
            players = [
                PlayerSummary(
                    name, None if record.forfeits else total, share * (name in record.winners)
                )
                for name, total in zip(record.players, totals, strict=True)
            ]
            summary = Summary(*rules, players)
        yield Result(summary, f"game {record.game}")
