"""The scorecard implementation of `Ruleset`."""

from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from typing import Any

from msgspec import Struct, defstruct

from yakcli.core.dice import Dice, WrongDice, wrong_count
from yakcli.core.errors import option
from yakcli.core.family import PaperCard, RollScore, Rows, Ruleset, Seat, TotalRange
from yakcli.games import patterns
from yakcli.games.scorecard import parsing, text
from yakcli.games.scorecard.pad import ScorecardPad
from yakcli.games.scorecard.position import ScorecardPosition
from yakcli.games.scorecard.roll_search import Rolls, can_miss, possible_totals
from yakcli.games.scorecard.rules import (
    MAX_DICE,
    ScorecardRules,
    Trick,
    impossible_trick,
    max_points,
    validate_rules,
    without_wording,
)
from yakcli.games.scorecard.scoring import (
    Scorecard,
    Scoring,
    blank_card,
    is_cross_chosen,
    points_for,
)
from yakcli.games.scorecard.tricks import ScorecardTricks


class ScorecardPlayer(Struct, omit_defaults=True):
    """A player of a scorecard game.

    `card` has each trick's points in this round: 0 if it is crossed, and null if it is open. The
    bonuses are this round's too. `total` covers all rounds, and `rounds` has the totals of the
    finished ones.
    """

    name: str
    total: int
    card: dict[str, int | None]  # `players_json` puts a struct here, which encodes the same.
    crossed: list[str]
    bonus: int
    extra_bonus: int
    rounds: list[int]
    bot: str | None = None


class ScorecardTurn(Struct):
    """The current turn. `held` has the held faces, and `held_at` their positions from 1."""

    player: str
    round: int
    number: int
    rolls_left: int
    dice: list[int]
    held: list[int]
    held_at: list[int]


def _card_type(names: Sequence[str]) -> Any:
    """Return a struct type that encodes as a player's `card`. It fills faster than a dict."""
    fields = {f"box{index}": name for index, name in enumerate(names)}
    return defstruct("Card", fields, rename=fields)


class ScorecardRuleset(Ruleset[ScorecardPosition]):
    rules: ScorecardRules
    worded_rules: ScorecardRules
    rules_type = ScorecardRules
    player_json_type = ScorecardPlayer
    turn_json_type = ScorecardTurn
    default_preset = "yakzee"
    parse_move = staticmethod(parsing.parse_move)
    narrate = staticmethod(text.narrate)

    def __init__(self, rules: ScorecardRules) -> None:
        rules = validate_rules(rules)
        super().__init__(without_wording(rules))
        self.worded_rules = rules
        self.die = rules.die
        self.scoring = Scoring(rules)
        has_choice_of_box = len(rules.order) > 1 and not self.scoring.is_in_order
        self.has_decisions = rules.throws > 1 or has_choice_of_box
        self.tricks = ScorecardTricks(rules, self.scoring)
        self.pad = ScorecardPad(rules)
        self.dice_names = [f"die{index + 1}" for index in range(rules.dice)]
        self.score_columns = rules.order
        self._card_type = _card_type(rules.order)

    def scoring_in(self, round_: int) -> Scoring:
        return self.scoring.of_round(round_)

    @property
    def scorings(self) -> list[Scoring]:
        """The scoring of each round of the game."""
        return [self.scoring_in(round_) for round_ in range(1, self.rules.rounds + 1)]

    @cached_property
    def total_range(self) -> TotalRange:
        """Add up each box's worst and best. A `good` game has no extra bonus."""
        lowest = good = 0
        for scoring in self.scorings:
            lowest += sum(worst_score(scoring, trick) for trick in scoring.tricks)
            best = blank_card(scoring)
            for index, trick in enumerate(scoring.tricks):
                best = best.filled(scoring, index, _best_score(scoring, trick))
            good += best.total
        extra_bonuses = self.rules.rounds * (len(self.rules.order) - 1)
        return TotalRange(lowest, good + extra_bonuses * self.rules.extra_bonus, good)

    def start(self, players: int) -> ScorecardPosition:
        return ScorecardPosition(self.scoring, (blank_card(self.scoring),) * players)

    def title(self, name: str) -> str:
        return self.worded_rules.title(name) if name in self.rules.tricks else name

    def explain(self) -> list[str | Rows]:
        return text.explain(self.worded_rules)

    def paper_cards(self) -> list[PaperCard]:
        rules = self.worded_rules
        return [text.paper_card(rules, round_) for round_ in range(1, rules.rounds + 1)]

    def players_json(
        self, position: ScorecardPosition, seats: Sequence[Seat], secrets_of: Container[int]
    ) -> list[ScorecardPlayer]:
        return list(map(self._player_json, seats, position.cards))

    def _player_json(self, seat: Seat, card: Scorecard) -> ScorecardPlayer:
        names, boxes = self.rules.order, card.boxes
        crossed = [names[i] for i, points in enumerate(boxes) if points == 0] if 0 in boxes else []
        return ScorecardPlayer(
            name=seat.name,
            total=card.total,
            card=self._card_type(*boxes),
            crossed=crossed,
            bonus=card.bonus,
            extra_bonus=card.extra_bonus,
            rounds=list(card.rounds),
            bot=seat.bot,
        )

    def turn_json(self, position: ScorecardPosition, seats: Sequence[Seat]) -> ScorecardTurn | None:
        if position.over:
            return None
        held, held_at = [], []
        for index in position.held:
            held.append(position.dice[index])
            held_at.append(index + 1)
        return ScorecardTurn(
            player=seats[position.mover].name,
            round=position.round,
            number=position.number,
            rolls_left=position.rolls_left,
            dice=list(position.dice),
            held=held,
            held_at=held_at,
        )

    def read_roll(self, typed: str) -> Dice:
        dice = self.rules.die.read(typed)
        if len(dice) != self.rules.dice:
            # One die too many suggests other rules. More than that is probably two rolls.
            is_one_more = len(dice) == self.rules.dice + 1 <= MAX_DICE
            setting = option("settings", f"dice={len(dice)}", flag="--set")
            advice = f"to play with more, add {setting}" if is_one_more else ""
            raise WrongDice(wrong_count(len(dice), self.rules.dice), advice)
        return dice

    def score_roll(self, dice: Dice, round_: int = 1, on_first_throw: bool = False) -> RollScore:
        is_first = on_first_throw or self.rules.throws == 1
        points = self.scoring_in(round_).points(tuple(sorted(dice)), False, is_first)
        achieved = [pair for pair in zip(self.rules.order, points, strict=True) if pair[1]]
        achieved.sort(key=lambda pair: -pair[1])
        json = {"dice": dice, "scores": dict(achieved)}
        return RollScore(json, max(points), achieved, [score or None for score in points])

    def require_playable(self) -> None:
        """Refuse a trick that no roll achieves, where counting dice and faces does not show it."""
        rolls = Rolls(self.rules.dice, self.rules.die, max_alike=self.rules.dice)
        for name, trick in self.rules.tricks.items():
            for pattern, path in patterns.with_paths(trick, f"tricks.{name}"):
                is_in_doubt = pattern.has_conditions or pattern.exactly
                if is_in_doubt and not possible_totals((pattern,), rolls, False):
                    raise impossible_trick(self.rules, pattern, path)

    def unused_rules(self, default: ScorecardRules) -> Iterator[tuple[str, str]]:
        rules, scoring = self.rules, self.scoring
        if len(rules.tricks) == 1:
            if rules.joker != "none":
                yield "joker", "the card has only one trick"
            if rules.extra_bonus:
                yield "extra_bonus", "the card has only one trick"
        elif rules.joker == "free" and all(
            scoring.points(dice, True, True) == scoring.points(dice, False, True)
            for dice in scoring.joker.rolls
        ):
            yield "joker", "dice that are all alike achieve the same tricks without it"
        if scoring.bonus.tiers and not scoring.bonus.needs_all:
            left = rules.order[: scoring.left_count]
            maximum = sum(_best_score(scoring, rules.tricks[name]) for name in left)
            if maximum < scoring.bonus.first_need:
                key = "bonus" if maximum < scoring.bonus.tiers[0][0] else "the last of bonus.needs"
                yield key, f"the left column cannot total more than {maximum}"


def worst_score(scoring: Scoring, trick: Trick) -> int:
    """Return a lower bound on what a filled box holds."""
    rules = scoring.rules
    rolls = Rolls(rules.dice, rules.die, max_alike=rules.dice)
    may_force_a_cross = rules.joker == "forced" and not is_cross_chosen(rules)
    if may_force_a_cross or can_miss(trick.patterns, rolls):
        return 0
    points = trick.points_in(1)
    if isinstance(points, str):
        points = min(possible_totals(trick.patterns, rolls, matching=points == "matching"))
    return trick.with_extras(points, on_first_throw=rules.throws == 1)


def _best_score(scoring: Scoring, trick: Trick) -> int:
    """Return the most that any roll scores in a trick."""
    rules = scoring.rules
    if not isinstance(trick.points, str):
        return max_points(rules, trick)
    rolls = Rolls(rules.dice, rules.die, max_alike=rules.dice)
    totals = possible_totals(trick.patterns, rolls, matching=trick.points == "matching")
    jokers = scoring.joker.rolls if rules.joker != "none" else []
    joker_scores = [
        points_for(trick, rules.die, dice, as_joker=True, on_first_throw=True) for dice in jokers
    ]
    return max([trick.with_extras(max(totals, default=0), on_first_throw=True), *joker_scores])
