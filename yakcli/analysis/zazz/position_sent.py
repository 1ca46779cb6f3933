"""A ZAZZ position is built here from what a bot was sent."""

from msgspec.structs import replace

from yakcli.analysis.position_spec import require_within, seat_named
from yakcli.core import limits
from yakcli.core.errors import BadInput
from yakcli.core.text import joined, quoted
from yakcli.games.zazz.cards import Pile, without
from yakcli.games.zazz.position import ZazzPosition
from yakcli.games.zazz.ruleset import ZazzPlayer, ZazzRuleset, ZazzTurn


def position_sent(ruleset: ZazzRuleset, players: list[ZazzPlayer], turn: ZazzTurn) -> ZazzPosition:
    start, names = ruleset.start(len(players)), [each.name for each in players]
    mover, thrower = seat_named(names, turn.player), seat_named(names, turn.thrower)
    for seat, player in enumerate(players):
        may_be_home = ruleset.rules.finish == "round" and seat < thrower
        highest = limits.TOTAL if may_be_home else ruleset.rules.target - 1
        require_within("a total", player.total, 0, highest)
        require_within("hand_size", player.hand_size or 0, 0, len(start.deck) * start.combat)
    card, hand = (None, players[mover].hand or ()) if start.combat else (turn.card, ())
    deck = _rest_of(start.deck, (card,) if card else hand)
    if turn.dice and not (card or hand):
        raise BadInput("its dice wait for a card, but the player to move has none")
    if (turn.dice or card) and not ruleset.throws.is_possible(turn.dice):
        raise BadInput(f"the dice cannot show {quoted(joined(turn.dice))}")
    if (mover != thrower) != bool(turn.dice and start.combat):
        raise BadInput("its turn has the wrong player to move")
    # The coach looks only at the size of another's hand, so any card can stand for those in it.
    hands = [start.deck[:1] * (player.hand_size or 0) for player in players]
    hands[mover] = tuple(sorted(hand))
    return replace(
        start,
        totals=tuple(player.total for player in players),
        hands=tuple(hands),
        deck=deck,
        is_deck_known=len(deck) == turn.deck,
        thrower=thrower,
        mover=mover,
        dice=turn.dice,
        card=card,
    )


def _rest_of(deck: Pile, seen: Pile) -> Pile:
    for card in seen:
        if card not in deck:
            raise BadInput(f"the deck has too few of the card {quoted(card)}")
        deck = without(deck, card)
    return deck
