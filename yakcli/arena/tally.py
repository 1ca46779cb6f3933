"""Follows a results log game by game, in constant memory, and knows which game comes next."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from msgspec import Raw, Struct, field

from yakcli.arena.ratings import Deals
from yakcli.arena.schedule import Match, games_at, tables_for
from yakcli.arena.settings import Settings
from yakcli.bots.referee import Forfeit
from yakcli.core import generator
from yakcli.core.errors import BadFile


class Record(Struct):
    """One line of the log. Lists are in seat order, and numbers count from 1."""

    game: int
    match: int
    deal: int
    seed: int
    players: list[str]
    totals: list[int]
    winners: list[str]
    forfeits: list[Forfeit]
    choices: Raw  # For each seat, the index in `moves` of each of its decisions.


class Score(Struct):
    wins: int = 0
    draws: int = 0
    losses: int = 0
    points: int = 0  # In games that nobody forfeited, and how many those were.
    scored_games: int = 0
    stage: int = 1  # The last one reached.
    forfeits: Counter[str] = field(default_factory=Counter)
    first_forfeit: str | None = None


class Knockout(Struct):
    stage: int
    players: list[str]
    points: list[float]
    totals: list[int]
    winner: str
    decided_by: str


def finishing_ranks(
    players: Sequence[str], totals: Sequence[int], forfeits: Sequence[Forfeit]
) -> Sequence[int]:
    """By seat, higher is better. A forfeit is below any total."""
    if not forfeits:
        return totals
    out = {forfeit.player for forfeit in forfeits}
    return [-1 if name in out else total for name, total in zip(players, totals, strict=True)]


class Tally:
    def __init__(self, settings: Settings) -> None:
        self.settings, self.names = settings, settings.names
        self.games = 0
        self.scores = [Score() for _ in self.names]
        # By two entrants: the games in which the first finished above, level with and below.
        self.meetings = [[[0, 0, 0] for _ in self.names] for _ in self.names]
        self.deals: list[Deals] = []  # For each match that has a whole deal.
        self.knockouts: list[Knockout] = []
        self.llr, self.is_decided = 0.0, False
        self.upcoming: list[Match] = []  # What is left of this stage; empty when all is played.
        self._field = list(range(len(self.names)))
        self._start_stage(1)

    @property
    def played_in_match(self) -> int:
        return self.games - self.upcoming[0].games_before

    def _start_stage(self, stage: int) -> None:
        before = self.games
        for number, table in enumerate(tables_for(self.settings, self._field), len(self.deals) + 1):
            match = Match(number, stage, table, before, *games_at(self.settings, len(table)))
            self.upcoming.append(match)
            before += match.games
        for entrant in self._field:
            self.scores[entrant].stage = stage

    def add(self, record: Record) -> None:
        if not self.upcoming:
            raise BadFile("it comes after the tournament's last game")
        match, index = self.upcoming[0], self.played_in_match
        seating = match.seating(index)
        players = [self.names[entrant] for entrant in seating]
        if (record.game, record.players, len(record.totals)) != (
            self.games + 1,
            players,
            len(players),
        ):
            raise BadFile(f"it should be game {self.games + 1}, of {', '.join(players)}")
        if min(record.totals) < 0 or max(record.totals) > 10**9:
            raise BadFile("it has a total that no game can reach")
        if not index:
            self._match_totals = dict.fromkeys(match.table, 0)
        if not index % match.games_a_deal:
            self._deal_points = dict.fromkeys(match.table, 0.0)
        self._count(record, seating)
        self.games += 1
        if not (index + 1) % match.games_a_deal:
            self._end_deal(match)
        if index + 1 == match.games or self.is_decided:
            self._end_match(self.upcoming.pop(0))

    def _count(self, record: Record, seating: Sequence[int]) -> None:
        ranks = finishing_ranks(record.players, record.totals, record.forfeits)
        best = max(ranks)
        shared = ranks.count(best) > 1
        for entrant, rank, total in zip(seating, ranks, record.totals, strict=True):
            score = self.scores[entrant]
            if rank < best:
                score.losses += 1
            elif shared:
                score.draws += 1
            else:
                score.wins += 1
            if not record.forfeits:
                score.points += total
                score.scored_games += 1
                self._match_totals[entrant] += total
        for (one, rank), (other, theirs) in combinations(zip(seating, ranks, strict=True), 2):
            result = 0 if rank > theirs else 1 if rank == theirs else 2
            self.meetings[one][other][result] += 1
            self.meetings[other][one][2 - result] += 1
            self._deal_points[one] += 1 - result / 2
            self._deal_points[other] += result / 2
        for forfeit in record.forfeits:
            if forfeit.player not in record.players:
                raise BadFile("it has a forfeit by a bot that did not play")
            score = self.scores[self.names.index(forfeit.player)]
            score.forfeits[forfeit.cause] += 1
            score.first_forfeit = score.first_forfeit or f"game {record.game}: {forfeit.detail}"

    def _end_deal(self, match: Match) -> None:
        if len(self.deals) < match.number:
            self.deals.append(Deals(match.table, match.games_a_deal))
            self._match_points = dict.fromkeys(match.table, 0.0)
        self.deals[-1].add(list(self._deal_points.values()))
        for entrant, points in self._deal_points.items():
            self._match_points[entrant] += points
        if self.settings.sprt:
            self.llr, self.is_decided = self.deals[-1].sprt(*self.settings.sprt)

    def _end_match(self, match: Match) -> None:
        if self.settings.pairing != "knockout":
            return
        points, totals = self._match_points, self._match_totals
        leaders = list(match.table)
        for decided_by, figure in (("games", points), ("total points", totals)):  # noqa: B007
            leaders = [
                each for each in leaders if figure[each] == max(map(figure.__getitem__, leaders))
            ]
            if len(leaders) == 1:
                break
        else:
            decided_by = "a seeded toss"
        winner = leaders[
            generator.word(self.settings.seed, generator.TOSS, match.number) % len(leaders)
        ]
        names = [self.names[entrant] for entrant in match.table]
        self.knockouts.append(
            Knockout(
                match.stage,
                names,
                [*points.values()],
                [*totals.values()],
                self.names[winner],
                decided_by,
            )
        )
        self._field = [each for each in self._field if each == winner or each not in match.table]
        self.scores[winner].stage += 1
        if not self.upcoming and len(self._field) > 1:
            self._start_stage(match.stage + 1)
