"""Commands that study a whole ruleset."""

from typing import Annotated

from typer import Option

from yakcli.analysis.coach import coach_for
from yakcli.cli.options import (
    Bot,
    Csv,
    Json,
    Plot,
    RulesName,
    Seed,
    SetOption,
    at_most_one,
    ruleset_of,
)
from yakcli.cli.output import print_blocks, print_csv, print_json
from yakcli.cli.signals import ending_cleanly
from yakcli.core.generator import fresh_seed
from yakcli.core.text import noun_for
from yakcli.views.plots import check_plot, plot_spread
from yakcli.views.progress import progress_bar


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
    at_most_one(json=as_json, csv=as_csv)
    check_plot(plot)
    ruleset = ruleset_of(rules, settings)
    with progress_bar() as progress:
        found = coach_for(ruleset).solve(progress, distribution or as_csv or plot is not None)
    name, spread = ruleset.rules.name, found.spread
    if plot and spread:
        plot_spread(plot, f"Best play of {name}, {found.subject}", spread)
    if as_json:
        print_json(
            {
                "rules": name,
                "expected": found.expected,
                **(spread.summary() if spread else dict.fromkeys(("sd", "median", "percentiles"))),
                "bonus_chance": found.bonus_chance,
                "tricks": found.tricks,
                "distribution": spread and spread.listing("chance"),
            }
        )
    elif as_csv and spread:
        print_csv([("score", "chance"), *spread.weights.items()])
    else:
        from yakcli.views import coaching

        print_blocks(coaching.solution(name, found))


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

    at_most_one(json=as_json, csv=as_csv)
    check_plot(plot)
    ruleset, seed = ruleset_of(rules, settings), fresh_seed() if seed is None else seed
    with ending_cleanly(), progress_bar() as progress:
        spread, turns = simulation.simulate(ruleset, bot, games, seed, jobs, progress)
    error = spread.sd / (games - 1) ** 0.5 if games > 1 else None
    title = f"{games:,} {noun_for(games, 'game')} of {ruleset.rules.name} by {bot}, seed {seed}"
    if plot:
        plot_spread(plot, title, spread)
    if as_json:
        run = {"rules": ruleset.rules.name, "bot": bot, "seed": seed, "games": games}
        mean = {"mean": spread.mean, "standard_error": error, "turns": turns}
        print_json({**run, **mean, **spread.summary(), "histogram": spread.listing("games")})
    elif as_csv:
        print_csv([("score", "games"), *spread.weights.items()])
    else:
        from yakcli.views import coaching

        figures = f"Mean {spread.mean:.3f}" + (f" (standard error {error:.3f})" if error else "")
        figures += f", sd {spread.sd:.3f}, in {turns:.5g} {noun_for(turns, 'turn')}."
        print_blocks([f"{title}.", figures, *coaching.spread_blocks(spread)])
