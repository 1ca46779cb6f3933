"""The referee, which plays or replays one game between bots."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from msgspec import Struct

from yakcli.bots.answers import BotError, parse_answer
from yakcli.bots.host import answer_text
from yakcli.core.family import Position
from yakcli.core.moves import NO_CHANCE, Move, Moves
from yakcli.engine.bot_position import position_json
from yakcli.engine.game import Game

# A driver plays one seat. It returns the index of a legal move, or raises BotError.
Driver = Callable[[Game, Moves], int]
Choose = Callable[[dict[str, Any]], object]  # A bot's function, which returns a move.


class Forfeit(Struct, frozen=True, omit_defaults=True):
    player: str
    cause: str
    detail: str
    unplayed: bool = False  # Whether the bot was not even asked, after timeouts in a row.


def play_refereed(
    game: Game,
    drivers: Sequence[Driver],
    known: Mapping[int, Sequence[Move]] | None = None,
    stops_early: bool = True,
    on_move: Callable[[Game], None] | None = None,
    choosers: Mapping[int, Callable[[Position], Move]] | None = None,
    keeps_log: bool = True,
) -> tuple[Game, list[list[int]], list[Forfeit]]:
    """Play a game, and return it as it ended, each seat's choices, and the forfeits.

    A game stops when all seats have forfeited or, if it `stops_early`, all but one. Until then, a
    seat that has forfeited takes its first legal move.

    `known` has a move for each whole turn of any seats that were played beforehand. That is faster,
    but those seats' drivers are unused, they get no choices, and the game lacks part of its log.

    `on_move` is called with the game after each move. The log is then dropped, to bound memory.

    `choosers` move for their seats in place of drivers, and get no choices. They need no list of
    the legal moves, which is most of the work where there are many dice.

    Unless it `keeps_log`, the game has only its final position, which is faster.
    """
    choices: list[list[int]] = [[] for _ in drivers]
    forfeits: dict[int, Forfeit] = {}
    turns = {seat: iter(moves) for seat, moves in (known or {}).items()}
    while (seat := game.position.seat) is not None:
        if seat in turns:
            game = Game(game.setup, game.position.after(next(turns[seat]), NO_CHANCE))
            continue
        if choosers and seat in choosers:
            move = choosers[seat](game.position)
        else:
            moves, choice = game.position.legal_moves(), 0
            if len(moves) > 1 and seat not in forfeits:
                try:
                    choice = drivers[seat](game, moves)
                    choices[seat].append(choice)
                except BotError as error:
                    forfeits[seat] = Forfeit(
                        player=game.names[seat],
                        cause=error.cause,
                        detail=str(error),
                        unplayed=error.is_unplayed,
                    )
                    if len(forfeits) >= len(drivers) - stops_early:
                        break
            move = moves[choice]
        if on_move:
            game = game.apply(move)
            on_move(game)
            game = Game(game.setup, game.position)
        elif keeps_log:
            game = game.apply(move)
        else:
            game = Game(game.setup, game.position.after_seeded(move, game.setup.seed))
    return game, choices, list(forfeits.values())


def scripted_driver(choices: Iterable[int]) -> Driver:
    """Return a driver that plays recorded choices, and forfeits where they end."""
    remaining = iter(choices)

    def drive(game: Game, moves: Moves) -> int:
        choice = next(remaining, -1)
        if not 0 <= choice < len(moves):
            raise BotError("unrecorded", "no legal choice is recorded here")
        return choice

    return drive


def forfeiting_driver(timeouts: int) -> Driver:
    """Return a driver that forfeits at once, for a bot that keeps timing out."""

    def drive(game: Game, moves: Moves) -> int:
        reason = f"it was not asked, having timed out in {timeouts} games in a row"
        raise BotError("timeout", reason, is_unplayed=True)

    return drive


def function_driver(choose: Choose, on_choice: Callable[[int], object] = bool) -> Driver:
    """Return a driver that calls a bot's function, which is free to change each dict that it gets.

    `on_choice` is called with each choice as soon as it is made.
    """

    def drive(game: Game, moves: Moves) -> int:
        answer = answer_text(choose(position_json(game, moves)))
        on_choice(choice := parse_answer(answer, game, moves))
        return choice

    return drive
