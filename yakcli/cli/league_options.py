"""These are the options of `yak tournament`."""

from typing import Annotated, Literal

from typer import Argument, Option

from yakcli.core.errors import BadInput
from yakcli.core.text import quoted

Directory = Annotated[str, Argument(metavar="DIR", help="The tournament's folder.")]
Bots = Annotated[
    list[str] | None,
    Argument(metavar="[BOT]...", help="The bots, beside any of a roster.", show_default=False),
]
Roster = Annotated[
    str | None,
    Option(metavar="FILE", help="A TOML file of bots: name, command, folder and environment."),
]
Pairing = Annotated[
    Literal["round-robin", "gauntlet", "knockout"],
    Option(
        metavar="KIND", help="round-robin, gauntlet (the first bot meets the rest) or knockout."
    ),
]
FreshDice = Annotated[
    bool,
    Option("--fresh-dice", help="Deal every game anew. Always so if the rules leave no decisions."),
]
Sprt = Annotated[
    str | None,
    Option(
        metavar="ELO0,ELO1",
        help="Stop once it is decided whether the first of two bots leads by ELO0 or ELO1.",
    ),
]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Play on this Dask cluster (the cluster extra).")
]
BotsFolder = Annotated[
    str | None,
    Option("--directory", metavar="FOLDER", help="Run the bots here, if their folder has moved."),
]
AllowChanges = Annotated[
    bool, Option("--allow-changes", help="Go on even though a bot's file has changed.")
]
Anchor = Annotated[
    str | None, Option(metavar="ENTRANT", help="Give this bot an Elo of 0. By default, the mean.")
]
Html = Annotated[str | None, Option(metavar="FILE", help="Also write one self-contained web page.")]


def two_numbers(text: str) -> tuple[float, float]:
    try:
        low, high = map(float, text.split(","))
    except ValueError:
        raise BadInput(
            f"--sprt takes two Elo differences, as in 0,10, not {quoted(text)}"
        ) from None
    return low, high
