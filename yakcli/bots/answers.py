"""Reading a bot's answer as a move, or telling its author why it is none."""

import re
from collections.abc import Sequence
from contextlib import suppress

import msgspec
from msgspec import Struct

from yakcli.core.errors import BadInput, YakError
from yakcli.core.moves import Moves
from yakcli.core.text import nearest, quoted
from yakcli.engine.game import Game
from yakcli.games.grammar import NotAMove, parse_request

CAUSES = ("timeout", "crash", "closed-pipe", "flood", "illegal-move")
USE_STDERR = "print other text to standard error"
_BARE_KEY = re.compile(r"(?<=[{,] )(\w+):")  # As Node.js prints an object's keys.


class BotError(Exception):
    """A bot's failure, for which it forfeits a game. `cause` is one of CAUSES."""

    def __init__(self, cause: str, detail: str, is_unplayed: bool = False) -> None:
        super().__init__(detail)
        self.cause, self.is_unplayed = cause, is_unplayed


class _MoveObject(Struct):
    """One of a position's `moves`, given whole."""

    move: str
    hold: list[int] | None = None


def parse_answer(answer: str, game: Game, moves: Moves, is_printed: bool = False) -> int:
    """Return the index of the move that a bot's answer means, or raise BotError.

    `is_printed` tells that it came from a command's output, and not from a function.
    """
    if (index := moves.indexes.get(answer)) is not None:
        return index
    answer = answer.replace("\n", " ").strip()
    given = _unwrap(answer)
    try:
        index = _index_of(given.move, game, moves)
        hold = moves[index].to_json().hold or ()
        if given.hold is None or sorted(given.hold) == sorted(hold):
            return index
        reason = 'its "hold" differs from its "move"; name the dice there, as in roll --hold 6,6'
    except NotAMove as error:
        reason = _explain_no_move(given.move, error, list(moves.indexes), is_printed)
    except YakError as error:
        reason = error.brief
        if error.hint.startswith("choose from"):  # It is like no move, and the list is long.
            reason = f"{error.message}; {USE_STDERR}" if is_printed else error.message
    raise BotError("illegal-move", f"it answered {quoted(answer)}: {reason}")


def _unwrap(answer: str) -> _MoveObject:
    """Read a move's object, as JSON has it or as Python or Node.js prints it."""
    if answer.startswith("{"):
        for text in answer, _BARE_KEY.sub(r'"\1":', answer.replace("'", '"')):
            with suppress(msgspec.DecodeError, ValueError, RecursionError):
                return msgspec.json.decode(text, type=_MoveObject, strict=False)
    return _MoveObject(answer)


def _index_of(text: str, game: Game, moves: Moves) -> int:
    if text in moves.indexes:
        return moves.indexes[text]
    request = parse_request(text)
    if request.dice is not None:
        raise BadInput("a bot cannot choose its dice")
    if request.verb in ("hold", "release") or (move := game.parse_move(request)[0]) not in moves:
        raise BadInput("a bot holds dice with roll --hold")
    return moves.index(move)


def _explain_no_move(answer: str, error: NotAMove, texts: Sequence[str], is_printed: bool) -> str:
    """Explain an answer that does not even start with a move's verb."""
    if answer in ("None", "undefined", "null"):
        return "choose returned nothing; every path through it must return a move"
    if f"score {answer.lower()}" in texts:
        return f"that is a box; the move is {quoted(f'score {answer.lower()}')}"
    if not answer[0].isalpha():
        reason = f"an answer must be the text of one move, such as {quoted(texts[0])}"
    elif error.hint.startswith("did you mean") and (guess := nearest(answer, texts)):
        return f"{error.message}; did you mean {quoted(guess)}?"
    elif is_printed:
        reason = "yak reads all that it prints as a move"
    elif " " in answer:  # A verb of its own, as in "keep 6 6".
        reason = f"{error.message}; moves look like {quoted(texts[0])} or {quoted(texts[-1])}"
    else:
        reason = error.message
    return f"{reason}; {USE_STDERR}" if is_printed else reason
