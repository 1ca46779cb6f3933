"""Scoring says what a roll may be scored as, and what that does to a card."""

from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from yakcli.core.dice import Dice
from yakcli.games.scorecard import cross, trick_sets
from yakcli.games.scorecard.bonus import LeftBonus
from yakcli.games.scorecard.joker import Joker
from yakcli.games.scorecard.patterns import points_for
from yakcli.games.scorecard.rules import ScorecardRules
from yakcli.games.scorecard.trick_sets import TrickSet

Offer = tuple[int, int]  # A trick, and the points that some dice would score in it.


class CardState(Struct, frozen=True):
    """A card's state is all of it that bears on the points still to come."""

    open: TrickSet
    need: int  # What the left bonus still needs, as LeftBonus counts it.
    extra_earned: bool  # Whether dice that are all alike now earn the extra bonus.


class Scoring:
    """Tricks go by their index in card order, and a crossed trick is one with 0 points."""

    def __init__(self, rules: ScorecardRules) -> None:
        self.rules = rules
        self.names = rules.order
        self.tricks = [rules.tricks[name] for name in rules.order]
        self.index = {name: trick for trick, name in enumerate(rules.order)}
        self.left_count = sum(trick.column == "left" for trick in self.tricks)
        self.bonus, self.joker = LeftBonus(rules), Joker(rules)
        self.fresh = CardState(trick_sets.first(len(self.names)), self.bonus.first_need, False)
        self.points = lru_cache(maxsize=8192)(self._points)
        self.offers = lru_cache(maxsize=8192)(self._offers)

    def _points(self, dice: Dice, as_joker: bool) -> tuple[int, ...]:
        """Return the points of sorted dice in each trick."""
        return tuple([points_for(trick, dice, as_joker) for trick in self.tricks])

    def _offers(self, dice: Dice, as_joker: bool) -> tuple[Offer, ...]:
        """Return what sorted dice could be scored as, if every trick could be used."""
        may_miss, points = cross.is_chosen(self.rules), self.points(dice, as_joker)
        return tuple([offer for offer in enumerate(points) if may_miss or offer[1]])

    def usable(self, face: int, open_: TrickSet) -> tuple[TrickSet, bool]:
        """Return the tricks that this turn may fill, and whether its dice are a joker.

        `face` is Joker.face_of the dice. With 0, these are also the tricks that a pass may cross.
        """
        return self.joker.usable(face, open_)

    def crossable(self, open_: TrickSet) -> tuple[int, ...]:
        return trick_sets.members(self.usable(0, open_)[0])

    def options(self, dice: Dice, open_: TrickSet) -> list[Offer]:
        """List what sorted dice may be scored as, in card order. With none, the player passes."""
        usable, as_joker = self.usable(self.joker.face_of(dice), open_)
        return [offer for offer in self.offers(dice, as_joker) if trick_sets.has(usable, offer[0])]

    def possible_points(self, rolls: Sequence[Dice]) -> list[list[int]]:
        """List by trick all that a cross or one of these rolls can put in its box, ascending."""
        scores = [self.points(dice, False) for dice in rolls]
        scores += [self.points(dice, True) for dice in rolls if self.joker.face_of(dice)]
        return [sorted({0, *points}) for points in zip(*scores, strict=True)]

    def extra_bonus(self, dice: Dice, state: CardState) -> int:
        return self.joker.extra_bonus(self.joker.face_of(dice), state.extra_earned)

    def fill(self, state: CardState, trick: int, points: int) -> tuple[CardState, int]:
        """Return the state after a trick is scored or crossed, and any bonus that this pays."""
        open_ = trick_sets.without(state.open, trick_sets.only(trick))
        need, paid = self.bonus.after(state.need, open_, trick, points)
        is_earned = state.extra_earned or self.joker.earns_extra(trick, points)
        return CardState(open_, need, is_earned), paid

    def state_of(self, boxes: Sequence[int | None]) -> CardState:
        state = self.fresh
        for trick, points in enumerate(boxes):
            if points is not None:
                state = self.fill(state, trick, points)[0]
        return state
