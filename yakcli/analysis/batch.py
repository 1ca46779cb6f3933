"""A batch is many games played at once, with just the dice and moves that the engine would give."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

from msgspec import Struct

from yakcli.analysis.goals import PointsGoal
from yakcli.analysis.progress import Progress

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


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
