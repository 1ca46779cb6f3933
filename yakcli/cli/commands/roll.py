"""The command `yak roll`."""

from typing import Annotated

from typer import Option

from yakcli.cli.change_game import play_move
from yakcli.cli.options import File, Json, RealDice
from yakcli.core.moves import MoveRequest


def roll(
    hold: Annotated[
        list[str] | None,
        Option(metavar="FACES", help="Hold just these dice first; none for no dice."),
    ] = None,
    dice: RealDice = None,
    file: File = None,
    as_json: Json = False,
) -> None:
    """Throw the dice that are not held.

    In ZAZZ, a throw that no card can touch is scored at once. With real dice and ZAZZ Cards, end
    the throw with the word card when the d10 shows it, or with card=NAME for a real deck.

    Examples:
        yak roll
        yak roll --hold 6,6,6
        yak roll --dice 1-1-5-3-1
        yak roll --dice '134 6 3 8 14 card'
    """
    play_move(MoveRequest("roll", hold=" ".join(hold) if hold else None, dice=dice), file, as_json)
