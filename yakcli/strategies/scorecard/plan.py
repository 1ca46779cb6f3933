"""A plan for a card, and the move that it gives in a position."""

import re
from typing import Any, Final

from msgspec import Struct

from yakcli.core.dice import Dice
from yakcli.core.moves import PASS, ROLL, Move, Roll
from yakcli.games.scorecard import trick_sets
from yakcli.games.scorecard.position import Score, ScorecardPosition, keeps_of
from yakcli.games.scorecard.scoring import Scoring
from yakcli.games.scorecard.trick_sets import TrickSet

# The facts that a condition can be about. Those from FIRST_BOX on say whether each box is open.
THROWS_LEFT: Final = 0
OPEN_BOXES: Final = 1
BONUS_IS_OPEN: Final = 2
FIRST_BOX: Final = 3


def facts_of(scoring: Scoring, open_: Any, need: Any, throws_left: Any) -> list[Any]:
    """List the facts of a decision, or with arrays of numbers, those of many decisions."""
    boxes, in_play = range(len(scoring.names)), boxes_in_play(scoring, open_)
    open_count = sum(open_ >> box & 1 for box in boxes)
    return [throws_left, open_count, need > 0, *(in_play >> box & 1 for box in boxes)]


def boxes_in_play(scoring: Scoring, open_: Any) -> Any:
    """Return the boxes that a line calls open: on a card filled in order, only the next one."""
    return trick_sets.lowest(open_) if scoring.is_in_order else open_


class LineCondition(Struct, frozen=True):
    """The condition that some facts add up to a number from `low` to `high`."""

    text: str
    facts: tuple[int, ...]
    low: int
    high: int

    def is_met(self, facts: list[Any]) -> Any:
        total = sum(facts[fact] for fact in self.facts)
        return (self.low <= total) & (total <= self.high)


class HoldPattern(Struct, frozen=True, cache_hash=True):
    """Dice to look for. To hold all the dice is to stop and score."""

    text: str
    action: str
    # What it may hold, the preferred first, each with the box that must be open or with 0.
    keeps: tuple[tuple[Dice, TrickSet], ...] = ()
    margin: int | None = None  # In place of keeps: all dice, if some box has this margin.
    as_last_line: str = ""  # Empty if it would not be plain to hold nothing where it does not fit.

    @property
    def needs_own_box(self) -> bool:
        return any(box for _, box in self.keeps)


class HoldLine(Struct, frozen=True):
    pattern: HoldPattern
    conditions: tuple[LineCondition, ...] = ()

    @property
    def text(self) -> str:
        conditions = " and ".join(condition.text for condition in self.conditions)
        if len(self.conditions) == 2:  # "A is open and B is open" becomes "A and B are open".
            alike = r"(.+) is (open|filled) and (.+) is \2$"
            conditions = re.sub(alike, r"\1 and \3 are \2", conditions)
        return f"{self.pattern.text}{conditions and ', if '}{conditions}: {self.pattern.action}"


class Pars(Struct, frozen=True):
    """Where to score. A box's margin is its points less its par, and the highest margin wins."""

    par: tuple[int, ...]
    left_weight: int  # How many times a left box's margin counts while the bonus is open.

    def margin(self, position: ScorecardPosition, score: Score) -> int:
        box = position.scoring.index[score.trick]
        is_weighted = position.card.state.need and box < position.scoring.left_count
        return (score.points - self.par[box]) * (self.left_weight if is_weighted else 1)


class Plan(Struct, frozen=True):
    lines: tuple[HoldLine, ...]
    otherwise: HoldPattern  # Where even this does not fit, nothing is held.
    pars: Pars

    def decide(self, position: ScorecardPosition) -> tuple[Move, int | None]:
        """Return the move, and the index of its line. The last line is after those of `lines`.

        The index is None where there is nothing to hold, since all throws or none are left.
        """
        if not position.dice:
            return ROLL, None
        margins = {score: self.pars.margin(position, score) for score in position.scores()}
        ending: Move = max(margins, key=margins.__getitem__) if margins else PASS
        if not position.rolls_left:
            return ending, None
        scoring, state = position.scoring, position.card.state
        facts = facts_of(scoring, state.open, state.need, position.rolls_left)
        in_play, possible = (
            boxes_in_play(scoring, state.open),
            keeps_of(tuple(sorted(position.dice))),
        )
        for index, line in enumerate((*self.lines, HoldLine(self.otherwise))):
            if not all(condition.is_met(facts) for condition in line.conditions):
                continue
            if (least := line.pattern.margin) is not None and any(
                margin >= least for margin in margins.values()
            ):
                return ending, index
            for keep, box in line.pattern.keeps:
                if keep in possible and (not box or box & in_play):
                    stops = len(keep) == len(position.dice)
                    return ending if stops else Roll(keep, position.die.labels), index
        return Roll((), position.die.labels), len(self.lines)
