"""Commands that only read a game."""

import sys
from typing import Annotated

import typer
from typer import Option

from yakcli.cli.notices import find_game, load_game, name_the_file
from yakcli.cli.options import Csv, File, Json, at_most_one
from yakcli.cli.output import can_go_on, print_board, print_csv, print_json, write_bytes
from yakcli.core.text import joined
from yakcli.engine.document import entry, position_json, write_game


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
    at_most_one(json=as_json, csv=as_csv)
    game = load_game(file)
    steps = game.steps()
    entries = [entry(step, game.position.public(step.chance)) for step in steps]
    if as_json:
        print_json(entries)
    elif as_csv:
        rows = [
            (number, e.player, e.move, joined(e.dice or ()), e.cross, e.card)
            for number, e in enumerate(entries, 1)
        ]
        print_csv([("number", "player", "move", "dice", "cross", "card"), *rows])
    else:
        width = max((len(step.move.text) for step in steps), default=0)
        for number, step in enumerate(steps, 1):
            print(f"{number:>{len(str(len(steps)))}}  {step.move.text:<{width}}  {step.narrate()}")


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
    at_most_one(json=as_json, csv=as_csv)
    game = load_game(file)
    legal = game.position.legal_moves()
    if quiet:
        pass
    elif as_json:
        print_json(position_json(game, legal))
    elif as_csv:
        print_csv([("move", "points"), *((move.text, move.to_json().points) for move in legal)])
    else:
        print("".join(f"{move.text}\n" for move in legal), end="")
    if not legal:
        raise typer.Exit(1)
