"""Commands that study a whole ruleset."""

from typing import Annotated

from typer import Option

from yakcli.analysis.families import coach_of
from yakcli.cli.options import (
    Bot,
    Csv,
    Json,
    Plot,
    RulesName,
    Seed,
    SetOption,
    form_of,
    ruleset_of,
)
from yakcli.cli.output import print_report
from yakcli.cli.signals import ending_cleanly
from yakcli.core.generator import fresh_seed
from yakcli.views.plots import check_plot, plot_distribution
from yakcli.views.progress import progress_bar
from yakcli.views.solve import scores_of, solve_report, solve_title


def solve(
    distribution: Annotated[
        bool, Option("--distribution", help="Work out the distribution even where that is slow.")
    ] = False,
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
    with progress_bar() as progress:
        even_if_slow = distribution or as_csv or plot is not None
        solution = coach_of(ruleset).solve(ruleset, even_if_slow, progress)
    if plot and (scores := scores_of(solution)):
        plot_distribution(plot, solve_title(solution, ruleset.rules.name), scores)
    print_report(solve_report(solution, ruleset.rules.name), form)


def simulate(
    games: Annotated[int, Option(metavar="N", help="How many games to play.")] = 10_000,
    bot: Bot = "optimal",
    seed: Seed = None,
    jobs: Annotated[int, Option("-j", "--jobs", metavar="N", help="How many processes.")] = 1,
    plot: Plot = None,
    rules: RulesName = None,
    settings: SetOption = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Play many solitaire games with a built-in bot.

    Gives the mean final total with its standard error, and a histogram. The result depends on the
    seed alone, not on --jobs. For ZAZZ, the figure to look at is the mean number of turns.

    Examples:
        yak simulate --games 1000000 --seed 1
        yak simulate --bot greedy -r ours.toml --json
    """
    from yakcli.arena import simulation
    from yakcli.views.simulate import simulate_report, simulate_title

    form = form_of(as_json, as_csv)
    check_plot(plot)
    ruleset, seed = ruleset_of(rules, settings), fresh_seed() if seed is None else seed
    with ending_cleanly(), progress_bar() as progress:
        run = simulation.simulate(ruleset, bot, games, seed, jobs, progress)
    if plot:
        plot_distribution(plot, simulate_title(run), run.totals)
    print_report(simulate_report(run), form)
