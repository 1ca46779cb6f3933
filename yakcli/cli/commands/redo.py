"""The command `yak redo`."""

from typing import Annotated

from typer import Argument

from yakcli.cli.change_game import change_game
from yakcli.cli.options import File, Json


def redo(
    count: Annotated[int, Argument(metavar="[N]", help="How many moves.")] = 1,
    file: File = None,
    as_json: Json = False,
) -> None:
    """Put back moves that undo took from a file.

    They come back with the dice that they had, real dice too. The file keeps them until another
    move is made. Moves are counted as undo counts them.

    Examples:
        yak redo
        yak redo 3
    """
    change_game(file, as_json, lambda service: service.redo(count))
