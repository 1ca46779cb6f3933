"""Dice that are all alike can be a joker, and can earn the extra bonus, once their box is full."""

from yakcli.core.dice import Dice
from yakcli.games.scorecard import trick_sets
from yakcli.games.scorecard.rules import ScorecardRules, all_alike_trick
from yakcli.games.scorecard.trick_sets import TrickSet


class Joker:
    def __init__(self, rules: ScorecardRules) -> None:
        self._rules = rules
        alike = all_alike_trick(rules) if rules.joker != "none" or rules.extra_bonus else None
        self._alike_box = 0 if alike is None else trick_sets.only(rules.order.index(alike))
        left = [trick for trick in rules.tricks.values() if trick.column == "left"]
        self._left_boxes = trick_sets.first(len(left))
        self._own_box = {left[at].face: trick_sets.only(at) for at in reversed(range(len(left)))}

    @property
    def is_in_play(self) -> bool:
        return bool(self._alike_box)

    def face_of(self, dice: Dice) -> int:
        """Return the face of dice that are all alike where that matters, and otherwise 0."""
        return dice[0] if self._alike_box and dice.count(dice[0]) == len(dice) else 0

    def usable(self, face: int, open_: TrickSet) -> tuple[TrickSet, bool]:
        """Return the tricks that dice of this `face_of` may fill, and if they do so as a joker."""
        if not face or self._rules.joker == "none" or open_ & self._alike_box:
            return open_, False
        own_box = open_ & self._own_box.get(face, 0)
        if self._rules.joker == "free":
            return open_, not own_box
        return own_box or open_ & ~self._left_boxes or open_, not own_box

    def earns_extra(self, trick: int, points: int) -> bool:
        """Tell whether this entry makes later dice that are all alike earn the extra bonus."""
        return bool(points and self._rules.extra_bonus) and trick_sets.has(self._alike_box, trick)

    def extra_bonus(self, face: int, is_earned: bool) -> int:
        return self._rules.extra_bonus if face and is_earned else 0
