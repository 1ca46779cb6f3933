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
    totals: tuple[int, ...]
    wins: list[float] | None  # By seat, where they are worked out. A shared win counts in full.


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


class LuckBreakdown(Struct):
    """For each player, total + to_come = expected + luck - loss."""

    expected: float
    luck: float
    to_come: float


Odds = TrickOdds | RaceOdds
Solution = CardSolution | ThrowSolution
