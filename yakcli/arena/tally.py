"""A tally follows a results log game by game, in constant memory, and knows the next game."""

from collections import Counter
from collections.abc import Iterator, Sequence
from copy import deepcopy
from itertools import combinations

from msgspec import Raw, Struct, field

from yakcli.arena.ratings import Evidence, MatchStats
from yakcli.arena.schedule import Match, Stage
from yakcli.arena.settings import TournamentSettings
from yakcli.arena.sprt import SequentialTest
from yakcli.bots.referee import Forfeit
from yakcli.core import generator
from yakcli.core.errors import BadFile


class GameRecord(Struct):
    """A game's record is one line of the log. Lists are in seat order; numbers count from 1."""

    game: int
    match: int
    deal: int
    seed: int
    players: list[str]
    totals: list[int]
    winners: list[str]
    forfeits: list[Forfeit]
    choices: Raw  # For each seat, the index in `moves` of each of its decisions.


class OtherRun(BadFile):
    """A record is sound in itself, but this tournament would not have made it."""


class EntrantResults(Struct):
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
    """Return each seat's rank, where higher is better. A forfeit is below any total."""
    if not forfeits:
        return totals
    out = {forfeit.player for forfeit in forfeits}
    return [-1 if name in out else total for name, total in zip(players, totals, strict=True)]


class Tally:
    def __init__(self, settings: TournamentSettings) -> None:
        self.settings, self.names = settings, settings.names
        self.games = 0
        self.scores = [EntrantResults() for _ in self.names]
        # By two entrants: the games in which the first finished above, level with and below.
        self.meetings = [[[0, 0, 0] for _ in self.names] for _ in self.names]
        self.knockouts: list[Knockout] = []
        self.sprt = SequentialTest(*settings.sprt, settings.sprt_test) if settings.sprt else None
        self.upcoming: Match | None = None  # The match of the next game, until all is played.
        self._finished = Evidence(len(self.names))
        self._deals: MatchStats | None = None  # Of the match under way, once it has a whole deal.
        self._field = list(range(len(self.names)))
        self._start_stage(1, matches_before=0)

    def rest_of_stage(self) -> Iterator[Match]:
        """Return the matches that are left of this stage now, whatever games are added later."""
        played, matches = self.games, self._stage.matches(self.settings)
        return (match for match in matches if match.games_before + match.games > played)

    def evidence(self) -> Evidence:
        """Return the sums over every whole deal so far."""
        evidence = deepcopy(self._finished)
        if self._deals:
            evidence.add(self._deals)
        return evidence

    def _start_stage(self, stage: int, matches_before: int) -> None:
        self._stage = Stage(stage, tuple(self._field), matches_before, self.games)
        self._matches = self._stage.matches(self.settings)
        self.upcoming = next(self._matches)
        for entrant in self._field:
            self.scores[entrant].stage = stage

    def add(self, record: GameRecord) -> None:
        if record.game != self.games + 1:
            raise BadFile(f"it should be game {self.games + 1}")
        if not self.upcoming:
            raise OtherRun("it comes after the tournament's last game")
        match, index = self.upcoming, self.games - self.upcoming.games_before
        seating = match.seating(index)
        players = [self.names[entrant] for entrant in seating]
        if not index % match.games_a_deal:
            self._deal_seed = generator.nth_seed(self.settings.seed, match.seed_number(index))
            self._deal_points = dict.fromkeys(match.lineup, 0.0)
        if record.players != players:
            raise OtherRun(f"it should be a game of {', '.join(players)}")
        if (record.match, record.deal) != (match.number, match.deal(index)):
            raise OtherRun(f"it should be of match {match.number}, deal {match.deal(index)}")
        if record.seed != self._deal_seed:
            raise OtherRun(f"its dice do not come from the seed {self.settings.seed}")
        if len(record.totals) != len(players):
            raise BadFile("it should have a total for each player")
        if min(record.totals) < 0 or max(record.totals) > 10**9:
            raise BadFile("it has a total that no game can reach")
        if not index:
            self._match_totals = dict.fromkeys(match.lineup, 0)
        self._count(record, seating)
        self.games += 1
        if not (index + 1) % match.games_a_deal:
            self._end_deal(match)
        if index + 1 == match.games or (self.sprt and self.sprt.is_decided):
            self._end_match(match)

    def _count(self, record: GameRecord, seating: Sequence[int]) -> None:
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
        if not self._deals:
            self._deals = MatchStats(match.lineup, match.games_a_deal)
            self._match_points = dict.fromkeys(match.lineup, 0.0)
        self._deals.add(list(self._deal_points.values()))
        for entrant, points in self._deal_points.items():
            self._match_points[entrant] += points
        if self.sprt:
            self.sprt.add(self._deal_points[match.lineup[0]] / match.games_a_deal)

    def _end_match(self, match: Match) -> None:
        assert self._deals  # A match ends only with a deal.
        self._finished.add(self._deals)
        self._deals, self.upcoming = None, next(self._matches, None)
        if self.settings.pairing == "knockout":
            self._knock_out(match)

    def _knock_out(self, match: Match) -> None:
        points, totals = self._match_points, self._match_totals
        leaders = list(match.lineup)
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
        names = [self.names[entrant] for entrant in match.lineup]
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
        self._field = [each for each in self._field if each == winner or each not in match.lineup]
        self.scores[winner].stage += 1
        if not self.upcoming and len(self._field) > 1:
            self._start_stage(match.stage + 1, matches_before=match.number)
