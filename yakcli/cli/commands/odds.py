"""The command `yak odds`."""

from typing import Annotated

from typer import Option

from yakcli.analysis.families import coach_of
from yakcli.analysis.position_spec import PositionSpec
from yakcli.cli.options import Csv, File, Json, RulesName, SetOption, form_of
from yakcli.cli.output import print_report, progress_bar
from yakcli.cli.position_options import (
    CardOption,
    DiceOption,
    OpenOption,
    RollsLeft,
    position_in_question,
)
from yakcli.views.odds import odds_report


def odds(
    dice: DiceOption = None,
    rolls_left: RollsLeft = None,
    open_: OpenOption = None,
    card: CardOption = None,
    totals: Annotated[
        str | None,
        Option(metavar="A,B,...", help="In ZAZZ, the seats' totals, the first seat to throw."),
    ] = None,
    rules: RulesName = None,
    settings: SetOption = None,
    file: File = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Give the chance of each open trick, or of winning at ZAZZ.

    For a scorecard: the chance to achieve each open trick this turn if it is chased, and what to
    hold for it. For ZAZZ: a throw's exact distribution and, without cards, each seat's exact
    chance to win. A shared win counts for each who shares it.

    Examples:
        yak odds
        yak odds --dice 23455
        yak odds -r zazz --totals 180,200
    """
    form = form_of(as_json, as_csv)
    typed = PositionSpec(dice, rolls_left, open_, card, totals=totals)
    ruleset, position, names = position_in_question(typed, rules, settings, file)
    with progress_bar() as progress:
        found = coach_of(ruleset).odds(ruleset, position, progress)
    print_report(odds_report(found, ruleset.rules.name, names), form)
