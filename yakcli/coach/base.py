"""The base class of a family's coach, the terms that it answers in, and access to coaches."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, Generic, NamedTuple, NoReturn, Protocol, cast

from msgspec import Struct

from yakcli.coach.answers import DuelSolution, Odds, Solution, TargetSolution
from yakcli.core.errors import BadInput
from yakcli.core.family import P, Position, Ruleset
from yakcli.core.text import quoted
from yakcli.engine.game import Game
from yakcli.games.families import FAMILIES, import_class
from yakcli.solver.batch import Simulator
from yakcli.solver.goals import ChanceGoal, Goal
from yakcli.solver.ranking import ChanceEvaluator, Evaluator, Kind, Luck
from yakcli.system.progress import Progress

# Those of `PositionOptions` that were given, as a command has them. A family refuses any it lacks.
PositionSpec = Mapping[str, Any]


def seat_named(names: Sequence[str], name: str) -> int:
    if name not in names:
        raise BadInput(f"its turn names {quoted(name)}, who is not among its players")
    return names.index(name)


def require_within(key: str, value: int, low: int, high: int) -> None:
    if not low <= value <= high:
        raise BadInput(f"{key} must be from {low:,} to {high:,}")


class WinChances(Struct):
    chances: list[float]  # By seat.
    is_exact: bool


class LuckBreakdown(Struct):
    """A player's terms in: total + to_come = expected + luck - loss + unexplained."""

    expected: float
    luck: float
    to_come: float
    unexplained: float = 0.0


class Mistake(NamedTuple):
    """A decision that lost points. The fields are those of a review's `Decision`."""

    loss: float
    kind: Kind
    trick: str | None
    given_up: str | None


class SeatPlay(Struct):
    """One seat's play in one game."""

    game: int  # The game's number, for people.
    seed: int
    seat: int
    choices: Sequence[int]  # For each decision, the index of its move among the legal ones.
    total: int | None  # None if a forfeit cut the seat's play short.
    replay: Callable[[], Game[Any]]  # This plays the whole game again in the engine, which is slow.
    # Whether the seed and the choices give the play, as in a tournament's log. If not, there may
    # be typed dice and amendments, so the play is read from `replay`, and its luck is left out.
    is_seeded: bool = True

    @classmethod
    def from_game(cls, game: Game[Any], seat: int) -> SeatPlay:
        """Return a seat's play in a game that people have played."""
        total = game.position.totals[seat]
        return cls(0, game.setup.seed, seat, (), total, lambda: game, is_seeded=False)


class GradedPlay(Struct):
    """What a seat lost, and what chance gave it, in one game."""

    loss: float
    luck: Sequence[Luck]
    mistakes: Sequence[Mistake]


class Grader(Protocol):
    """A grader of many games at once, which gives what a review of each would give."""

    @property
    def expected(self) -> float:
        """Best play's mean total. In every game, total = expected + luck - loss."""

    def grade(self, plays: Sequence[SeatPlay], with_mistakes: bool) -> list[GradedPlay]:
        """Grade each play. Without the mistakes, that is faster."""

    def luck_by_throw(self, plays: Sequence[SeatPlay]) -> list[list[Luck]]:
        """List by play the luck of each throw that the player chose to make."""


class Coach(Generic[P]):
    """The analysis of one ruleset. Each method refuses, unless a family overrides it.

    A family's subclass imports its solvers where they are used, so that a command loads only
    those that it needs.
    """

    is_race = False  # Whether a game ends at a target, so that its length says more than its total.
    cards_need_rivals = False  # Whether playing cards are used only on others' throws.

    def __init__(self, ruleset: Ruleset[P]) -> None:
        self.ruleset = ruleset

    def _refuse(self, what: str) -> NoReturn:
        raise BadInput(f"the coach cannot {what} for {self.ruleset.rules.name}")

    def evaluator(self, goal: Goal) -> Evaluator[P]:
        """Return an evaluator, which is a `ChanceEvaluator` for a `ChanceGoal`."""
        self._refuse("rank moves")

    def grades_quickly(self) -> bool:
        """Tell whether moves can be ranked for points within seconds."""
        return self.has_quick_chances()

    def has_quick_chances(self) -> bool:
        """Tell whether the chances to win can be worked out within seconds."""
        return False

    def position_from(self, spec: PositionSpec) -> P:
        """Build the position that a command's options describe."""
        self._refuse("read a typed position")

    def describe(self, position: P) -> dict[str, Any]:
        """Return the `position`, `open` and `rolls_left` of a `CostlyMove` in this position."""
        self._refuse("describe a position")

    def position_sent(self, players: list[Any], turn: Any) -> P:
        """Build a position from the family's JSON of the players and the turn."""
        self._refuse("read a bot's position")

    def odds(self, position: P, progress: Progress) -> Odds:
        """Return the family's own odds. The caller adds the players' names and chances."""
        self._refuse("work out odds")

    def luck(self, game: Game[P]) -> list[LuckBreakdown]:
        """Split each seat's total into what was expected and what was luck."""
        self._refuse("review a game")

    def solve(self, *, distribution: bool, progress: Progress) -> Solution:
        """Solve for points. With `distribution`, work that out even where it is slow."""
        self._refuse("find best play")

    def box_means(self, progress: Progress) -> dict[str, float]:
        """Return best play's mean points in each line of a card, or none if that takes long."""
        return {}

    def solve_target(self, total: int, *, every_total: bool, progress: Progress) -> TargetSolution:
        """Solve for a final total. With `every_total`, also for all other likely totals."""
        self._refuse("aim at a final total")

    def solve_duel(self, progress: Progress) -> DuelSolution:
        """Solve one round of two players. A long solve first announces what it will cost."""
        self._refuse("solve a whole duel")

    def simulator(self) -> Simulator | None:
        """Return a simulator of batches, or None if only the engine can play these rules."""
        return None

    def grader(self) -> Grader | None:
        """Return a grader of batches, or None if games can only be reviewed one by one."""
        return None


def coach_of(ruleset: Ruleset[Any]) -> Coach[Position]:
    coach: Coach[Position] = import_class(FAMILIES[ruleset.rules.family].coach)(ruleset)
    return coach


@lru_cache(maxsize=8)
def evaluator_for(ruleset: Ruleset, goal: Goal) -> Evaluator[Position]:
    return coach_of(ruleset).evaluator(goal)


def chance_evaluator_for(ruleset: Ruleset, goal: ChanceGoal) -> ChanceEvaluator[Position]:
    return cast(ChanceEvaluator[Position], evaluator_for(ruleset, goal))


@lru_cache(maxsize=2)
def grader_for(ruleset: Ruleset) -> Grader | None:
    return coach_of(ruleset).grader()


@lru_cache(maxsize=2)
def simulator_for(ruleset: Ruleset) -> Simulator | None:
    return coach_of(ruleset).simulator()
