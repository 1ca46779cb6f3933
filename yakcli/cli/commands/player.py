"""The commands of `yak player`."""

from typing import Annotated

from typer import Argument

from yakcli.cli.current_game import change_game
from yakcli.cli.options import File, Json

Seated = Annotated[str, Argument(metavar="WHO", help="The name of a player in the game.")]


def add(
    player: Annotated[str, Argument(metavar="PLAYER", help="A name, or bot:NAME for a bot.")],
    file: File = None,
    as_json: Json = False,
) -> None:
    """Add a player to a game in progress.

    They take the last seat. Once any turn under way is over, they play the turns that they missed.

    Examples:
        yak player add Cy
    """
    change_game(file, as_json, lambda service: service.add_player(player))


def drop(player: Seated, file: File = None, as_json: Json = False) -> None:
    """Take a player out of the game.

    Their moves stay in the log, and yak undo brings them back.

    Examples:
        yak player drop Bob
    """
    change_game(file, as_json, lambda service: service.drop_player(player))


def rename(
    player: Seated,
    name: Annotated[str, Argument(metavar="NEW", help="The new name.")],
    file: File = None,
    as_json: Json = False,
) -> None:
    """Change a player's name.

    It works in a finished game too, and the history is updated.

    Examples:
        yak player rename Player Ann
    """
    change_game(file, as_json, lambda service: service.rename_player(player, name))
