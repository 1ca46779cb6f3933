"""The command `yak pass`."""

from yakcli.cli.change_game import play_move
from yakcli.cli.options import File, FinalDice, Json
from yakcli.core.moves import MoveRequest


def pass_(dice: FinalDice = None, file: File = None, as_json: Json = False) -> None:
    """Take the random cross, or play no card.

    In Yakzee this is allowed only when the dice achieve no open trick. In ZAZZ it declines a MAY
    card, or lets another player's throw stand.

    Examples:
        yak pass
        yak pass --dice 12346
    """
    play_move(MoveRequest("pass", dice=dice), file, as_json)
