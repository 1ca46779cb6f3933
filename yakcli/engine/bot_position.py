"""The JSON that a bot is sent for a position.

It has only what the player to move may know: never the seed, or another player's hand.
"""

import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import msgspec

from yakcli.core.family import Ruleset
from yakcli.core.moves import Move
from yakcli.engine.game import Game

PROTOCOL = 1


@lru_cache(maxsize=8)
def rules_checksum(ruleset: Ruleset) -> str:
    """Return a checksum that distinguishes rulesets of one name, such as those from --set."""
    return f"{zlib.crc32(msgspec.json.encode(ruleset.rules)):08x}"


def position_json(game: Game, moves: Sequence[Move]) -> dict[str, Any]:
    """Return the position with its legal moves, ready to encode."""
    return _document(game, [move.to_json() for move in moves])


def position_line(game: Game, moves: Sequence[Move]) -> bytes:
    """Encode `position_json` as one line. Moves recur often, so their JSON is cached."""
    listed = msgspec.Raw(b"[%b]" % b",".join(map(_encode_move, moves)))
    return msgspec.json.encode(_document(game, listed)) + b"\n"


@lru_cache(maxsize=4096)
def _encode_move(move: Move) -> bytes:
    return msgspec.json.encode(move.to_json())


def _document(game: Game, moves: object) -> dict[str, Any]:
    position, seats, ruleset = game.position, game.setup.seats, game.setup.ruleset
    return {
        "protocol": PROTOCOL,
        "rules": ruleset.rules.name,
        "rules_checksum": rules_checksum(ruleset),
        "players": ruleset.players_json(position, seats, secrets=False),
        "turn": ruleset.turn_json(position, seats),
        "moves": moves,
    }
