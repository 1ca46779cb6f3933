"""Scoring on a card: patterns, crosses, the bonus and the joker.

A cross fills a trick with 0 points. Either the player chooses it, or it is random. With the random
cross, only an achieved trick can be scored. A player whose dice achieve none passes, and one of the
tricks that the turn could have used is crossed, each with equal probability.
"""

from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from itertools import pairwise

from msgspec import Struct

from yakcli.core.dice import BLANK, Dice, Die
from yakcli.games.patterns import Pattern, best_match
from yakcli.games.scorecard import trick_sets
from yakcli.games.scorecard.rules import (
    ScorecardRules,
    Trick,
    all_alike_trick,
    max_points,
    rules_of_round,
)
from yakcli.games.scorecard.trick_sets import TrickSet

Offer = tuple[int, int]  # A trick, and the points that some dice would score in it.


def points_for(trick: Trick, die: Die, dice: Dice, as_joker: bool, on_first_throw: bool) -> int:
    """Return a trick's points, or 0 if the dice miss it."""
    matching = best_match(trick.patterns, dice, die.suits)
    if matching is None and as_joker:
        matching = best_match(_for_a_joker(trick.patterns), dice, die.suits)
    if matching is None:
        return 0
    points = trick.points_in(1)
    if isinstance(points, str):
        points = matching if points == "matching" else sum(dice)
    return trick.with_extras(points, on_first_throw)


def _for_a_joker(patterns: Sequence[Pattern]) -> list[Pattern]:
    """Return what is left to match, as a joker counts as any groups or run."""
    return [
        Pattern(any=True, same_suit=pattern.same_suit, total=pattern.total)
        for pattern in patterns
        if pattern.groups or pattern.run
    ]


def is_cross_chosen(rules: ScorecardRules) -> bool:
    """Tell whether a trick that the dice miss may be scored, for 0."""
    return rules.cross == "choose"


class LeftBonus:
    """The left column's bonus, for reaching a total or for scoring all of its tricks.

    The left column is the upper section of other games. A card's `need` is the number of points
    that the column still lacks for the highest tier, or 1 if the bonus needs all of its tricks.
    Each tier pays its increase when it is reached. The need is 0 once no more can be paid.
    """

    def __init__(self, rules: ScorecardRules) -> None:
        left = [trick for trick in rules.tricks.values() if trick.column == "left"]
        self.tiers = rules.bonus.tiers if rules.bonus else []
        self.needs_all = bool(rules.bonus and self.tiers and rules.bonus.needs == "all")
        self.first_need, self.max_points = self.tiers[-1] if self.tiers else (0, 0)
        # By left total: the bonus that it earns, and what it lacks for the next tier.
        self._earned: list[int] = []
        self._lacking: list[int] = []
        for (reached, earned), (following, _) in pairwise([(0, 0), *self.tiers]):
            self._earned += [earned] * (following - reached)
            self._lacking += range(following - reached, 0, -1)
        self.trick_count = len(left) if self.tiers else 0  # These come first on the card.
        self._boxes = trick_sets.first(self.trick_count)
        maxima = [max_points(rules, trick) for trick in left]
        self._max_points_in = cache(
            lambda boxes: sum(maxima[index] for index in trick_sets.members(boxes))
        )

    def after(self, need: int, still_open: TrickSet, trick: int, points: int) -> tuple[int, int]:
        """Return the card's `need` after a trick is filled, and the bonus that this pays."""
        if not need or trick >= self.trick_count:
            return need, 0
        still_open &= self._boxes
        if self.needs_all:
            return (need, 0) if points and still_open else (0, self.max_points if points else 0)
        before = self.first_need - need
        if points >= need:
            return 0, self.max_points - self._earned[before]
        is_in_reach = self._lacking[before + points] <= self._max_points_in(still_open)
        paid = self._earned[before + points] - self._earned[before]
        return (need - points if is_in_reach else 0), paid


class Joker:
    """The joker and the extra bonus, for dice that are all alike once their trick is filled."""

    def __init__(self, rules: ScorecardRules) -> None:
        self._rules = rules
        alike = all_alike_trick(rules) if rules.joker != "none" or rules.extra_bonus else None
        self._alike_box = 0 if alike is None else trick_sets.only(rules.order.index(alike))
        left = [trick for trick in rules.tricks.values() if trick.column == "left"]
        self._left_boxes = trick_sets.first(len(left))
        self.is_in_play = alike is not None  # Whether the rules have a joker or an extra bonus.
        faces = [face for face in rules.die.distinct if face != BLANK and self.is_in_play]
        self.rolls = [(face,) * rules.dice for face in faces]  # Those that these rules apply to.
        # The first left trick of each face.
        self._own_box = {
            left[index].face: trick_sets.only(index) for index in reversed(range(len(left)))
        }

    def face_of(self, dice: Dice) -> int:
        """Return the face if the dice are all alike and `is_in_play` holds, and otherwise 0.

        Blanks match nothing, and their face is 0 too.
        """
        return dice[0] if self.is_in_play and dice.count(dice[0]) == len(dice) else 0

    def usable(self, face: int, open_: TrickSet) -> tuple[TrickSet, bool]:
        """Return the tricks that dice may fill, and whether they are a joker. See `face_of`."""
        if not face or open_ & self._alike_box or self._rules.joker == "none":
            return open_, False
        own_box = open_ & self._own_box.get(face, 0)
        if self._rules.joker == "free":
            return open_, not own_box
        right_boxes = trick_sets.without(open_, self._left_boxes)
        return own_box or right_boxes or open_, not own_box

    def earns_extra(self, trick: int, points: int) -> bool:
        """Tell whether this entry makes later dice that are all alike earn the extra bonus."""
        return bool(points and self._rules.extra_bonus) and trick_sets.has(self._alike_box, trick)

    def extra_bonus(self, face: int, is_earned: bool) -> int:
        return self._rules.extra_bonus if face and is_earned else 0


class CardState(Struct, frozen=True):
    """The part of a card that affects its future points."""

    open: TrickSet
    need: int  # What the left bonus still needs, as LeftBonus counts it.
    extra_earned: bool  # Whether dice that are all alike now earn the extra bonus.


class Scoring:
    """The scoring of one round: what a roll may be scored as, and how that changes a card.

    Tricks are identified by their index on the card.
    """

    def __init__(
        self, whole_game: ScorecardRules, round_: int = 1, first_round: "Scoring | None" = None
    ) -> None:
        self._whole_game, self._round, self._first_round = whole_game, round_, first_round or self
        self.rules = rules = rules_of_round(whole_game, round_)
        self.die = whole_game.die
        self.is_in_order = rules.fill == "in-order"
        self.has_first_throw_bonus = any(trick.first_throw for trick in rules.tricks.values())
        self.names = rules.order
        self.tricks = [rules.tricks[name] for name in rules.order]
        self.index = {name: trick for trick, name in enumerate(rules.order)}
        self.left_count = sum(trick.column == "left" for trick in self.tricks)
        self.bonus, self.joker = LeftBonus(rules), Joker(rules)
        all_tricks = trick_sets.first(len(self.names))
        self.blank_state = CardState(all_tricks, self.bonus.first_need, extra_earned=False)
        # As Joker.usable. With a face of 0, its tricks are also those that a pass may cross.
        self.usable = self._usable_in_order if self.is_in_order else self.joker.usable
        self.points = lru_cache(maxsize=8192)(self._points)
        self.offers = lru_cache(maxsize=8192)(self._offers)

    @cached_property
    def next_round(self) -> "Scoring":
        """The next round's scoring. It is this object if no trick's points change."""
        points_rules = [trick.points for trick in self._whole_game.tricks.values()]
        if any(isinstance(points, tuple) and len(points) > self._round for points in points_rules):
            return Scoring(self._whole_game, self._round + 1, self._first_round)
        return self

    @property
    def max_box_points(self) -> int:
        """An upper bound on the points of any one box."""
        return max(max_points(self.rules, trick) for trick in self.tricks)

    def of_round(self, round_: int) -> "Scoring":
        """Return the scoring of any round of the same game."""
        scoring = self._first_round
        for _ in range(round_ - 1):
            scoring = scoring.next_round
        return scoring

    def _points(self, dice: Dice, as_joker: bool, on_first_throw: bool) -> tuple[int, ...]:
        """Return the points of sorted dice in each trick."""
        if on_first_throw and not self.has_first_throw_bonus:
            return self.points(dice, as_joker, False)
        return tuple(
            [points_for(trick, self.die, dice, as_joker, on_first_throw) for trick in self.tricks]
        )

    def _offers(self, dice: Dice, as_joker: bool, on_first_throw: bool) -> tuple[Offer, ...]:
        """Return what sorted dice could be scored as, if every trick could be used."""
        may_miss, points = is_cross_chosen(self.rules), self.points(dice, as_joker, on_first_throw)
        return tuple([offer for offer in enumerate(points) if may_miss or offer[1]])

    @property
    def throw_kinds(self) -> tuple[bool, ...]:
        """The values of `on_first_throw` that a turn can have and that score differently."""
        return (True, False) if self.has_first_throw_bonus and self.rules.throws > 1 else (True,)

    def _usable_in_order(self, face: int, open_: TrickSet) -> tuple[TrickSet, bool]:
        return trick_sets.lowest(open_), self.joker.usable(face, open_)[1]

    def crossable(self, open_: TrickSet) -> tuple[int, ...]:
        """List the tricks that a pass may cross."""
        return trick_sets.members(self.usable(0, open_)[0])

    def options(self, dice: Dice, open_: TrickSet, on_first_throw: bool) -> list[Offer]:
        """List what sorted dice may be scored as, in card order. If nothing, the player passes."""
        usable, as_joker = self.usable(self.joker.face_of(dice), open_)
        offers = self.offers(dice, as_joker, on_first_throw)
        return [offer for offer in offers if trick_sets.has(usable, offer[0])]

    def extra_bonus(self, dice: Dice, state: CardState) -> int:
        return self.joker.extra_bonus(self.joker.face_of(dice), state.extra_earned)

    def fill(self, state: CardState, trick: int, points: int) -> tuple[CardState, int]:
        """Return the state after a trick is scored or crossed, and any bonus that this pays."""
        open_ = trick_sets.without(state.open, trick_sets.only(trick))
        need, paid = self.bonus.after(state.need, open_, trick, points)
        is_earned = state.extra_earned or self.joker.earns_extra(trick, points)
        return CardState(open_, need, is_earned), paid

    def state_of(self, boxes: Sequence[int | None]) -> CardState:
        state = self.blank_state
        for trick, points in enumerate(boxes):
            if points is not None:
                state = self.fill(state, trick, points)[0]
        return state


class Scorecard(Struct, frozen=True):
    """One player's card in the current round, and the totals of earlier rounds."""

    boxes: tuple[int | None, ...]  # Each trick's points: 0 if crossed, None if open.
    state: CardState
    bonus: int = 0
    extra_bonus: int = 0
    total: int = 0  # Over all rounds.
    rounds: tuple[int, ...] = ()  # The totals of the finished rounds.

    @property
    def turns(self) -> int:
        """The number of turns that the player has had, over all rounds."""
        return len(self.boxes) * (len(self.rounds) + 1) - self.boxes.count(None)

    @property
    def round_total(self) -> int:
        return self.total - sum(self.rounds)

    def filled(self, scoring: Scoring, trick: int, points: int, extra: int = 0) -> "Scorecard":
        """Return the card with a trick filled, and with an extra bonus of `extra`."""
        state, paid = scoring.fill(self.state, trick, points)
        boxes = list(self.boxes)
        boxes[trick] = points
        return Scorecard(
            boxes=tuple(boxes),
            state=state,
            bonus=self.bonus + paid,
            extra_bonus=self.extra_bonus + extra,
            total=self.total + points + paid + extra,
            rounds=self.rounds,
        )


def blank_card(scoring: Scoring) -> Scorecard:
    return Scorecard((None,) * len(scoring.names), scoring.blank_state)
