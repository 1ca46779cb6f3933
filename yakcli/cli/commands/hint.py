"""The command `yak hint`."""

from typing import Annotated

from typer import Option

from yakcli.analysis.goals import Points
from yakcli.analysis.hint import rank_moves
from yakcli.analysis.position_spec import PositionSpec
from yakcli.cli.options import (
    Csv,
    File,
    Json,
    RoundOption,
    RulesName,
    SetOption,
    at_most_one,
    form_of,
)
from yakcli.cli.output import print_report, progress_bar
from yakcli.cli.position_options import (
    CardOption,
    DiceOption,
    OpenOption,
    RollsLeft,
    position_in_question,
)
from yakcli.core.errors import BadInput
from yakcli.views.hint import hint_report

NoBonus = Annotated[bool, Option("--no-bonus", help="The bonus can no longer be won.")]


def hint(
    move: Annotated[bool, Option("--move", help="Print only the best move.")] = False,
    dice: DiceOption = None,
    rolls_left: RollsLeft = None,
    open_: OpenOption = None,
    card: CardOption = None,
    no_bonus: NoBonus = False,
    round_: RoundOption = None,
    rules: RulesName = None,
    settings: SetOption = None,
    file: File = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Rank every legal move by its exact worth.

    It maximises expected points, not the chance to win: it takes no notice of the other players'
    totals. With ZAZZ Cards it gives the expected throw for each choice, which an attacker
    minimises; like yak moves, it shows the secret cards of the player to move.

    With --open alone, filled left tricks count as scored toward a bonus for all of them, and as 0
    toward a left total. Use --card to give their points.

    Examples:
        yak hint
        yak $(yak hint --move)
        yak hint --dice 66661 --rolls-left 1 --open chance,run
        yak hint -r zazz-cards --dice '134 6 3 8 14' --card may-2
    """
    at_most_one(move=move, json=as_json, csv=as_csv)
    typed = PositionSpec(dice, rolls_left, open_, card, no_bonus, round=round_)
    if (no_bonus or round_ or rules or settings) and (dice, open_, card) == (None, None, None):
        raise BadInput(
            "-r, --set, --round and --no-bonus describe a typed position", "give its --dice too"
        )
    ruleset, position, _ = position_in_question(typed, rules, settings, file)
    with progress_bar() as progress:
        ranking = rank_moves(ruleset, position, Points(), progress)
    if move:
        print(ranking.moves[0].move.text)
    else:
        print_report(hint_report(ranking), form_of(as_json, as_csv))
