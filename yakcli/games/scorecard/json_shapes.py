"""These types are a scorecard game's players and turn, as saved games and bots get them."""

from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from yakcli.core import limits
from yakcli.core.dice import Dice
from yakcli.core.protocol import Seat
from yakcli.games.scorecard.card import Scorecard
from yakcli.games.scorecard.position import ScorecardPosition


class ScorecardPlayer(Struct, omit_defaults=True):
    """`total` is over all rounds; the card and its bonuses are this round's."""

    name: str
    total: int
    card: dict[str, int | None]
    crossed: list[str]
    bonus: int
    extra_bonus: int
    rounds: tuple[int, ...]
    bot: str | None = None


class ScorecardTurn(Struct):
    player: str
    round: int
    number: int
    rolls_left: int
    dice: Dice
    held: list[int]
    held_at: list[int]


def players_json(
    position: ScorecardPosition, seats: Sequence[Seat], secrets: bool
) -> list[ScorecardPlayer]:
    names = position.scoring.names
    return [_player(names, seat, card) for seat, card in zip(seats, position.cards, strict=True)]


@lru_cache(maxsize=limits.PLAYERS)  # A card stays as it is through the other players' turns.
def _player(tricks: tuple[str, ...], seat: Seat, card: Scorecard) -> ScorecardPlayer:
    boxes = dict(zip(tricks, card.boxes, strict=True))
    crossed = [name for name, points in boxes.items() if points == 0]
    bonuses = card.bonus, card.extra_bonus
    return ScorecardPlayer(seat.name, card.total, boxes, crossed, *bonuses, card.rounds, seat.bot)


def turn_json(position: ScorecardPosition, seats: Sequence[Seat]) -> ScorecardTurn | None:
    if position.over:
        return None
    return ScorecardTurn(
        player=seats[position.mover].name,
        round=position.round,
        number=position.number,
        rolls_left=position.rolls_left,
        dice=position.dice,
        held=[position.dice[at] for at in position.held],
        held_at=[at + 1 for at in position.held],
    )
