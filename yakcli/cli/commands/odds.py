"""The command `yak odds`."""

from yakcli.analysis.coach import PositionSpec, RaceOdds
from yakcli.analysis.families import coach_of
from yakcli.analysis.hints import win_chances
from yakcli.cli.options import Csv, File, Json, RulesName, SetOption, form_of
from yakcli.cli.output import print_report, progress_bar, warn
from yakcli.cli.position_options import (
    CardOption,
    DiceOption,
    Lead,
    OpenOption,
    Rival,
    RollsLeft,
    Totals,
    position_in_question,
)
from yakcli.core.errors import BadInput
from yakcli.views.hints import odds_report


def odds(
    dice: DiceOption = None,
    rolls_left: RollsLeft = None,
    open_: OpenOption = None,
    card: CardOption = None,
    rival: Rival = None,
    lead: Lead = None,
    totals: Totals = None,
    rules: RulesName = None,
    settings: SetOption = None,
    file: File = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Give each player's chance to win, and the chance of each open trick.

    For a scorecard: the chance to achieve each open trick this turn if it is chased, and what to
    hold for it. For ZAZZ: a throw's exact distribution. With two or more players, also each one's
    chance to win, which is exact near the end and otherwise an estimate.

    Examples:
        yak odds
        yak odds --dice 23455
        yak odds -r zazz --totals 180,200
    """
    form = form_of(as_json, as_csv)
    typed = PositionSpec(dice, rolls_left, open_, card, totals=totals, rival=rival, lead=lead)
    ruleset, position, names = position_in_question(typed, rules, settings, file)
    with progress_bar() as progress:
        found = coach_of(ruleset).odds(ruleset, position, progress)
        chances = None
        if isinstance(found, RaceOdds) or (len(names) > 1 and form != "csv"):
            try:
                chances = win_chances(ruleset, position, progress)
            except BadInput as error:  # The odds of the tricks need no table.
                warn(f"the chances to win are left out: {error.message}")
    print_report(odds_report(found, chances, ruleset.rules.name, names, position.totals), form)
