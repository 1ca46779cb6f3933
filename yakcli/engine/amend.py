"""An amendment corrects or moves an earlier entry of the pad, and keeps all that came after it."""

from msgspec import Struct

from yakcli.core.errors import BadInput, IllegalMove
from yakcli.core.move_request import MoveRequest, typed_points
from yakcli.core.text import quoted
from yakcli.engine.game import Game
from yakcli.engine.log import replace_turn, turns_of
from yakcli.engine.players import seat_of


class Amendment(Struct, frozen=True):
    """This is an amendment as someone wrote it."""

    player: str
    line: str  # A trick, or in a game with no tricks the number of a turn.
    points: str | None = None
    dice: str | None = None
    to: str | None = None
    extra: bool = False
    first_throw: bool = False
    round: int | None = None


def amend(game: Game, asked: Amendment) -> Game:
    ruleset, seat = game.ruleset, seat_of(game, asked.player)
    if asked.points is not None and typed_points(asked.points) is None:
        raise BadInput(f"{quoted(asked.points)} is not points", "give a whole number, or x")
    if (asked.points, asked.dice, asked.to, asked.extra) == (None, None, None, False):
        raise BadInput("say what the entry should be: give its points, --dice or --to")
    line, round_ = ruleset.find_entry(asked.line), asked.round or game.position.turn[0]
    by_round = {
        step.before.position.turn[0]: (number, step)
        for number, step, filled in turns_of(game, seat)
        if filled == line
    }
    if round_ not in by_round:
        what = f"turn {line}" if line.isdigit() else line
        raise IllegalMove(
            f"{game.names[seat]} has no entry for {what}" + f" in round {round_}" * bool(by_round),
            f"For an earlier round, add --round {max(by_round)}" if by_round else "",
        )
    number, step = by_round[round_]
    words = [line if asked.to is None else ruleset.find_trick(asked.to), asked.points]
    request = MoveRequest(
        "score",
        tuple(filter(None, words)),
        dice=asked.dice,
        extra=asked.extra,
        first_throw=asked.first_throw,
    )
    request = ruleset.amendment(step.before.position, step.move, step.chance, request)
    return replace_turn(game, seat, number, request)
