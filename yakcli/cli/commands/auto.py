"""The command `yak auto`."""

from typing import Annotated

from typer import Option

from yakcli.cli.change_game import change_game
from yakcli.cli.options import Bot, File, Json
from yakcli.service import GameService


def auto(
    bot: Bot = "optimal",
    to_end: Annotated[bool, Option("--to-end", help="Finish the game, for everyone.")] = False,
    file: File = None,
    as_json: Json = False,
) -> None:
    """Let a built-in bot finish this turn, or the game.

    Seated bots still play their own way.

    Examples:
        yak auto
        yak new --seed 7 | yak auto --bot greedy --to-end | yak review
    """
    finish = GameService.finish_game if to_end else GameService.finish_turn
    change_game(file, as_json, lambda service: finish(service, bot))
