"""These types are a ZAZZ game's players and turn, as saved games and bots get them."""

from collections.abc import Sequence

from msgspec import Struct

from yakcli.core.dice import Dice
from yakcli.core.protocol import Seat
from yakcli.games.zazz.deck import Pile
from yakcli.games.zazz.position import ZazzPosition


class ZazzPlayer(Struct, omit_defaults=True):
    """`hand_size` and `hand` belong to combat, where a bot is sent only its own hand."""

    name: str
    total: int
    hand_size: int | None = None
    hand: Pile | None = None
    bot: str | None = None


class ZazzTurn(Struct):
    """`player` must move, on the throw of `thrower`. `deck` and `discards` count cards."""

    player: str
    thrower: str
    number: int
    dice: Dice
    card: str | None
    deck: int
    discards: int


def players_json(position: ZazzPosition, seats: Sequence[Seat], secrets: bool) -> list[ZazzPlayer]:
    return [
        ZazzPlayer(
            name=seat.name,
            total=total,
            hand_size=len(hand) if position.combat else None,
            hand=hand if position.combat and (secrets or index == position.seat) else None,
            bot=seat.bot,
        )
        for index, (seat, total, hand) in enumerate(
            zip(seats, position.totals, position.hands, strict=True)
        )
    ]


def turn_json(position: ZazzPosition, seats: Sequence[Seat]) -> ZazzTurn | None:
    if position.over:
        return None
    names = seats[position.mover].name, seats[position.thrower].name
    piles = len(position.deck), len(position.discards)
    return ZazzTurn(*names, position.number, position.dice, position.card, *piles)
