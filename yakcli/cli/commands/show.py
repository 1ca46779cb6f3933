"""The command `yak show`."""

import sys
from typing import Annotated

from typer import Option

from yakcli.cli.find_game import find_game
from yakcli.cli.notices import name_the_file
from yakcli.cli.options import File, Json
from yakcli.cli.output import can_go_on, print_board, write_bytes
from yakcli.engine.document import write_game


def show(
    hand: Annotated[
        bool, Option("--hand", help="Also show the secret cards of the player to move.")
    ] = False,
    file: File = None,
    as_json: Json = False,
) -> None:
    """Show the board.

    A number with a plus is what that trick would score now, and x is a cross. With --json this
    prints the whole game, secrets included.

    Examples:
        yak show
        yak show --json | jq .turn.dice
    """
    place = find_game(file, sys.stdin)
    name_the_file(place)
    game = place.load()
    if as_json:
        write_bytes(write_game(game))
    else:
        print_board(game, file, hand=hand, suggest=can_go_on(place))
