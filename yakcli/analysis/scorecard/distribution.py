"""The exact distribution of a card's total comes from following best play from a fresh card."""

import numpy as np

from yakcli.analysis.kernel.spread import Spread, TooWide
from yakcli.analysis.progress import Progress
from yakcli.analysis.ranking import TIE
from yakcli.analysis.scorecard.best_play import BestPlay
from yakcli.core.errors import BadInput

MOST_SLOTS = 2**24
MOST_TOTALS = 400_000_000  # Over one turn's states, at 8 bytes each.


def follow_best_play(
    best_play: BestPlay, progress: Progress
) -> tuple[list[float], float, list[float]]:
    """Return the chance of each total from 0 up, of the bonus, and of scoring in each trick."""
    index = best_play.index
    if index.slots > MOST_SLOTS:
        raise _too_large(f"{index.slots:,} card states")
    future, transitions = np.frombuffer(best_play.table.whole(progress)), best_play.transitions
    spread = Spread(transitions.holds, future, TIE, index.slot(best_play.scoring.fresh))

    def report(share: float) -> None:
        progress("Following best play", round(100 * (turn + share)), 100 * index.tricks)

    for turn in range(index.tricks):  # noqa: B007
        try:
            spread.advance(MOST_TOTALS, report)
        except TooWide as size:
            raise _too_large(str(size)) from None
    *by_ending, bonus_chance = spread.by_ending.tolist()
    tricks = [0.0] * index.tricks
    for ending, chance in zip(transitions.endings, by_ending, strict=True):
        tricks[ending.trick] += chance if ending.points else 0
    return spread.totals().tolist(), bonus_chance, tricks


def _too_large(size: str) -> BadInput:
    return BadInput(f"the distribution is too large: {size}", "yak simulate estimates it")
