"""The command `yak moves`."""

from typing import Annotated

import typer
from typer import Option

from yakcli.cli.find_game import load_game
from yakcli.cli.options import Csv, File, Json, form_of
from yakcli.cli.output import print_report
from yakcli.views.moves import moves_report


def moves(
    quiet: Annotated[
        bool, Option("-q", "--quiet", help="Print nothing; only set the exit code.")
    ] = False,
    file: File = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """List the legal moves, one a line.

    Each line is a command line for yak. Exits with 1 once the game is over. With --json this
    prints what a bot is sent: all that the player to move may know.

    Examples:
        yak moves
        while yak moves -q -f g.json; do yak $(yak moves -f g.json | head -1) -f g.json; done
    """
    form = form_of(as_json, as_csv)
    game = load_game(file)
    if not quiet:
        print_report(moves_report(game), form)
    if game.over:
        raise typer.Exit(1)
