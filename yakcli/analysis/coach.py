"""What each family's coach can answer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, Protocol

from msgspec import Struct

from yakcli.core.moves import Move
from yakcli.core.protocol import Position, Ruleset
from yakcli.engine.game import Game

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from yakcli.analysis.distribution import Distribution

TIE = 1e-9  # Moves whose worths are this close count as equal, and the first of them is taken.

Progress = Callable[[str, int, int], None]  # What is being done, how much of it, and of how much.


def silent(label: str, done: int, total: int) -> None:
    """Progress that nobody watches."""


class RankedMove(Struct, frozen=True):
    move: Move
    to_come: float
    loss: float


class PositionSpec(Struct, frozen=True):
    """A position typed on the command line, in place of a game."""

    dice: str | None = None
    rolls_left: int | None = None
    open: str | None = None
    card: str | None = None
    no_bonus: bool = False
    totals: str | None = None


class TrickOdds(Struct):
    trick: str
    chance: float
    move: str | None


class Odds(Struct):
    """The chances of the open tricks; or else a throw's spread, and the seats' chances to win."""

    note: str
    tricks: list[TrickOdds] = []
    throw: Distribution | None = None
    wins: list[float] | None = None


class Solution(Struct):
    subject: str  # What the figures are of.
    expected: float
    spread: Distribution | None = None
    bonus_chance: float | None = None
    tricks: dict[str, float] | None = None


class LuckBreakdown(Struct):
    """One player's side of a review: total + to_come = expected + luck - loss."""

    expected: float
    luck: float
    to_come: float


class Player(Struct, frozen=True):
    """A built-in bot in a batch. `entrant` picks the random bot's stream."""

    bot: str
    entrant: int = 0


class Batch(Struct):
    """Many games, by seat. A seat that the batch could not play is left out."""

    totals: dict[int, NDArray[Any]]
    choices: dict[int, list[list[int]]]  # For each game, the index in `moves` of each decision.
    turns: int  # Of the first seat, summed over the games.


class Coach(Protocol):
    measure: str  # What `to_come` means in this game.

    def prepare(self, progress: Progress, greedy: bool = False) -> None:
        """Do all slow work now, or refuse rules that are too large."""

    def rank(self, position: Position, greedy: bool = False) -> list[RankedMove]:
        """Each legal move's worth, in the order of `moves`. Greedy looks at this turn alone."""

    def suppose(self, typed: PositionSpec, warn: Callable[[str], None]) -> Position: ...

    def odds(self, position: Position, progress: Progress) -> Odds: ...

    def solve(self, progress: Progress, distribution: bool) -> Solution: ...

    def accounts(self, game: Game) -> list[LuckBreakdown]: ...

    @property
    def can_batch(self) -> bool: ...

    def batch(
        self,
        seats: Sequence[Player | None],
        seeds: NDArray[Any],
        record: bool,
        progress: Progress = silent,
    ) -> Batch:
        """Play the games that the engine would play from these seeds."""


@lru_cache(maxsize=4)
def coach_for(ruleset: Ruleset) -> Coach:
    coach: Coach = import_module(f"{__package__}.{ruleset.rules.family}.coach").coach(ruleset)
    return coach


def advise(
    moves: Sequence[Move], worths: Sequence[float], minimise: bool = False
) -> list[RankedMove]:
    best = (min if minimise else max)(worths)
    return [
        RankedMove(move, worth, abs(best - worth) if abs(best - worth) > TIE else 0.0)
        for move, worth in zip(moves, worths, strict=True)
    ]


def best_of(ranking: Sequence[RankedMove]) -> RankedMove:
    return next(advice for advice in ranking if not advice.loss)


def loss_of(ranking: Sequence[RankedMove], move: Move) -> float:
    return next(advice.loss for advice in ranking if advice.move == move)


def best_first(ranking: Sequence[RankedMove]) -> list[RankedMove]:
    return sorted(ranking, key=lambda advice: advice.loss)
