"""An entry of the card goes by its trick. This module words the move that replaces one."""

from msgspec.structs import replace

from yakcli.core.move_request import MoveRequest, typed_points
from yakcli.core.moves import Chance, Move
from yakcli.core.text import joined
from yakcli.games.scorecard.moves import PadPass, PadScore, Score
from yakcli.games.scorecard.position import ScorecardPosition


def entry_of(position: ScorecardPosition, move: Move, chance: Chance) -> str | None:
    return move.trick if isinstance(move, Score) else chance.cross


def amendment(
    position: ScorecardPosition, move: Move, chance: Chance, request: MoveRequest
) -> MoveRequest:
    """The request's words are a trick, and any points. With no more, the entry is only moved."""
    if request.dice is not None or typed_points(joined(request.words[1:])) is not None:
        return request
    dice = move.dice if isinstance(move, PadScore | PadPass) else position.dice
    if dice:
        is_first = move.first_throw if isinstance(move, PadScore) else position.thrown == 1
        words = request.words[:1] if isinstance(move, Score) else (request.words[0], "x")
        return replace(request, words=words, dice=joined(dice), first_throw=is_first)
    points = (str(move.points if isinstance(move, Score) else 0),)
    extra = request.extra or (isinstance(move, PadScore) and move.all_alike)
    return replace(request, words=(request.words[0], *points), extra=extra)
