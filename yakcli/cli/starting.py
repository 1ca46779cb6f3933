"""The command that starts a game."""

import sys
from typing import Annotated

from typer import Argument, Option

from yakcli.cli.options import File, Json, RulesName, Seed, Settings, ruleset_of
from yakcli.cli.output import print_game, warn
from yakcli.core.protocol import Seat
from yakcli.engine import store
from yakcli.engine.game import new_game

Players = Annotated[
    list[str] | None,
    Argument(metavar="[PLAYER]...", help="Names in seat order.", show_default=False),
]
Rounds = Annotated[int | None, Option(metavar="N", help="Play N cards and add them up.")]
Force = Annotated[bool, Option("--force", help="Replace a file that holds no finished game.")]


def new(
    players: Players = None,
    rules: RulesName = None,
    settings: Settings = None,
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
        yak new -r zazz --set target=500 -f race.json Ann Bob
        yak new --seed 7 | yak roll | yak show
    """
    ruleset = ruleset_of(rules, [*(settings or []), *([f"rounds={rounds}"] * (rounds is not None))])
    game = new_game(ruleset, [Seat(name) for name in players or ["Player"]], seed)
    place = store.locate(file, warn, store.is_piped(sys.stdout))
    backup = place.create(game, force)
    news = f"New game in {place.name}." if isinstance(place, store.GameFile) else ""
    print_game(game, place, file, as_json, None, news + f" The old one is {backup}." * bool(backup))
