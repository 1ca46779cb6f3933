"""What a roll may be scored as, and what that does to a card. The solver calls this too."""

from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from yakcli.core.dice import Dice
from yakcli.games.scorecard.patterns import points_for
from yakcli.games.scorecard.rules import ScorecardRules, all_alike_trick, most_points


class CardState(Struct, frozen=True):
    """All of a card that bears on the points still to come."""

    open: int  # A bit for each open trick, in card order.
    # The left points that the bonus still needs, or 1 for "all tricks". 0: no bonus is to come.
    need: int
    extra_earned: bool  # Whether dice that are all alike now earn the extra bonus.


class Scoring:
    """Tricks go by their index in card order, and a crossed trick is one with 0 points."""

    def __init__(self, rules: ScorecardRules) -> None:
        self.rules = rules
        self.names = rules.order
        self.tricks = [rules.tricks[name] for name in rules.order]
        self.index = {name: trick for trick, name in enumerate(rules.order)}
        self.left_count = sum(trick.column == "left" for trick in self.tricks)
        self.left_bits = (1 << self.left_count) - 1
        alike = all_alike_trick(rules) if rules.joker != "none" or rules.extra_bonus else None
        self._alike_bit = 0 if alike is None else 1 << self.index[alike]
        self._left_box = {
            self.tricks[trick].face: 1 << trick for trick in reversed(range(self.left_count))
        }
        self.points = lru_cache(maxsize=8192)(self._points)
        self.open_tricks = lru_cache(maxsize=8192)(self._open_tricks)
        self._most_left = lru_cache(maxsize=None)(self._count_most_left)
        needs = rules.bonus.needs if rules.bonus and rules.bonus.points else 0
        self.fresh = CardState((1 << len(self.names)) - 1, 1 if needs == "all" else needs, False)

    def _points(self, dice: Dice, joker: bool) -> tuple[int, ...]:
        return tuple(points_for(trick, dice, joker) for trick in self.tricks)

    def _open_tricks(self, bits: int) -> tuple[int, ...]:
        return tuple(trick for trick in range(len(self.names)) if bits >> trick & 1)

    def _count_most_left(self, bits: int) -> int:
        return sum(most_points(self.rules, self.tricks[trick]) for trick in self.open_tricks(bits))

    def is_special(self, dice: Dice) -> bool:
        """Whether the joker or the extra bonus can apply to these dice."""
        return bool(self._alike_bit) and dice.count(dice[0]) == len(dice)

    def joker_case(self, face: int, open_: int) -> tuple[int, bool]:
        """For dice that all show `face`: the tricks that may be used, and if they are a joker."""
        if self.rules.joker == "none" or open_ & self._alike_bit:
            return open_, False
        own_box = open_ & self._left_box.get(face, 0)
        if self.rules.joker == "free":
            return open_, not own_box
        return own_box or open_ & ~self.left_bits or open_, not own_box

    def options(self, dice: Dice, open_: int) -> list[tuple[int, int]]:
        """The tricks that sorted dice may be scored in, with their points."""
        joker = False
        if self.is_special(dice):
            open_, joker = self.joker_case(dice[0], open_)
        points, choose = self.points(dice, joker), self.rules.cross == "choose"
        return [(t, points[t]) for t in self.open_tricks(open_) if choose or points[t]]

    def possible_points(self, rolls: Sequence[Dice]) -> list[list[int]]:
        """By trick, all that a cross or one of these rolls can put in its box, ascending."""
        scores = [self.points(dice, False) for dice in rolls]
        scores += [self.points(dice, True) for dice in rolls if self.is_special(dice)]
        return [sorted({0, *points}) for points in zip(*scores, strict=True)]

    def extra_bonus(self, dice: Dice, state: CardState) -> int:
        return self.rules.extra_bonus if state.extra_earned and self.is_special(dice) else 0

    def earns_extra(self, trick: int, points: int) -> bool:
        return bool(points and self.rules.extra_bonus and 1 << trick == self._alike_bit)

    def fill(self, state: CardState, trick: int, points: int) -> tuple[CardState, int]:
        """The card after a trick is scored or crossed, and any bonus that this pays."""
        open_, need, paid = state.open & ~(1 << trick), state.need, 0
        bonus = self.rules.bonus
        if need and bonus and trick < self.left_count:
            left = open_ & self.left_bits
            if bonus.needs == "all":
                won, lost = bool(points) and not left, not points
            else:
                need -= points
                won, lost = need <= 0, need > self._most_left(left)
            paid = bonus.points if won else 0
            need = 0 if won or lost else need
        return CardState(open_, need, state.extra_earned or self.earns_extra(trick, points)), paid

    def state_of(self, boxes: Sequence[int | None]) -> CardState:
        state = self.fresh
        for trick, points in enumerate(boxes):
            if points is not None:
                state = self.fill(state, trick, points)[0]
        return state
