"""Commands that only read a game."""

import sys
from typing import Annotated

import typer
from typer import Option

from yakcli.cli.find_game import find_game, load_game
from yakcli.cli.notices import name_the_file
from yakcli.cli.options import Csv, File, Json, form_of
from yakcli.cli.output import (
    can_go_on,
    print_board,
    print_report,
    write_bytes,
)
from yakcli.engine.document import write_game
from yakcli.views.log import log_report
from yakcli.views.moves import moves_report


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


def log(file: File = None, as_json: Json = False, as_csv: Csv = False) -> None:
    """List the moves so far.

    A secret card is named only once it is played.

    Examples:
        yak log
        yak log --csv > moves.csv
    """
    form = form_of(as_json, as_csv)
    print_report(log_report(load_game(file)), form)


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
