"""The JSON of a position as a bot is sent it."""

import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import msgspec

from yakcli.core.family import Ruleset
from yakcli.core.moves import Move
from yakcli.engine.game import Game

# A position is sent to a bot as JSON, and has only what the player to move may know.

PROTOCOL = 1


@lru_cache(maxsize=8)
def rules_checksum(ruleset: Ruleset) -> str:
    """Tell apart rulesets of one name, such as those that --set makes."""
    return f"{zlib.crc32(msgspec.json.encode(ruleset.rules)):08x}"


def position_json(game: Game, moves: Sequence[Move]) -> dict[str, Any]:
    """It never holds the seed, or another's hand."""
    return _document(game, [move.to_json() for move in moves])


def position_line(game: Game, moves: Sequence[Move]) -> bytes:
    """Encode the same JSON, faster: a bot is sent the same few hundred moves again and again."""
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
