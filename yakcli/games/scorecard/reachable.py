"""This module tells whether some game leads to a card that someone typed."""

from collections.abc import Sequence

from yakcli.core.dice import Dice
from yakcli.games.scorecard import trick_sets
from yakcli.games.scorecard.rules import all_alike_trick
from yakcli.games.scorecard.scoring import Scoring


def unreachable_boxes(
    scoring: Scoring, rolls: Sequence[Dice], filled: dict[int, int], open_: int
) -> dict[int, int]:
    """Find the filled boxes that no order of turns gives their points while `open_` stays open.

    Filling a box only ever makes the others easier to fill, except for that of all dice alike,
    which can force a joker's hand. So that box is taken as late as it can be.
    """
    alike = all_alike_trick(scoring.rules)
    waiting = dict(sorted(filled.items(), key=lambda box: scoring.names[box[0]] == alike))
    while True:
        now = open_ | sum(trick_sets.only(trick) for trick in waiting)
        ready = (box for box in waiting.items() if _can_fill(scoring, rolls, box, now))
        if (box := next(ready, None)) is None:
            return waiting
        del waiting[box[0]]


def _can_fill(scoring: Scoring, rolls: Sequence[Dice], box: tuple[int, int], open_: int) -> bool:
    is_crossable = not box[1] and box[0] in scoring.crossable(open_)
    offers = (scoring.options(dice, open_, kind) for kind in scoring.throw_kinds for dice in rolls)
    return any(box in options or (is_crossable and not options) for options in offers)
