"""The command `strategy`."""

from typing import Annotated

from typer import Option

import yakcli
from yakcli.cli.options import RulesOptions, at_most_one
from yakcli.cli.output import print_report, progress_bar
from yakcli.core.text import shell_quoted
from yakcli.report.output import Form
from yakcli.strategies.base import DEFAULT_LINES
from yakcli.strategies.report import strategy_page, strategy_report


def strategy(
    *,
    lines: Annotated[
        int, Option(metavar="N", help="At most this many lines on what to hold, from 0 to 24.")
    ] = DEFAULT_LINES,
    html: Annotated[
        str | None, Option(metavar="FILE", help="Write it as one page to print.")
    ] = None,
    rules: RulesOptions,
    form: Form = "text",
) -> None:
    """Work out good play that fits on one page.

    For a scorecard game it gives a ranked list of what to hold, and a par for each box that says
    where to score. It states the mean of following them exactly, beside that of best play. For
    ZAZZ with cards, it gives the score below which each MAY card is worth playing.

    The first run for some rules takes seconds, and is kept in the cache. From then on, the tutor,
    hints, reviews and drills quote the line that applies.

    Examples:
        yak strategy
        yak strategy -r crag --lines 5
        yak strategy --html strategy.html
    """
    at_most_one(json=form == "json", csv=form == "csv", html=html is not None)
    if html is not None:
        from yakcli.report.printing import check_page, save_page  # Jinja is slow to load.

        check_page(html)
    with progress_bar() as progress:
        result = yakcli.strategy(lines=lines, progress=progress, **rules.keywords())
    if html is None:
        print_report(strategy_report(result), form)
    else:
        save_page(html, strategy_page(result))
        print(f"Wrote {shell_quoted(html)}. Open it in a browser to print it.")
