"""The JSON that a bot is sent for a position.

It has only what the player to move may know: never the seed, or another player's hand.
"""

import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import msgspec

from yakcli.core.family import Ruleset
from yakcli.core.moves import Move, Moves
from yakcli.engine.game import Game

PROTOCOL = 1


@lru_cache(maxsize=8)
def rules_checksum(ruleset: Ruleset) -> str:
    """Return a checksum that distinguishes rulesets of one name, such as those from --set."""
    return f"{zlib.crc32(msgspec.json.encode(ruleset.rules)):08x}"


def position_json(game: Game, moves: Sequence[Move]) -> dict[str, Any]:
    """Return the position with its legal moves, ready to encode."""
    return _position_with(game, [move.to_json() for move in moves])


def position_line(game: Game, moves: Sequence[Move]) -> bytes:
    """Return `position_json` as the line that a bot reads."""
    return msgspec.json.encode(_position_with(game, Moves.of(moves).encoded)) + b"\n"


def _position_with(game: Game, moves_json: object) -> dict[str, Any]:
    position, seats, ruleset = game.position, game.setup.seats, game.setup.ruleset
    return {
        "protocol": PROTOCOL,
        "rules": ruleset.rules.name,
        "rules_checksum": rules_checksum(ruleset),
        "players": ruleset.players_json(position, seats, secrets=False),
        "turn": ruleset.turn_json(position, seats),
        "moves": moves_json,
    }
