"""The command `yak new`."""

import sys

from yakcli.bots.seated import name_warnings
from yakcli.cli import notices
from yakcli.cli.find_game import find_game
from yakcli.cli.options import (
    SOLO_PLAYER,
    File,
    Force,
    Json,
    Players,
    Rounds,
    RulesName,
    Seed,
    SetOption,
    ruleset_of,
)
from yakcli.cli.output import print_game, progress_bar, warn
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
    place = find_game(file, sys.stdout)
    opening = set_up(ruleset_of(rules, settings, rounds), players or [SOLO_PLAYER], seed)
    game, backup = GameService(place, progress_bar).start(opening, force)
    for warning in name_warnings(opening.setup.seats):
        warn(warning.text())
    notices.after_new(place, file, backup)
    print_game(game, place, file, as_json, opening, notices.where_it_is(place, backup))
