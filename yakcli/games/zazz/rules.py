"""The keys of a ZAZZ rules file, and their validation."""

import re
from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import replace

from yakcli.core.errors import BadInput
from yakcli.core.family import Rules, check_order
from yakcli.core.text import quoted, suggestion

MAX_DICE = 8
MAX_CARDS = 500
Sides = Annotated[int, Meta(ge=2, le=100)]
Threshold = Annotated[int, Meta(ge=0, le=101)]
PointValue = Annotated[int, Meta(ge=0, le=1000)]
Face = Annotated[int, Meta(ge=0, le=100)]


class Die(Struct, frozen=True, forbid_unknown_fields=True):
    """A die with `sides` faces, of which `shows` different ones count in each throw."""

    sides: Sides
    shows: Annotated[int, Meta(ge=1, le=4)] = 1


class High(Struct, frozen=True, forbid_unknown_fields=True):
    """The high die, which adds its own face to the score when that is `scores_from` or more."""

    die: str
    scores_from: Threshold


class BlastOff(Struct, frozen=True, forbid_unknown_fields=True):
    """The points for a throw with no match, when the high die is at most `up_to`."""

    points: PointValue
    up_to: Threshold = 100


class Sets(Struct, frozen=True, forbid_unknown_fields=True):
    """The scoring of sets, which are two or more equal numbers.

    A set counts as at most `largest` dice. It earns the `bonus` of the largest listed size that it
    reaches.
    """

    largest: Annotated[int, Meta(ge=2, le=8)] = 8
    bonus: dict[str, PointValue] = {}


class CardEffect(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """What a card of one's own does to a throw.

    It turns the dice under `set` to those faces, multiplies the score by `times`, and then adds
    `plus`. The score never falls below 0. A die that shows several faces is set to a list of them.
    """

    times: Annotated[int, Meta(ge=0, le=10)] = 1
    plus: Annotated[int, Meta(ge=-1000, le=1000)] = 0
    set: dict[str, Face | tuple[Face, ...]] = {}


class Cards(Struct, frozen=True, forbid_unknown_fields=True):
    """The cards, and the die that decides when one is drawn.

    That die says ZAZZ CARD on `die_marked` of its `die_sides` faces. `deck` has the number of
    copies of each card. With the `mode` "draw", a card applies to the player's own throw. With
    "combat", it is kept to play on another player's. A card re-rolls the dice in its name, unless
    it is one of the `effects`.
    """

    mode: Literal["none", "draw", "combat"] = "none"
    die_sides: Sides = 10
    die_marked: Annotated[int, Meta(ge=1, le=100)] = 3
    deck: dict[str, Annotated[int, Meta(ge=0, le=MAX_CARDS)]] = {}
    effects: dict[str, CardEffect] | UnsetType = UNSET


class ZazzRules(Rules, frozen=True, kw_only=True):
    """The rules of a ZAZZ game: a race to a target, with one throw of mixed dice a turn."""

    family: Literal["zazz"]
    target: Annotated[int, Meta(ge=1, le=10_000)]
    finish: Literal["first", "round"] = "first"
    order: tuple[str, ...] = ()
    dice: dict[str, Die]
    high: High | None = None
    blast_off: BlastOff | None = None
    sets: Sets = Sets()
    cards: Cards = Cards()


def validate_rules(rules: ZazzRules) -> ZazzRules:
    """Return the rules with their dice in order, or raise an error that names the wrong key."""
    if not 1 <= len(rules.dice) <= MAX_DICE:
        raise BadInput(f"dice: a throw has 1 to {MAX_DICE} dice, not {len(rules.dice)}")
    for name, die in rules.dice.items():
        if not re.fullmatch(r"[a-z][a-z0-9]{0,7}", name) or name in ("card", "may", "must"):
            raise BadInput(
                f"dice: {quoted(name)} must be up to 8 lowercase letters and digits, like d6 or red"
            )
        if die.shows >= die.sides:
            raise BadInput(f"dice.{name}.shows must be fewer than its {die.sides} sides")
    if rules.high:
        name = rules.high.die
        if name not in rules.dice:
            raise BadInput(f"high.die: there is no {quoted(name)}", suggestion(name, rules.dice))
        if rules.dice[name].shows > 1:
            raise BadInput(f"high.die must show one face, and {name} shows several")
    for size in rules.sets.bonus:
        if size not in map(str, range(2, MAX_DICE + 1)):
            raise BadInput(f"sets.bonus: {quoted(size)} must be a set's size, 2 to {MAX_DICE}")
    if rules.cards.die_marked > rules.cards.die_sides:
        raise BadInput("cards.die_marked cannot be more than cards.die_sides")
    order = check_order(rules.order, list(rules.dice), "dice")
    cards = replace(rules.cards, effects=rules.cards.effects or UNSET)
    dice = {name: rules.dice[name] for name in order}
    return replace(rules, format=3 if cards.effects else 1, order=order, dice=dice, cards=cards)
