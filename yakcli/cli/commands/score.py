"""The command `yak score`."""

from typing import Annotated

from typer import Argument

from yakcli.cli.change_game import play_move
from yakcli.cli.options import Extra, File, FinalDice, FirstThrow, Json
from yakcli.core.moves import MoveRequest


def score(
    trick: Annotated[
        list[str] | None,
        Argument(
            metavar="TRICK [POINTS]",
            help="A name, or a short form: 3x6, 6, 6s, 3k, 4k, fh. Then any points, or x.",
        ),
    ] = None,
    dice: FinalDice = None,
    extra: Extra = False,
    first_throw: FirstThrow = False,
    file: File = None,
    as_json: Json = False,
) -> None:
    """End the turn by scoring a trick.

    At a table with real dice, this is the score pad. Before the turn's first throw, give the box's
    points, x for a cross, or the final dice. A lone x has yak draw Yakzee's random cross. In ZAZZ,
    give a throw's points alone.

    To score a roll that is not part of a game, use yak eval.

    Examples:
        yak score sixes
        yak score sixes 18
        yak score run x
        yak score full-house --dice 33322
    """
    words = tuple(trick or ())
    request = MoveRequest("score", words, dice=dice, extra=extra, first_throw=first_throw)
    play_move(request, file, as_json)
