"""The command `yak amend`."""

from typing import Annotated

from typer import Argument, Option

from yakcli.cli.change_game import change_game
from yakcli.cli.options import Extra, File, FinalDice, FirstThrow, Json, Seated
from yakcli.engine.amend import Amendment


def amend(
    player: Seated,
    trick: Annotated[
        str,
        Argument(metavar="ENTRY", help="The trick that was filled; in ZAZZ, the turn's number."),
    ],
    points: Annotated[
        str | None, Argument(metavar="[POINTS]", help="The right points, or x for a cross.")
    ] = None,
    dice: FinalDice = None,
    to: Annotated[
        str | None, Option(metavar="BOX", help="The trick that the entry belongs in.")
    ] = None,
    extra: Extra = False,
    first_throw: FirstThrow = False,
    round_: Annotated[
        int | None,
        Option("--round", metavar="N", min=1, help="The entry's round, if not this one."),
    ] = None,
    file: File = None,
    as_json: Json = False,
) -> None:
    """Correct or move an earlier entry, and keep all later turns.

    It works in a finished game too. Totals, bonuses, winners and the history follow, and yak undo
    takes it back. If a later move would become illegal, it names that move and changes nothing.

    Examples:
        yak amend Ann sixes 24
        yak amend Bob chance --to full-house
        yak amend Ann fives --dice 55512
    """
    amendment = Amendment(player, trick, points, dice, to, extra, first_throw, round_)
    change_game(file, as_json, lambda service: service.amend(amendment))
