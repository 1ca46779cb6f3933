"""Options and arguments that several commands share."""

from typing import Annotated, Literal

from typer import Argument, Option

from yakcli.cli.output import warn
from yakcli.core import limits
from yakcli.core.errors import BadInput
from yakcli.core.family import Ruleset

File = Annotated[
    str | None,
    Option(
        "-f",
        "--file",
        metavar="FILE",
        help="The game's file, or - for a pipe. By default a game redirected with <, else "
        "$YAK_FILE, else a pipe if there is one, else yak.json at a terminal.",
    ),
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Csv = Annotated[bool, Option("--csv", help="Print CSV.")]
RulesName = Annotated[
    str | None,
    Option("-r", "--rules", metavar="RULES", help="A ruleset's name or a .toml file (yakzee)."),
]
SetOption = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Change one key of the rules. May be repeated."),
]
Seed = Annotated[
    int | None,
    Option(
        "--seed",
        metavar="N",
        callback=lambda seed: seed and limits.check_seed(seed),
        help="The same seed gives the same dice. By default a random one.",
    ),
]
Bot = Annotated[str, Option(metavar="NAME", help="A built-in bot, from yak bot list.")]
Jobs = Annotated[
    int | None, Option("-j", "--jobs", metavar="N", help="How many cores to use. By default all.")
]
RoundOption = Annotated[
    int | None,
    Option("--round", metavar="N", min=1, max=99, help="The round, where points go by round (1)."),
]
GoalOption = Annotated[
    str | None,
    Option(
        "--goal",
        metavar="GOAL",
        help="points (the default), win, or a final total to reach, as in 200.",
    ),
]
Perfect = Annotated[
    bool, Option("--perfect", help="Play to win by the table of yak solve --players 2.")
]
Plot = Annotated[
    str | None, Option(metavar="FILE", help="Also draw a chart, as .png or .svg (the plot extra).")
]

SOLO_PLAYER = "Player"
Players = Annotated[
    list[str] | None,
    Argument(
        metavar="[PLAYER]...",
        help="Names in seat order. bot:NAME seats a built-in bot, as in bot:optimal.",
        show_default=False,
    ),
]
Seated = Annotated[str, Argument(metavar="WHO", help="The name of a player in the game.")]
Rounds = Annotated[int | None, Option(metavar="N", help="Play N cards and add them up.")]
Force = Annotated[bool, Option("--force", help="Replace a file that holds no finished game.")]
Timeout = Annotated[float, Option(metavar="S", help="The seconds that a bot has for an answer.")]
Startup = Annotated[
    float, Option(metavar="S", help="The extra seconds for a bot process's first answer.")
]


def ruleset_of(rules: str | None, settings: list[str] | None, rounds: int | None = None) -> Ruleset:
    # Imported late: a move reads its rules from the game, and needs no TOML.
    from yakcli.games.rules_file import load_ruleset

    changes = list(settings or ())
    if rounds is not None:
        changes.append(f"rounds={rounds}")
    return load_ruleset(rules, changes, warn)


def form_of(as_json: bool, as_csv: bool) -> Literal["text", "json", "csv"]:
    at_most_one(json=as_json, csv=as_csv)
    if as_json:
        return "json"
    return "csv" if as_csv else "text"


def at_most_one(**given: object) -> None:
    """Refuse options that exclude each other. Each keyword is an option's name."""
    if len(flags := [f"--{name}" for name, value in given.items() if value]) > 1:
        raise BadInput(f"{flags[0]} and {flags[1]} cannot be used together")
