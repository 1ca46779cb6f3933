"""Scoring says what a roll may be scored as, and what that does to a card."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

from msgspec import Struct

from yakcli.core.dice import Dice
from yakcli.games.scorecard import cross, trick_sets
from yakcli.games.scorecard.bonus import LeftBonus
from yakcli.games.scorecard.joker import Joker
from yakcli.games.scorecard.patterns import points_for
from yakcli.games.scorecard.rules import ScorecardRules, in_round
from yakcli.games.scorecard.trick_sets import TrickSet

Offer = tuple[int, int]  # A trick, and the points that some dice would score in it.


class CardState(Struct, frozen=True):
    """A card's state is all of it that bears on the points still to come."""

    open: TrickSet
    need: int  # What the left bonus still needs, as LeftBonus counts it.
    extra_earned: bool  # Whether dice that are all alike now earn the extra bonus.


class Scoring:
    """A scoring is of one round. Tricks go by their index, and a cross is a trick with 0 points."""

    def __init__(
        self, whole_game: ScorecardRules, round_: int = 1, first: "Scoring | None" = None
    ) -> None:
        self._whole_game, self._round, self._first = whole_game, round_, first or self
        self.rules = rules = in_round(whole_game, round_)
        self.is_in_order = rules.fill == "in-order"
        self._first_throw_pays = any(trick.first_throw for trick in rules.tricks.values())
        self.names = rules.order
        self.tricks = [rules.tricks[name] for name in rules.order]
        self.index = {name: trick for trick, name in enumerate(rules.order)}
        self.left_count = sum(trick.column == "left" for trick in self.tricks)
        self.bonus, self.joker = LeftBonus(rules), Joker(rules)
        self.fresh = CardState(trick_sets.first(len(self.names)), self.bonus.first_need, False)
        self.points = lru_cache(maxsize=8192)(self._points)
        self.offers = lru_cache(maxsize=8192)(self._offers)

    @cached_property
    def next_round(self) -> "Scoring":
        """Return the next round's scoring, which is this one once no trick's points change."""
        worths = [trick.points for trick in self._whole_game.tricks.values()]
        if any(isinstance(each, tuple) and len(each) > self._round for each in worths):
            return Scoring(self._whole_game, self._round + 1, self._first)
        return self

    def of_round(self, round_: int) -> "Scoring":
        """Return the scoring of any round of the same game."""
        scoring = self._first
        for _ in range(round_ - 1):
            scoring = scoring.next_round
        return scoring

    def _points(self, dice: Dice, as_joker: bool, on_first_throw: bool) -> tuple[int, ...]:
        """Return the points of sorted dice in each trick."""
        if on_first_throw and not self._first_throw_pays:
            return self.points(dice, as_joker, False)
        return tuple([points_for(trick, dice, as_joker, on_first_throw) for trick in self.tricks])

    def _offers(self, dice: Dice, as_joker: bool, on_first_throw: bool) -> tuple[Offer, ...]:
        """Return what sorted dice could be scored as, if every trick could be used."""
        may_miss, points = cross.is_chosen(self.rules), self.points(dice, as_joker, on_first_throw)
        return tuple([offer for offer in enumerate(points) if may_miss or offer[1]])

    @property
    def throw_kinds(self) -> tuple[bool, ...]:
        """List the values that `on_first_throw` can have in a turn, where it makes a difference."""
        return (True, False) if self._first_throw_pays and self.rules.throws > 1 else (True,)

    def usable(self, face: int, open_: TrickSet) -> tuple[TrickSet, bool]:
        """Return the tricks that this turn may fill, and whether its dice are a joker.

        `face` is Joker.face_of the dice. With 0, these are also the tricks that a pass may cross.
        """
        if self.is_in_order:
            return trick_sets.lowest(open_), self.joker.usable(face, open_)[1]
        return self.joker.usable(face, open_)

    def crossable(self, open_: TrickSet) -> tuple[int, ...]:
        return trick_sets.members(self.usable(0, open_)[0])

    def options(self, dice: Dice, open_: TrickSet, on_first_throw: bool) -> list[Offer]:
        """List what sorted dice may be scored as, in card order. With none, the player passes."""
        usable, as_joker = self.usable(self.joker.face_of(dice), open_)
        offers = self.offers(dice, as_joker, on_first_throw)
        return [offer for offer in offers if trick_sets.has(usable, offer[0])]

    def possible_points(self, rolls: Sequence[Dice]) -> list[list[int]]:
        """List by trick all that a cross or one of these rolls can put in its box, ascending."""
        scores = [
            self.points(dice, as_joker, on_first_throw)
            for dice in rolls
            for as_joker in ((False, True) if self.joker.face_of(dice) else (False,))
            for on_first_throw in self.throw_kinds
        ]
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
