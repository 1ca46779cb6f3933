"""The command `yak solve`."""

from typing import Annotated

from typer import Option

from yakcli.analysis.families import coach_of
from yakcli.analysis.goals import Target, Win, parse_goal
from yakcli.analysis.jobs import limited_to
from yakcli.cli.options import (
    Csv,
    GoalOption,
    Jobs,
    Json,
    Plot,
    RulesName,
    SetOption,
    form_of,
    ruleset_of,
)
from yakcli.cli.output import complain, print_report, progress_bar
from yakcli.core.errors import BadInput
from yakcli.views.plots import check_plot, plot_distribution, plot_targets
from yakcli.views.solve import duel_report, scores_of, solve_report, solve_title, target_report


def solve(
    goal: GoalOption = None,
    players: Annotated[
        int, Option(metavar="N", min=1, max=2, help="With 2, solve the whole duel of one round.")
    ] = 1,
    distribution: Annotated[
        bool, Option("--distribution", help="Work out the distribution even where that is slow.")
    ] = False,
    jobs: Jobs = None,
    plot: Plot = None,
    rules: RulesName = None,
    settings: SetOption = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Work out best play exactly.

    Gives the expected score of one card (in ZAZZ, of one throw) and its exact distribution. Where
    the distribution would take over a few seconds, it waits for --distribution, --csv or --plot,
    and sd is null in the JSON. Tables are kept in the cache folder.

    --goal N gives the best chance of a final total of at least N, and that of playing for points.
    --players 2 solves one round of two perfect players, for the bot perfect. For Yakzee that takes
    minutes and gigabytes, which it states first; if it is stopped, it goes on when run again.

    Examples:
        yak solve
        yak solve --set cross=choose --json
        yak solve --goal 200 --plot targets.png
        yak solve --players 2
        yak solve --plot yakzee.svg
    """
    form = form_of(as_json, as_csv)
    check_plot(plot)
    ruleset, aim = ruleset_of(rules, settings), parse_goal(goal)
    coach, name = coach_of(ruleset), ruleset.rules.name
    if players == 2 and (plot or distribution or (goal is not None and aim != Win())):
        raise BadInput(
            "--players 2 solves for the win", "it takes no other goal, --plot or --distribution"
        )
    if players == 1 and aim == Win():
        raise BadInput("--goal win needs somebody to beat", "add --players 2")
    with limited_to(jobs), progress_bar() as progress:
        if players == 2:
            report = duel_report(coach.solve_duel(ruleset, complain, progress), name)
        elif isinstance(aim, Target):
            found = coach.solve_target(ruleset, aim.total, plot is not None, progress)
            if plot:
                plot_targets(plot, f"The chance to reach a total in {name}", found)
            report = target_report(found, name)
        else:
            solution = coach.solve(ruleset, distribution or as_csv or plot is not None, progress)
            if plot and (scores := scores_of(solution)):
                plot_distribution(plot, solve_title(solution, name), scores)
            report = solve_report(solution, name)
    print_report(report, form)
