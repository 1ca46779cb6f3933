"""The answers that a family's coach gives to `yak odds`, `yak solve` and `yak review`."""

from msgspec import Struct

from yakcli.analysis.distribution import Distribution


class TrickChance(Struct):
    """A trick is achieved this turn with this `chance` if it is chased, starting with `move`."""

    trick: str
    chance: float
    move: str | None


class TrickOdds(Struct):
    tricks: list[TrickChance]


class RaceOdds(Struct):
    subject: str  # The words for the throw that is meant.
    throw: Distribution
    wins: list[float]  # By seat. A shared win counts in full.
    has_cards: bool


class CardOutcomes(Struct):
    """Best play of one card ends with these chances."""

    scores: Distribution
    bonus_chance: float | None  # None where the rules have no bonus.
    tricks: dict[str, float]  # The chance that each is scored, and not crossed.


class CardSolution(Struct):
    by_round: list[float]  # The expected score of each round's card.
    outcomes: CardOutcomes | None  # Of the first card. None if they are slow, and not asked for.

    @property
    def expected(self) -> float:
        return self.by_round[0]


class ThrowSolution(Struct):
    subject: str  # The words for the throw that is meant.
    scores: Distribution


class TargetSolution(Struct):
    """By total from 0 up, these are the chances to reach it. They may stop after `total`."""

    total: int
    expected: float  # The mean total when playing for points.
    best: list[float]
    for_points: list[float] | None  # None where the distribution is too large to work out.

    @property
    def chance(self) -> float:
        return self.best[self.total] if self.total < len(self.best) else 0.0

    @property
    def chance_for_points(self) -> float | None:
        if self.for_points is None:
            return None
        return self.for_points[self.total] if self.total < len(self.for_points) else 0.0


class DuelSolution(Struct):
    first_seat: float  # Its share of the wins when both play perfectly.
    states: int


class WinChances(Struct):
    chances: list[float]  # By seat.
    is_exact: bool


class LuckBreakdown(Struct):
    """For each player, total + to_come = expected + luck - loss + unexplained."""

    expected: float
    luck: float
    to_come: float
    unexplained: float = 0.0


Odds = TrickOdds | RaceOdds
Solution = CardSolution | ThrowSolution
