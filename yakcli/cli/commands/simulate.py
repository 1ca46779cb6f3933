"""The command `yak simulate`."""

from typing import Annotated

from typer import Option

from yakcli.analysis.jobs import limited_to
from yakcli.cli.options import (
    Bot,
    Csv,
    Jobs,
    Json,
    Plot,
    RulesName,
    Seed,
    SetOption,
    form_of,
    ruleset_of,
)
from yakcli.cli.output import print_report, progress_bar, warn
from yakcli.cli.signals import ending_cleanly
from yakcli.core.rng import fresh_seed
from yakcli.views.plots import check_plot, plot_distribution


def simulate(
    games: Annotated[int, Option(metavar="N", help="How many games to play.")] = 10_000,
    bot: Bot = "optimal",
    seed: Seed = None,
    jobs: Jobs = None,
    plot: Plot = None,
    rules: RulesName = None,
    settings: SetOption = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Play many solitaire games with a built-in bot.

    Gives the mean final total with its standard error, and a histogram. The result depends on the
    seed alone, not on --jobs. For ZAZZ, the figure to look at is the mean number of turns.
    Combat cards need a rival, so none is played here.

    Examples:
        yak simulate --games 1000000 --seed 1
        yak simulate --bot greedy -r ours.toml --json
    """
    from yakcli.tournament import simulation
    from yakcli.views.solve import simulate_report, simulate_title

    form = form_of(as_json, as_csv)
    check_plot(plot)
    ruleset, seed = ruleset_of(rules, settings), fresh_seed() if seed is None else seed
    with ending_cleanly(), limited_to(jobs), progress_bar() as progress:
        run = simulation.simulate(ruleset, bot, games, seed, progress)
    if simulation.cards_need_rivals(ruleset):
        warn(
            "no card was played, because these games are solitaire and combat cards need a rival; "
            "to compare bots with cards, use yak tournament run"
        )
    if plot:
        plot_distribution(plot, simulate_title(run), run.totals)
    print_report(simulate_report(run), form)
