"""The table of outlooks is worked out here, back from the full card."""

import numpy as np
from numpy.typing import NDArray

from yakcli.analysis.kernel.spread import Outlooks
from yakcli.analysis.progress import Progress, WorkDone
from yakcli.analysis.ranking import TIE
from yakcli.analysis.scorecard.best_play import BestPlay


def solve_outlooks(best_play: BestPlay, most_exact: int, progress: Progress) -> NDArray[np.float32]:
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
    return np.concatenate([outlooks.moments.ravel(), outlooks.totals.ravel()])
