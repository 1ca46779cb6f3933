"""ZAZZ cards, and the moves of ZAZZ other than `Roll` and `Pass`.

A card that re-rolls says so in its name: may-d4, must-2, must-d4-d6. Any other card has an effect,
which the rules give under `cards.effects`.
"""

import re
from itertools import combinations
from typing import Any, TypeVar

from msgspec import Struct

from yakcli.core.dice import Dice
from yakcli.core.errors import BadInput
from yakcli.core.moves import Move, MoveJson
from yakcli.core.text import counted, joined, listed, noun_for, quoted, suggestion
from yakcli.games.zazz.rules import MAX_CARDS, EffectKeys, ZazzRules
from yakcli.games.zazz.scoring import Part, Throws, can_show

_MAX_NAME_LENGTH = 30
_Points = TypeVar("_Points")  # One score, or a NumPy array of them.

Pile = tuple[str, ...]  # Always sorted: cards are drawn at random, so a pile has no order.


class CardEffect(Struct, frozen=True):
    """What a card does other than re-roll: it turns some dice, and then changes the score."""

    turns: tuple[tuple[str, Dice], ...] = ()  # Each die's name, and the faces that it is turned to.
    times: int = 1
    plus: int = 0

    def dice_after(self, throws: Throws, dice: Dice) -> Dice:
        return throws.with_faces(dice, dict(self.turns)) if self.turns else dice

    def rescored(self, points: _Points) -> _Points:
        """Change the score of the turned dice, never to below 0. This works on arrays too."""
        before: Any = points
        changed = before * self.times + self.plus
        after: _Points = changed * (changed > 0)
        return after

    def points_after(self, throws: Throws, dice: Dice) -> int:
        """Return what a throw scores once the card is played on it."""
        return self.rescored(throws.points(self.dice_after(throws, dice)))

    @property
    def words(self) -> str:
        """What it tells its player to do, as in "double the score"."""
        steps = [f"turn the {name} to {joined(faces, ',')}" for name, faces in self.turns]
        if self.times != 1:
            verbs = {0: "cancel the score", 2: "double the score", 3: "triple the score"}
            steps.append(verbs.get(self.times, f"multiply the score by {self.times}"))
        if self.plus:
            amount = f"{abs(self.plus)} {noun_for(abs(self.plus), 'point')}"
            steps.append(f"add {amount}" if self.plus > 0 else f"take off {amount}")
        return listed(steps)


NO_EFFECT = CardEffect()


class PlayCard(Move, frozen=True):
    """A move that plays a card, after which the throw is scored.

    Either the dice in `reroll` are thrown again, or there are none and the card has an `effect`.
    """

    verb = "card"
    card: str
    reroll: tuple[str, ...]
    is_chosen: bool  # Whether the player picks these dice, or the card names them.
    effect: CardEffect = NO_EFFECT

    @property
    def arguments(self) -> tuple[str, ...]:
        return (self.card, *self.reroll) if self.is_chosen else (self.card,)

    @property
    def words(self) -> str:
        return f"re-roll the {listed(self.reroll)}" if self.reroll else self.effect.words

    def to_json(self) -> MoveJson:
        effect = self.effect
        if self.reroll:
            return MoveJson(self.text, card=self.card, reroll=list(self.reroll))
        turns = {die: list(faces) for die, faces in effect.turns}
        return MoveJson(
            self.text,
            card=self.card,
            reroll=[],
            effect={"set": turns, "times": effect.times, "plus": effect.plus},
        )


class PadThrow(Move, frozen=True):
    """A whole turn entered on the pad: the points that it scored, after any card."""

    verb = "score"
    is_from_pad = True
    points: int

    @property
    def arguments(self) -> tuple[str, ...]:
        return (str(self.points),)


def rerolled_by(move: Move) -> tuple[str, ...]:
    return move.reroll if isinstance(move, PlayCard) else ()


def effect_of(move: Move | None) -> CardEffect:
    return move.effect if isinstance(move, PlayCard) else NO_EFFECT


def dice_changed_by(move: Move | None) -> tuple[str, ...]:
    """Return the names of the dice that a move re-rolls or turns."""
    return (*move.reroll, *dict(move.effect.turns)) if isinstance(move, PlayCard) else ()


def parts_with_card(throws: Throws, dice: Dice, move: Move | None) -> list[Part]:
    """List the terms of a throw's score from its final dice, with any change that a card made."""
    parts, points = throws.parts(dice), throws.points(dice)
    if isinstance(move, PlayCard) and (change := move.effect.rescored(points) - points):
        return [*parts, Part("card", move.card, change)]
    return parts


class CardKind(Struct, frozen=True):
    """The cards of one name: how many there are, and the ways to play one."""

    may: bool  # A MAY card can be declined, and a MUST card cannot.
    copies: int
    action: str  # What it does, as in "re-roll any two dice".
    plays: tuple[PlayCard, ...]

    @property
    def words(self) -> str:
        """What the card says, as in "may re-roll any two dice"."""
        return f"{'may' if self.may else 'must'} {self.action}"


def kinds_in_play(rules: ZazzRules) -> dict[str, CardKind]:
    """Return each kind of card by name, in order. Combat leaves out the MAY cards."""
    mode, deck = rules.cards.mode, rules.cards.deck
    effects = {
        name: _check_effect(rules, name, keys) for name, keys in (rules.cards.effects or {}).items()
    }
    if mode == "none":
        return {}
    if sum(deck.values()) > MAX_CARDS:
        raise BadInput(f"cards.deck: a deck has at most {MAX_CARDS} cards")
    kinds = {
        name: _parse_card(name, deck[name], rules.order, effects)
        for name in sorted(deck)
        if deck[name]
    }
    if mode == "combat":
        kinds = {name: kind for name, kind in kinds.items() if not kind.may}
    if not kinds:
        card = "must- card" if mode == "combat" else "card"
        raise BadInput(f"cards.deck has no {card} to play {mode} with")
    return kinds


def _check_effect(rules: ZazzRules, name: str, keys: EffectKeys) -> CardEffect:
    """Return the effect of a card, or raise an error that names the wrong key."""
    if not re.fullmatch(r"(may|must)(-[a-z0-9]+)+", name) or len(name) > _MAX_NAME_LENGTH:
        raise BadInput(
            f"cards.effects: {quoted(name)} must start with may- or must-, and have up to "
            f"{_MAX_NAME_LENGTH} lowercase letters, digits and hyphens"
        )
    path = f"cards.effects.{name}"
    if reroll := _parse_reroll(name, rules.order):
        raise BadInput(f"{path}: that name means to {reroll[0]}", "give the card another name")
    turns = {}
    for die, given in keys.set.items():
        if die not in rules.dice:
            raise BadInput(f"{path}.set: there is no {quoted(die)}", suggestion(die, rules.dice))
        turns[die] = (given,) if isinstance(given, int) else tuple(sorted(given))
        if len(turns[die]) != rules.dice[die].shows or not can_show(rules.dice[die], turns[die]):
            shows = counted(rules.dice[die].shows, "face")
            raise BadInput(f"{path}.set.{die} must be {shows} that the {die} can show")
    in_order = tuple((die, turns[die]) for die in rules.order if die in turns)
    if (effect := CardEffect(in_order, keys.times, keys.plus)) == NO_EFFECT:
        raise BadInput(f"{path} changes nothing", "give it times, plus or set, as in times = 2")
    return effect


def _parse_card(
    name: str, copies: int, dice: tuple[str, ...], effects: dict[str, CardEffect]
) -> CardKind:
    may = name.startswith("may-")
    if effect := effects.get(name):
        return CardKind(may, copies, effect.words, (PlayCard(name, (), False, effect),))
    if reroll := _parse_reroll(name, dice):
        return CardKind(may, copies, *reroll)
    raise BadInput(
        f"cards.deck: {quoted(name)} is not may- or must- with dice or a number of dice, "
        "and it is not in cards.effects"
    )


def _parse_reroll(name: str, dice: tuple[str, ...]) -> tuple[str, tuple[PlayCard, ...]] | None:
    """Return the action and the plays of a card whose name means a re-roll, or else None."""
    prefix, *parts = name.split("-")
    if prefix not in ("may", "must") or not parts:
        return None
    if len(parts) == 1 and parts[0] in map(str, range(1, len(dice) + 1)):
        count = int(parts[0])
        plays = (PlayCard(name, chosen, is_chosen=True) for chosen in combinations(dice, count))
        return f"re-roll any {counted(count, 'die')}", tuple(plays)
    named = tuple(die for die in dice if die in parts)
    if len(named) == len(parts):
        play = PlayCard(name, named, is_chosen=False)
        return play.words, (play,)
    return None


def added(pile: Pile, card: str) -> Pile:
    return tuple(sorted((*pile, card)))


def without(pile: Pile, card: str) -> Pile:
    index = pile.index(card)
    return pile[:index] + pile[index + 1 :]
