"""The command `yak undo`."""

from typing import Annotated

from typer import Argument

from yakcli.cli.change_game import change_game
from yakcli.cli.options import File, Json


def undo(
    count: Annotated[int, Argument(metavar="[N]", help="How many moves.")] = 1,
    file: File = None,
    as_json: Json = False,
) -> None:
    """Take back moves.

    The same move then gives the same dice. Only people's moves are counted: those of seated bots
    go back with them. In a file, yak redo puts them back.

    Examples:
        yak undo
        yak undo 3
    """
    change_game(file, as_json, lambda service: service.undo(count))
