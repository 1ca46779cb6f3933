"""The command `yak solve`."""

from typing import Annotated

from typer import Option

from yakcli.analysis.families import coach_of
from yakcli.analysis.jobs import limited_to
from yakcli.cli.options import Csv, Jobs, Json, Plot, RulesName, SetOption, form_of, ruleset_of
from yakcli.cli.output import print_report, progress_bar
from yakcli.views.plots import check_plot, plot_distribution
from yakcli.views.solve import scores_of, solve_report, solve_title


def solve(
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
    """Work out best solitaire play exactly.

    Gives the expected score of one card (in ZAZZ, of one throw) and its exact distribution. Where
    the distribution would take over a few seconds, it waits for --distribution, --csv or --plot,
    and sd is null in the JSON. Tables are kept in the cache folder.

    Examples:
        yak solve
        yak solve --set cross=choose --json
        yak solve --plot yakzee.svg
    """
    form = form_of(as_json, as_csv)
    check_plot(plot)
    ruleset = ruleset_of(rules, settings)
    with limited_to(jobs), progress_bar() as progress:
        even_if_slow = distribution or as_csv or plot is not None
        solution = coach_of(ruleset).solve(ruleset, even_if_slow, progress)
    if plot and (scores := scores_of(solution)):
        plot_distribution(plot, solve_title(solution, ruleset.rules.name), scores)
    print_report(solve_report(solution, ruleset.rules.name), form)
