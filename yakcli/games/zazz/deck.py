"""The deck holds the cards. A card's name says what it does: may-d4, must-2, must-d4-d6."""

from itertools import combinations

from msgspec import Struct

from yakcli.core.errors import BadInput
from yakcli.core.text import counted, listed, quoted, suggestion
from yakcli.games.zazz.moves import PlayCard
from yakcli.games.zazz.rules import MOST_CARDS, ZazzRules

Pile = tuple[str, ...]  # Always sorted: cards are drawn at random, so a pile has no order.


class CardKind(Struct, frozen=True):
    """All copies of a card share its ways to be played. A MAY card can be declined."""

    may: bool
    copies: int
    effect: str
    plays: tuple[PlayCard, ...]


def kinds_in_play(rules: ZazzRules) -> dict[str, CardKind]:
    """Return each kind of card by name, in order. Combat leaves out the MAY cards."""
    mode, deck = rules.cards.mode, rules.cards.deck
    if mode == "none":
        return {}
    if sum(deck.values()) > MOST_CARDS:
        raise BadInput(f"cards.deck: a deck has at most {MOST_CARDS} cards")
    kinds = {name: _kind(name, deck[name], rules.order) for name in sorted(deck) if deck[name]}
    if mode == "combat":
        kinds = {name: kind for name, kind in kinds.items() if not kind.may}
    if not kinds:
        raise BadInput(f"cards.deck has no {'must- ' * (mode == 'combat')}card to play {mode} with")
    return kinds


def _kind(name: str, copies: int, dice: tuple[str, ...]) -> CardKind:
    force, *what = name.split("-")
    may = force == "may"
    if force in ("may", "must"):
        if len(what) == 1 and what[0] in map(str, range(1, len(dice) + 1)):
            plays = tuple(
                PlayCard(name, chosen, is_chosen=True)
                for chosen in combinations(dice, int(what[0]))
            )
            return CardKind(may, copies, f"any {counted(int(what[0]), 'die')}", plays)
        named = tuple(die for die in dice if die in what)
        if what and len(named) == len(what):
            play = PlayCard(name, named, is_chosen=False)
            return CardKind(may, copies, f"the {listed(named)}", (play,))
    endings = [*dice, *range(1, len(dice) + 1)]
    valid = [f"{force}-{ending}" for force in ("may", "must") for ending in endings]
    raise BadInput(
        f"cards.deck: {quoted(name)} is not may- or must- with dice or a number of dice",
        suggestion(name, valid),
    )


def added(pile: Pile, card: str) -> Pile:
    return tuple(sorted((*pile, card)))


def without(pile: Pile, card: str) -> Pile:
    at = pile.index(card)
    return pile[:at] + pile[at + 1 :]
