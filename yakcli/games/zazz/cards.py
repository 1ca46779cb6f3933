"""ZAZZ cards, and the moves of ZAZZ other than `Roll` and `Pass`.

A card's name says what it does: may-d4, must-2, must-d4-d6.
"""

from itertools import combinations

from msgspec import Struct

from yakcli.core.errors import BadInput
from yakcli.core.moves import Move, MoveJson
from yakcli.core.text import counted, listed, quoted, suggestion
from yakcli.games.zazz.rules import MAX_CARDS, ZazzRules

Pile = tuple[str, ...]  # Always sorted: cards are drawn at random, so a pile has no order.


class PlayCard(Move, frozen=True):
    """A move that plays a card. The dice in `reroll` are thrown again, and the throw is scored."""

    verb = "card"
    card: str
    reroll: tuple[str, ...]
    is_chosen: bool  # Whether the player picks these dice, or the card names them.

    @property
    def arguments(self) -> tuple[str, ...]:
        return (self.card, *self.reroll) if self.is_chosen else (self.card,)

    def to_json(self) -> MoveJson:
        return MoveJson(self.text, card=self.card, reroll=self.reroll)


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


class CardKind(Struct, frozen=True):
    """The cards of one name: how many there are, and the ways to play one."""

    may: bool  # A MAY card can be declined, and a MUST card cannot.
    copies: int
    effect: str  # What it re-rolls, in words.
    plays: tuple[PlayCard, ...]


def kinds_in_play(rules: ZazzRules) -> dict[str, CardKind]:
    """Return each kind of card by name, in order. Combat leaves out the MAY cards."""
    mode, deck = rules.cards.mode, rules.cards.deck
    if mode == "none":
        return {}
    if sum(deck.values()) > MAX_CARDS:
        raise BadInput(f"cards.deck: a deck has at most {MAX_CARDS} cards")
    kinds = {
        name: _parse_card(name, deck[name], rules.order) for name in sorted(deck) if deck[name]
    }
    if mode == "combat":
        kinds = {name: kind for name, kind in kinds.items() if not kind.may}
    if not kinds:
        card = "must- card" if mode == "combat" else "card"
        raise BadInput(f"cards.deck has no {card} to play {mode} with")
    return kinds


def _parse_card(name: str, copies: int, dice: tuple[str, ...]) -> CardKind:
    prefix, *parts = name.split("-")
    may = prefix == "may"
    if prefix in ("may", "must"):
        if len(parts) == 1 and parts[0] in map(str, range(1, len(dice) + 1)):
            count = int(parts[0])
            plays = (PlayCard(name, chosen, is_chosen=True) for chosen in combinations(dice, count))
            return CardKind(may, copies, f"any {counted(count, 'die')}", tuple(plays))
        named = tuple(die for die in dice if die in parts)
        if parts and len(named) == len(parts):
            play = PlayCard(name, named, is_chosen=False)
            return CardKind(may, copies, f"the {listed(named)}", (play,))
    suffixes = [*dice, *range(1, len(dice) + 1)]
    valid = [f"{prefix}-{suffix}" for prefix in ("may", "must") for suffix in suffixes]
    raise BadInput(
        f"cards.deck: {quoted(name)} is not may- or must- with dice or a number of dice",
        suggestion(name, valid),
    )


def added(pile: Pile, card: str) -> Pile:
    return tuple(sorted((*pile, card)))


def without(pile: Pile, card: str) -> Pile:
    index = pile.index(card)
    return pile[:index] + pile[index + 1 :]
