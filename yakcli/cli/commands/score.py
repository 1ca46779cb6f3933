"""The command `yak score`."""

from typing import Annotated

from typer import Argument

from yakcli.cli.change_game import play_move
from yakcli.cli.options import File, Json
from yakcli.core.move_request import MoveRequest


def score(
    trick: Annotated[
        list[str] | None,
        Argument(metavar="TRICK", help="A name, or a short form: 3x6, 6, 6s, 3k, 4k, fh."),
    ] = None,
    file: File = None,
    as_json: Json = False,
) -> None:
    """End the turn by scoring a trick.

    To score a roll that is not part of a game, use yak eval.

    Examples:
        yak score sixes
        yak score fh
    """
    play_move(MoveRequest("score", tuple(trick or ())), file, as_json)
