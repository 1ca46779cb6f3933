"""The command `yak hint`."""

from typing import Annotated

from typer import Option

from yakcli.analysis.coach import PositionSpec
from yakcli.analysis.goals import Points, parse_goal
from yakcli.analysis.hints import better_to_win, rank_moves, why
from yakcli.cli.options import (
    Csv,
    File,
    GoalOption,
    Json,
    Perfect,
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
    Lead,
    OpenOption,
    Rival,
    RollsLeft,
    Totals,
    position_in_question,
)
from yakcli.core.errors import BadInput
from yakcli.views.hints import hint_report

NoBonus = Annotated[bool, Option("--no-bonus", help="The bonus can no longer be won.")]


def hint(
    move: Annotated[bool, Option("--move", help="Print only the best move.")] = False,
    goal: GoalOption = None,
    perfect: Perfect = False,
    dice: DiceOption = None,
    rolls_left: RollsLeft = None,
    open_: OpenOption = None,
    card: CardOption = None,
    no_bonus: NoBonus = False,
    rival: Rival = None,
    lead: Lead = None,
    totals: Totals = None,
    round_: RoundOption = None,
    rules: RulesName = None,
    settings: SetOption = None,
    file: File = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Rank every legal move by its worth, and say why the best is best.

    By default it maximises expected points, and says so if another move is noticeably better for
    winning. --goal win ranks by the chance to win, and --goal N by the chance of a final total of
    at least N. With ZAZZ Cards, points are the expected throw, which an attacker minimises; like
    yak moves, it shows the secret cards of the player to move.

    In place of a game, it takes the position that a bot is sent.

    With --open alone, filled left tricks count as scored toward a bonus for all of them, and as 0
    toward a left total. Use --card to give their points.

    Examples:
        yak hint
        yak $(yak hint --move)
        yak moves --json | yak hint -f - --json
        yak hint --dice 66661 --rolls-left 1 --open chance,run
        yak hint --goal win --dice 23446 --open chance,run --rival yakzee,sixes --lead -20
        yak hint -r zazz-cards --dice '134 6 3 8 14' --card may-2
    """
    at_most_one(move=move, json=as_json, csv=as_csv)
    typed = PositionSpec(dice, rolls_left, open_, card, no_bonus, totals, round_, rival, lead)
    aim = parse_goal(goal, perfect)
    is_typed = any(each is not None for each in (dice, open_, card, rival, totals))
    if (no_bonus or round_ or ((rules or settings) and file is None)) and not is_typed:
        raise BadInput(
            "-r, --set, --round and --no-bonus describe a typed position",
            "give its --dice too, or a bot's position with -f",
        )
    ruleset, position, _ = position_in_question(typed, rules, settings, file)
    with progress_bar() as progress:
        ranking, better = rank_moves(ruleset, position, aim, progress), None
        if goal is None and aim == Points() and not (move or as_json or as_csv):
            better = better_to_win(ruleset, position, ranking.moves[0].move, progress)
    if move:
        print(ranking.moves[0].move.text)
    else:
        reason = why(ruleset, position, aim, ranking.moves[0].move)
        print_report(hint_report(ranking, reason, better), form_of(as_json, as_csv))
