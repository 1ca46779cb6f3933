"""The JSON of a position for one seat, which is what a bot is sent.

It has only what that seat may know: never the seed, the deck, or another player's hand.
"""

import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import msgspec

from yakcli.core.family import Ruleset
from yakcli.core.moves import NO_MOVES, Moves
from yakcli.engine.game import Game
from yakcli.engine.old_formats import rules_for_digests

PROTOCOL = 1


class _SeatPosition(msgspec.Struct):
    """The keys of a position. One is made for every decision, and a dict would be slower."""

    protocol: int
    rules: str
    rules_checksum: str
    players: Sequence[msgspec.Struct]
    turn: msgspec.Struct | None
    moves: object


@lru_cache(maxsize=8)
def rules_checksum(ruleset: Ruleset) -> str:
    """Return a checksum that distinguishes rulesets of one name, such as those from --set."""
    return f"{zlib.crc32(msgspec.json.encode(rules_for_digests(ruleset))):08x}"


def position_json(game: Game, moves: Moves) -> dict[str, Any]:
    """Return the position with its legal moves, in new dicts and lists that a bot may change."""
    position = _position_with(game, game.position.seat, moves.as_json)
    copy: dict[str, Any] = msgspec.to_builtins(position)
    return copy


def position_line(game: Game, moves: Moves) -> bytes:
    """Return `position_json` as the line that a bot reads."""
    position = _position_with(game, game.position.seat, moves.encoded)
    return msgspec.json.encode(position) + b"\n"


def seat_view(game: Game[Any], seat: int | None) -> dict[str, Any]:
    """Return the position as any seat may know it, or with None as a watcher may.

    It lists moves only for the seat that must move, since they can tell of a hand.
    """
    moves = game.position.legal_moves() if seat == game.position.seat else NO_MOVES
    view: dict[str, Any] = msgspec.to_builtins(_position_with(game, seat, moves.as_json))
    return view


def _position_with(game: Game, seat: int | None, moves_json: object) -> _SeatPosition:
    position, seats, ruleset = game.position, game.setup.seats, game.setup.ruleset
    players = ruleset.players_json(position, seats, () if seat is None else (seat,))
    turn = ruleset.turn_json(position, seats)
    return _SeatPosition(
        PROTOCOL, ruleset.rules.name, rules_checksum(ruleset), players, turn, moves_json
    )
