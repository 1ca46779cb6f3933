"""The commands that start and show a game.

Bots and the library are imported where they are used, so that `yak show` does not load the coach.
"""

import sys
from typing import Annotated

import typer
from typer import Option

from yakcli.cli.current_game import (
    after_new,
    describe_location,
    find_game,
    load_game,
    notify_file_used,
)
from yakcli.cli.options import (
    SOLO_PLAYER,
    Csv,
    File,
    Force,
    Json,
    Players,
    Rounds,
    RulesName,
    Seed,
    SetOption,
    form_of,
    ruleset_of,
)
from yakcli.cli.output import (
    can_continue,
    print_board,
    print_game,
    print_report,
    progress_bar,
    warn,
    write_bytes,
)
from yakcli.engine.document import write_game
from yakcli.service import GameService, set_up


def new(
    players: Players = None,
    rules: RulesName = None,
    settings: SetOption = None,
    seed: Seed = None,
    rounds: Rounds = None,
    force: Force = False,
    file: File = None,
    as_json: Json = False,
) -> None:
    """Start a game.

    At a terminal the game is kept in yak.json; into a pipe it is printed as JSON. A file is
    replaced only if it holds a finished game, or with --force, and is then kept as FILE.bak.

    Examples:
        yak new Ann Bob
        yak new Ann bot:optimal
        yak new -r zazz --set target=500 -f race.json Ann Bob
        yak new --seed 7 | yak roll | yak show
    """
    from yakcli.bots.seated import name_warnings

    store = find_game(file, sys.stdout)
    opening = set_up(ruleset_of(rules, settings, rounds), players or [SOLO_PLAYER], seed)
    game, backup = GameService(store, progress_bar).start(opening, force)
    for warning in name_warnings(opening.setup.seats):
        warn(warning.text())
    after_new(store, file, backup)
    print_game(game, store, file, as_json, opening, describe_location(store, backup))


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
    store = find_game(file, sys.stdin)
    notify_file_used(store)
    game = store.load()
    if as_json:
        write_bytes(write_game(game))
    else:
        print_board(game, file, hand=hand, suggest=can_continue(store))


def log(file: File = None, as_json: Json = False, as_csv: Csv = False) -> None:
    """List the moves so far.

    A secret card is named only once it is played.

    Examples:
        yak log
        yak log --csv > moves.csv
    """
    from yakcli.api.game import Game
    from yakcli.views.moves import log_report

    form = form_of(as_json, as_csv)
    game = load_game(file)
    print_report(log_report(Game(game).log(), game.steps()), form)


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
    from yakcli.api.game import Game
    from yakcli.views.moves import moves_report

    form = form_of(as_json, as_csv)
    game = Game(load_game(file))
    if not quiet:
        print_report(moves_report(game.position()), form)
    if game.over:
        raise typer.Exit(1)
