"""The interface of a family's coach, and the results that it gives."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Generic, NoReturn, Protocol

from msgspec import Struct
from msgspec.structs import asdict

from yakcli.analysis.distribution import Distribution
from yakcli.analysis.goals import ChanceGoal, PointsGoal
from yakcli.analysis.progress import Progress
from yakcli.analysis.ranking import ChanceEvaluator, Evaluator
from yakcli.core.errors import BadInput
from yakcli.core.family import P, Ruleset
from yakcli.core.text import quoted
from yakcli.engine.game import Game

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


# A batch is many games played at once, with just the dice and moves that the engine would give.


class AtRandom(Struct, frozen=True):
    """Each legal move is as likely as another."""


SoloPlay = PointsGoal | AtRandom  # The ways to play a seat that take no notice of the other seats.


class BatchSeat(Struct, frozen=True):
    play: SoloPlay
    entrant: int | NDArray[np.uint64] = 0  # Of all games, or of each. It picks random choices.


class SeatResults(Struct):
    totals: NDArray[np.int32]  # Shape (games,): the seat's final total.
    choices: list[list[int]]  # If recorded, by game: the index in `legal_moves` of each decision.


class Batch(Struct):
    seats: dict[int, SeatResults]  # A seat that the batch could not play is left out.
    turns: int  # Of the first seat, summed over the games.


class Simulator(Protocol):
    def play(
        self,
        seats: Sequence[BatchSeat | None],
        seeds: NDArray[np.uint64],
        record: bool,
        progress: Progress,
    ) -> Batch:
        """Play a game from each seed. A seat given as None cannot be played apart."""


# A position can be typed on the command line, or handed over by a bot, in place of a game.


class PositionSpec(Struct, frozen=True):
    """Each field is an option as it was typed. A family refuses those that it has no use for."""

    dice: str | None = None
    rolls_left: int | None = None
    open: str | None = None
    card: str | None = None
    no_bonus: bool = False
    totals: str | None = None
    round: int | None = None
    rival: str | None = None
    lead: int | None = None

    def options(self) -> list[str]:
        """Return the words of a command line that give this position."""
        words = []
        for field, value in asdict(self).items():
            if value is not None and value is not False:
                words += ["--" + field.replace("_", "-"), *[str(value)] * (value is not True)]
        return words


def seat_named(names: Sequence[str], name: str) -> int:
    if name not in names:
        raise BadInput(f"its turn names {quoted(name)}, who is not among its players")
    return names.index(name)


def require_within(key: str, value: int, low: int, high: int) -> None:
    if not low <= value <= high:
        raise BadInput(f"{key} must be from {low:,} to {high:,}")


# The answers that a family's coach gives to `yak odds`, `yak solve` and `yak review`.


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


Warn = Callable[[str], None]


class Coach(Generic[P]):
    """All that can be worked out about one ruleset. By default, nothing can.

    A family's subclass imports its solvers where they are used, so that a command pays only for
    its own.
    """

    def __init__(self, ruleset: Ruleset[P]) -> None:
        self.ruleset = ruleset

    def _refuse(self, what: str) -> NoReturn:
        raise BadInput(f"the coach cannot {what} for {self.ruleset.rules.name}")

    def points_evaluator(self, goal: PointsGoal) -> Evaluator[P]:
        self._refuse("rank moves")

    def chance_evaluator(self, goal: ChanceGoal) -> ChanceEvaluator[P]:
        self._refuse("work out chances")

    def grades_quickly(self) -> bool:
        """Tell whether moves can be ranked for points within seconds."""
        return False

    def has_quick_chances(self) -> bool:
        """Tell whether the chances to win can be worked out within seconds."""
        return False

    def position_from(self, spec: PositionSpec, warn: Warn) -> P:
        """Build the position that a command's options describe."""
        self._refuse("read a typed position")

    def spec_of(self, position: P) -> PositionSpec:
        """Describe enough of a decision to rank its moves for points."""
        self._refuse("describe a position")

    def position_sent(self, players: list[Any], turn: Any) -> P:
        """Build a position from the family's JSON of the players and the turn."""
        self._refuse("read a bot's position")

    def odds(self, position: P, progress: Progress) -> Odds:
        self._refuse("work out odds")

    def luck(self, game: Game[P]) -> list[LuckBreakdown]:
        """Split each seat's total into what was expected and what was luck."""
        self._refuse("review a game")

    def solve(self, *, distribution: bool, progress: Progress) -> Solution:
        """Solve for points. With `distribution`, work that out even where it is slow."""
        self._refuse("find best play")

    def solve_target(self, total: int, *, every_total: bool, progress: Progress) -> TargetSolution:
        """Solve for a final total. With `every_total`, also for all other likely totals."""
        self._refuse("find best play")

    def solve_duel(self, announce: Warn, progress: Progress) -> DuelSolution:
        """Solve one round of two players. A long solve first announces what it will cost."""
        self._refuse("find best play")

    def simulator(self) -> Simulator | None:
        """Return a player of many games at once, or None if only the engine can play."""
        return None
