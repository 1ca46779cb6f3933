"""The command `yak card`."""

from typing import Annotated

from typer import Argument

from yakcli.cli.change_game import play_move
from yakcli.cli.options import File, Json, RealDice
from yakcli.core.moves import MoveRequest


def card(
    words: Annotated[
        list[str] | None,
        Argument(metavar="[CARD] [DIE]...", help="The card, and the dice if it leaves a choice."),
    ] = None,
    dice: RealDice = None,
    file: File = None,
    as_json: Json = False,
) -> None:
    """Play a ZAZZ card.

    Its dice are re-rolled, and the throw is scored. CARD may be left out when there is only one.

    Examples:
        yak card
        yak card must-2 d6 d20
        yak card d6 d20 --dice 3,14
    """
    play_move(MoveRequest("card", tuple(words or ()), dice=dice), file, as_json)
