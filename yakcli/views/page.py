"""A tournament's report as one self-contained HTML page, with no script."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from importlib.resources import files as package_files
from pathlib import Path

from jinja2 import Environment, StrictUndefined
from msgspec import Struct

from yakcli.analysis.distribution import Distribution
from yakcli.api.tournament import ReportContext
from yakcli.core.errors import BadInput
from yakcli.core.text import points_lost, printable
from yakcli.engine import files
from yakcli.tournament.standings import Standing, TournamentReport, game_command
from yakcli.views import review as loss_view
from yakcli.views import standings as standings_view
from yakcli.views.plots import check_output_path
from yakcli.views.report import figure

_MAX_BARS = 40


class Scale(Struct):
    """The axis of a chart, which places values in percent of its width."""

    low: float
    high: float

    def position(self, value: float) -> str:
        return f"{100 * (value - self.low) / ((self.high - self.low) or 1):.2f}%"


class Histogram(Struct):
    name: str
    heights: list[float]  # Of each bar, in percent of the bot's tallest.
    mean: float
    lowest: int
    highest: int


def check_page(path: str, new_folder: str | None) -> None:
    """Refuse a bad path. `--html mine.py`, with FILE forgotten, must not replace a bot."""
    if Path(path).suffix.lower() not in (".html", ".htm") and os.path.lexists(path):
        raise BadInput(f"--html would replace {printable(path)}, which does not end in .html")
    if path in ("", "-"):
        raise BadInput("--html needs the name of a file")
    check_output_path(path, new_folder)


def write_page(path: str, page: str) -> None:
    """Write the page atomically, so that a browser that reloads never shows half of one."""
    with files.reporting_errors("write", printable(path)):
        files.write(os.path.realpath(path), page.encode(errors="replace"))


def league_page(report: TournamentReport, context: ReportContext) -> str:
    totals = context.totals
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(figure=figure, points_lost=points_lost)
    scored = {bot.name: totals[bot.name] for bot in report.standings if totals[bot.name]}
    score_scale, histograms = _histograms(scored)
    template = package_files(__package__).joinpath("page.html.jinja").read_text("utf-8")
    return environment.from_string(template).render(
        report=report,
        standings_view=standings_view,
        loss_view=loss_view,
        elo_scale=_elo_scale(report.standings),
        meetings={(met.name, met.opponent): met for met in report.head_to_head},
        score_scale=score_scale,
        histograms=histograms,
        losses=context.losses,
        command=lambda game: game_command(context.folder, game),
    )


def _elo_scale(standings: Sequence[Standing]) -> Scale:
    ends = [(bot.elo or 0) + side * (bot.elo_error or 0) for bot in standings for side in (-1, 1)]
    return Scale(min(0, *ends), max(0, *ends))


def _histograms(totals: Mapping[str, Counter[int]]) -> tuple[Scale, list[Histogram]]:
    """Return histograms with common bars, which leave out the rarest high totals."""
    distributions = {name: Distribution(counts) for name, counts in totals.items()}
    low = min(map(min, totals.values()), default=0)
    high = max((scores.percentile(99.8) for scores in distributions.values()), default=0)
    width = (high - low) // _MAX_BARS + 1
    bars, histograms = (high - low) // width + 1, []
    for name, counts in totals.items():
        sums = Counter[int]()
        for total, count in counts.items():
            sums[(total - low) // width] += count
        heights = [round(100 * sums[bar] / max(sums.values()), 1) for bar in range(bars)]
        mean = distributions[name].mean
        histograms.append(Histogram(name, heights, mean, min(counts), max(counts)))
    return Scale(low, low + bars * width), histograms
