"""The command that starts a game."""

import sys
from typing import Annotated

from typer import Argument, Option

from yakcli.cli import notices
from yakcli.cli.changing import let_bots_move, prepare_bots
from yakcli.cli.options import File, Json, RulesName, Seed, SetOption, ruleset_of
from yakcli.cli.output import print_game
from yakcli.engine import store
from yakcli.engine.game import Game, new_game

Players = Annotated[
    list[str] | None,
    Argument(
        metavar="[PLAYER]...",
        help="Names in seat order. bot:random, bot:greedy or bot:optimal seats a bot.",
        show_default=False,
    ),
]
Rounds = Annotated[int | None, Option(metavar="N", help="Play N cards and add them up.")]
Force = Annotated[bool, Option("--force", help="Replace a file that holds no finished game.")]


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
    place = notices.find_game(file, sys.stdout)
    opening = set_up(players, rules, settings, seed, rounds)
    prepare_bots(opening)
    game = let_bots_move(opening)
    backup = place.create(game, force)
    notices.after_new(place, file, backup)
    print_game(game, place, file, as_json, opening, announce(place, backup))


def set_up(
    players: list[str] | None,
    rules: str | None,
    settings: list[str] | None,
    seed: int | None,
    rounds: int | None,
) -> Game:
    from yakcli.bots.seated import seats_for

    if rounds is not None:
        settings = [*(settings or []), f"rounds={rounds}"]
    return new_game(ruleset_of(rules, settings), seats_for(players or ["Player"]), seed)


def announce(place: store.GameFile | store.GamePipe, backup: str | None) -> str:
    if isinstance(place, store.GamePipe):
        return ""
    return f"The game is in {place.name}." + (f" The old one is {backup}." if backup else "")
