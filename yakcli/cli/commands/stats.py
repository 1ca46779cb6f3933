"""The command `yak stats`."""

from typing import Annotated

from typer import Argument, Option

from yakcli.cli.options import Csv, Json, Plot, form_of
from yakcli.cli.output import print_report, progress_bar, warn
from yakcli.core.errors import BadInput
from yakcli.core.text import quoted
from yakcli.history.stats import gather, results_from
from yakcli.views.history import stats_report, trend_charts
from yakcli.views.plots import check_plot, plot_trends


def stats(
    sources: Annotated[
        list[str] | None,
        Argument(
            metavar="[SOURCE]...",
            help="A game file, a folder of them or a tournament. By default the history.",
            show_default=False,
        ),
    ] = None,
    player: Annotated[str | None, Option(metavar="PERSON", help="Only this player.")] = None,
    rules: Annotated[
        str | None, Option("-r", "--rules", metavar="RULES", help="Only rules of this name.")
    ] = None,
    sample: Annotated[
        int, Option(metavar="N", min=0, help="How many games of each bot to grade in a tournament.")
    ] = 100,
    plot: Plot = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Sum up finished games, for each player and ruleset.

    It gives games, wins, mean, best, bonus rate, and the loss a game against best play with its
    trend; then head to head, records, and where the losses come from. Different rules are never
    averaged together. A game of the history is graded the first time that it is counted.

    Examples:
        yak stats
        yak stats --player Ann --plot ann.png
        yak stats league --json
    """
    form = form_of(as_json, as_csv)
    check_plot(plot)
    with progress_bar() as progress:
        results = results_from(sources or (), sample, warn, progress)
        found = gather((each for each in results if rules in (None, each.summary.rules)), player)
    if player is not None and not found.players:
        raise BadInput(
            f"no game of {quoted(player)} is there to count", "yak stats lists the players"
        )
    if plot:
        charts = [(label, chart) for label, each in trend_charts(found) for chart in each]
        if not charts:
            raise BadInput("there are no finished games to plot")
        plot_trends(plot, charts)
    print_report(stats_report(found), form)
