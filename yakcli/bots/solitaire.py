"""Solitaire games of one bot, played move by move in the engine."""

from collections.abc import Callable, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from yakcli.bots.referee import Driver, _parse_answer, play_refereed, scripted_driver
from yakcli.core.family import Ruleset, Seat
from yakcli.core.moves import Move
from yakcli.engine.bot_position import position_line
from yakcli.engine.game import Game, new_game

Choose = Callable[[dict[str, Any]], object]  # A bot's function, which returns a move's text.


class Outcome(Struct, tag=True):
    """A finished game."""

    total: int
    turns: int
    choices: list[int]  # For each decision, the index of its move among the legal ones.


class Failure(Struct, tag=True):
    """A bot's failure in a game. Its choices until then lead to the position."""

    cause: str  # As for a forfeit.
    detail: str
    choices: list[int]
    stderr: str = ""


def play_alone(ruleset: Ruleset, name: str, seed: int, driver: Driver) -> Outcome | Failure:
    game, (choices,), forfeits = play_refereed(new_game(ruleset, [Seat(name)], seed), [driver])
    if forfeits:
        return Failure(forfeits[0].cause, forfeits[0].detail, choices)
    turns = len({step.before.position.turn for step in game.steps()})
    return Outcome(game.position.totals[0], turns, choices)


def replay_alone(ruleset: Ruleset, name: str, seed: int, choices: Sequence[int]) -> Game:
    """Play a game again, to its end or to the first decision that has no choice."""
    return play_refereed(new_game(ruleset, [Seat(name)], seed), [scripted_driver(choices)])[0]


def function_driver(choose: Choose) -> Driver:
    """Return a driver that calls a function, with a dict that is the function's to change."""
    decode = msgspec.json.Decoder().decode

    def drive(game: Game, moves: Sequence[Move]) -> int:
        answer = str(choose(decode(position_line(game, moves))))
        return _parse_answer(answer.replace("\n", " ").strip(), game, moves)

    return drive
