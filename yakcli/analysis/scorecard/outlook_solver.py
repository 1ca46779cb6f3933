"""The table of outlooks is worked out here, back from the full card."""

import numpy as np
from numpy.typing import NDArray

from yakcli.analysis.kernel.spread import Outlooks, Spread, TooWide
from yakcli.analysis.progress import Progress, WorkDone
from yakcli.analysis.ranking import TIE
from yakcli.analysis.scorecard.best_play import BestPlay
from yakcli.games.scorecard.scoring import CardState

_MOST_FOLLOWED_SLOTS = 2**21  # Each turn that is followed scans all the slots.


def follow_to_end(best_play: BestPlay, state: CardState, most_totals: int) -> list[float] | None:
    """Return the chance of each number of points to come, or None if a turn has too many totals."""
    if best_play.index.slots > _MOST_FOLLOWED_SLOTS:
        return None
    future, slot = np.frombuffer(best_play.table.whole()), best_play.index.slot(state)
    spread = Spread(best_play.transitions.holds, future, TIE, slot)
    try:
        for _ in range(state.open.bit_count()):
            spread.advance(most_totals, lambda _: None)
    except TooWide:
        return None
    chances: list[float] = spread.totals().tolist()
    return chances


def solve_outlooks(
    best_play: BestPlay, most_exact: int, most_followed: int, progress: Progress
) -> NDArray[np.float32]:
    """Return the contents of an Outlook's table."""
    future, transitions = np.frombuffer(best_play.table.whole(progress)), best_play.transitions
    tables, listed, width = transitions.tables, [transitions.states_with(0)], 1
    most = np.zeros(tables.slots, np.int32)  # By slot: the most points to come.
    for open_tricks in range(1, tables.boxes + 1):
        layer = transitions.states_with(open_tricks)
        count = sum(map(len, listed)) + len(layer)
        if count * width > most_exact:
            break
        is_legal, after, _, gain = tables.follow(layer)
        most[layer] = ((gain + most[after]) * is_legal).max(axis=1)
        if count * (wider := max(width, int(most[layer].max()) + 1)) > most_exact:
            break
        listed, width = [*listed, layer], wider
    exact = np.concatenate(listed)
    outlooks = Outlooks(transitions.holds, future, TIE, exact, width)
    done = WorkDone(
        progress, f"Weighing the cards of {best_play.scoring.rules.name}", transitions.state_count
    )
    for open_tricks in range(1, tables.boxes + 1):
        outlooks.add_layer(
            transitions.states_with(open_tricks), open_tricks < len(listed), done.advance
        )
    outlooks.moments[exact, 0], outlooks.moments[exact, 1] = -width, np.arange(len(exact))
    has_curves = len(listed) <= tables.boxes
    is_quick = has_curves and bool(follow_to_end(best_play, best_play.scoring.fresh, most_followed))
    flag = np.array([is_quick], np.float32)
    return np.concatenate([outlooks.moments.ravel(), flag, outlooks.totals.ravel()])
