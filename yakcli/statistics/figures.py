"""Statistics of finished games, for each player and ruleset."""

from array import array
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean, linear_regression
from typing import TYPE_CHECKING

from msgspec import Struct, field

from yakcli.coach.base import coach_of
from yakcli.coach.losses import Losses
from yakcli.core.result import Result
from yakcli.core.text import similar_names
from yakcli.engine.game import Game
from yakcli.engine.variants import ruleset_label
from yakcli.history.index import PlayerSummary, Summary, ruleset_of
from yakcli.statistics.ratings import Outcome, fit_ratings, outcome_of
from yakcli.statistics.sources import CountedGame
from yakcli.strategies.base import known_strategist
from yakcli.strategies.quoting import BrokenLine, broken_lines
from yakcli.system.progress import Progress

if TYPE_CHECKING:
    from yakcli.tournament.standings import TournamentReport

FORM_GAMES = 5
_MIN_GAMES_FOR_TREND = 3
_LATEST_GAMES = 50  # Those that are searched for broken lines, which takes a replay of each.
_MAX_SERIES_LENGTH = 20_000  # A tournament may have millions of totals.


class PlayerStats(Result, frozen=True):
    """One player's figures under one ruleset. Losses are mean points per graded game."""

    name: str
    rules: str
    variant: str
    games: int
    # A win that k players share counts 1/k, but in a tournament it is a draw. A solitaire game has
    # no winner.
    wins: float
    mean: float | None
    best: int | None
    bonus_rate: float | None
    graded: int
    loss: float | None
    trend: float | None  # The change in loss from one graded game to the next, by least squares.
    loss_by_kind: dict[str, float]
    loss_by_trick: dict[str, float]
    loss_by_given_up: dict[str, float]
    rating: float | None  # In Elo. Without an anchor, one ruleset's have a mean of 0.
    rating_error: float | None  # Half its 95% interval.
    form: str  # The latest games with rivals, the oldest first: W won, D shared, L lost.
    recent_mean: float | None  # Of as many of the latest totals.
    cards: int  # Those that `boxes` are the means of.
    boxes: dict[str, float]
    # The line that they broke most often of late. Only for one `player`, and a known strategy.
    broken_line: BrokenLine | None


class RulesetStats(Result, frozen=True):
    """The games of one ruleset, and best play's mean in each box where that is known."""

    rules: str
    variant: str
    games: int
    first_date: str | None
    last_date: str | None
    best_play: dict[str, float]
    anchor: str | None  # The bot whose rating is 0, if the games are all of one tournament.


class PairStats(Result, frozen=True):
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
    head_to_head: tuple[PairStats, ...]
    records: tuple[Record, ...]
    series: tuple[Series, ...]  # In the order of `players`.
    ungraded_rules: tuple[str, ...]  # Their games are graded once `yak solve` has solved them.
    rulesets: tuple[RulesetStats, ...]
    similar_names: tuple[tuple[str, ...], ...]  # Each group differs only in case or spacing.


def compute_stats(
    games: Iterable[CountedGame], player: str | None, best_play: bool, progress: Progress
) -> Stats:
    """Sum up games, for everyone or for one player, whose name may be in any case."""
    by_rules: dict[tuple[str, str], _RulesetSums] = {}
    ungraded: dict[str, None] = {}  # An ordered set.
    for game in games:
        key = game.summary.rules, game.summary.variant
        if key not in by_rules:
            by_rules[key] = _RulesetSums(*key, only=player)
        by_rules[key].add(game)
        if game.summary.needs_grading:
            ungraded[ruleset_label(*key)] = None
    rulesets = [by_rules[key] for key in sorted(by_rules) if by_rules[key].games]
    players = tuple(row for sums in rulesets for row in sums.players())
    return Stats(
        players=players,
        head_to_head=tuple(row for sums in rulesets for row in sums.head_to_head()),
        records=tuple(row for sums in rulesets for _, row in sorted(sums.records.items())),
        series=tuple(row for sums in rulesets for row in sums.series()),
        ungraded_rules=tuple(ungraded),
        rulesets=tuple(sums.overview(best_play, progress) for sums in rulesets),
        similar_names=similar_names(row.name for row in players),
    )


class _PlayerSums(Struct):
    """The running sums of one player under one ruleset."""

    games: int = 0
    wins: float = 0
    totals: "array[int]" = field(default_factory=lambda: array("i"))
    bonuses: int = 0
    max_bonuses: int = 0
    cards: int = 0
    boxes: dict[str, int] = {}
    form: str = ""
    streak: int = 0  # Wins in a row, up to the latest game.
    losses: Losses = field(default_factory=Losses)
    loss_series: list[float] = []
    latest_graded: deque[CountedGame] = field(default_factory=lambda: deque(maxlen=_LATEST_GAMES))

    def add(self, player: PlayerSummary, counted: CountedGame) -> None:
        game = counted.summary
        self.games += 1
        if len(game.players) > 1:
            self.streak = self.streak + 1 if player.win_share == 1 else 0
            result = "W" if player.win_share == 1 else "D" if player.win_share else "L"
            self.form = (self.form + result)[-FORM_GAMES:]
        if player.win_share == 1 or not counted.league:
            self.wins += player.win_share
        for card in player.cards:
            if card.sound:
                self.cards += 1
                self.bonuses += card.bonus > 0
                self.max_bonuses += game.has_bonus
                for name, points in card.lines.items():
                    self.boxes[name] = self.boxes.get(name, 0) + points
        if player.total is not None:
            self.totals.append(player.total)
        if player.losses:
            self.losses.add(player.losses)
            self.loss_series.append(player.losses.total)
            self.latest_graded.append(counted)


def _most_broken_line(name: str, counted: Sequence[CountedGame]) -> BrokenLine | None:
    ruleset = ruleset_of(counted[-1].load()) if counted else None
    if not (strategist := ruleset and known_strategist(ruleset)):
        return None
    games = (each.load() for each in counted)
    plays = [(game, game.names.index(name)) for game in games if isinstance(game, Game)]
    return next(iter(broken_lines(strategist, plays)), None)


class _RulesetSums:
    """The running sums of everyone who played by one ruleset, or of `only` one of them."""

    def __init__(self, rules: str, variant: str, only: str | None) -> None:
        self._rules, self._variant, self._only = rules, variant, only and only.casefold()
        self._players: dict[str, _PlayerSums] = defaultdict(_PlayerSums)
        self._pairs: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        self.records: dict[str, Record] = {}
        self._outcomes = Counter[Outcome]()  # Of everyone, since a rating depends on the rivals'.
        self._leagues: dict[int, TournamentReport | None] = {}  # By id. None is for other games.
        self._days: set[str] = set()
        self._with_cards: CountedGame | None = None
        self.games = 0

    def add(self, game: CountedGame) -> None:
        players = game.summary.players
        ranks = {player.name: rank for player, rank in zip(players, game.ranks, strict=True)}
        if len(ranks) > 1:
            self._outcomes[outcome_of(ranks)] += 1
        if id(game.league) not in self._leagues:
            self._add_league(game.league)
        counted = [player for player in players if self._counts(player.name)]
        if counted:
            self.games += 1
            self._days.update(filter(None, [game.date]))
        for player in counted:
            if any(card.sound for card in player.cards):
                self._with_cards = game
            self._players[player.name].add(player, game)
            self._update_records(game, player)
            if not game.league:
                self._add_meetings(player.name, ranks)

    def _counts(self, name: str) -> bool:
        return self._only in (None, name.casefold())

    def _add_meetings(self, name: str, ranks: dict[str, int]) -> None:
        own = ranks[name]
        for rival, theirs in ranks.items():
            if rival != name:
                result = "wins" if own > theirs else "draws" if own == theirs else "losses"
                self._pairs[name, rival][result] += 1

    def _add_league(self, league: "TournamentReport | None") -> None:
        """Take a league's head-to-head from its report, which has the rule for forfeits."""
        self._leagues[id(league)] = league
        if not league:
            return
        for pair in league.head_to_head:
            if self._counts(pair.name):
                counts = self._pairs[pair.name, pair.opponent]
                counts.update(wins=pair.wins, draws=pair.draws, losses=pair.losses)

    @property
    def _league(self) -> "TournamentReport | None":
        """The league that all the games are of. Its ratings allow for its deals and its anchor."""
        first, *others = self._leagues.values()
        return None if others else first

    def overview(self, best_play: bool, progress: Progress) -> RulesetStats:
        ruleset = ruleset_of(self._with_cards.load()) if best_play and self._with_cards else None
        return RulesetStats(
            rules=self._rules,
            variant=self._variant,
            games=self.games,
            first_date=min(self._days, default=None),
            last_date=max(self._days, default=None),
            best_play=coach_of(ruleset).box_means(progress) if ruleset else {},
            anchor=self._league.anchor if self._league else None,
        )

    def players(self) -> Iterator[PlayerStats]:
        if self._league:
            ratings = {bot.name: (bot.elo, bot.elo_error) for bot in self._league.standings}
        else:
            ratings = dict(fit_ratings(self._outcomes))
        for name in self._ranked_names():
            sums = self._players[name]
            rating, rating_error = ratings.get(name, (None, None))
            losses, wins = sums.losses, round(sums.wins, 9)
            series = sums.loss_series
            has_trend = len(series) >= _MIN_GAMES_FOR_TREND
            yield PlayerStats(
                name=name,
                rules=self._rules,
                variant=self._variant,
                games=sums.games,
                wins=int(wins) if wins == int(wins) else wins,
                mean=fmean(sums.totals) if sums.totals else None,
                best=max(sums.totals, default=None),
                bonus_rate=sums.bonuses / sums.max_bonuses if sums.max_bonuses else None,
                graded=losses.games,
                loss=losses.per_game,
                trend=linear_regression(range(len(series)), series).slope if has_trend else None,
                loss_by_kind=losses.means_per_game(losses.by_kind),
                loss_by_trick=losses.means_per_game(losses.by_trick),
                loss_by_given_up=losses.means_per_game(losses.by_given_up),
                rating=rating,
                rating_error=rating_error,
                form=sums.form,
                recent_mean=fmean(sums.totals[-FORM_GAMES:]) if sums.totals else None,
                cards=sums.cards,
                boxes={line: points / sums.cards for line, points in sums.boxes.items()},
                broken_line=_most_broken_line(name, sums.latest_graded) if self._only else None,
            )

    def head_to_head(self) -> Iterator[PairStats]:
        rank = {name: place for place, name in enumerate(self._ranked_names())}
        for name, opponent in sorted(self._pairs, key=lambda pair: (rank[pair[0]], pair[1])):
            counts = (self._pairs[name, opponent][key] for key in ("wins", "draws", "losses"))
            yield PairStats(name, opponent, self._rules, self._variant, *counts)

    def series(self) -> Iterator[Series]:
        for name in self._ranked_names():
            sums = self._players[name]
            totals, losses = tuple(sums.totals[:_MAX_SERIES_LENGTH]), tuple(sums.loss_series)
            yield Series(name, self._rules, self._variant, totals=totals, losses=losses)

    def _ranked_names(self) -> list[str]:
        return sorted(self._players, key=lambda name: (-self._players[name].wins, name))

    def _update_records(self, game: CountedGame, player: PlayerSummary) -> None:
        """Set each record that the player has beaten. An equal value leaves a record standing."""
        for title, value in self._record_attempts(game.summary, player):
            old = self.records.get(title)
            if old is None or (value < old.value if title == "lowest loss" else value > old.value):
                self.records[title] = Record(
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
