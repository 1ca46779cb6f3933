"""The page is a tournament's report as one HTML file, which needs no other file and no script."""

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
from yakcli.views.plots import check_place
from yakcli.views.report import figure

_MOST_BARS = 40


class Scale(Struct):
    """A scale places values along a chart, in percent of its width."""

    low: float
    high: float

    def at(self, value: float) -> str:
        return f"{100 * (value - self.low) / ((self.high - self.low) or 1):.2f}%"


class Histogram(Struct):
    name: str
    heights: list[float]  # Of each bar, in percent of the bot's tallest.
    mean: float
    lowest: int
    highest: int


def check_page(path: str, folder_to_come: str | None) -> None:
    """Refuse before the work. A forgotten FILE must not make the page replace a bot's source."""
    if Path(path).suffix.lower() not in (".html", ".htm") and os.path.lexists(path):
        raise BadInput(f"--html would replace {printable(path)}, which does not end in .html")
    if path in ("", "-"):
        raise BadInput("--html needs the name of a file")
    check_place(path, folder_to_come)


def write_page(path: str, page: str) -> None:
    """Replace it whole, so that a browser that reloads never shows half of one."""
    with files.failing_to("write", printable(path)):
        files.write(os.path.realpath(path), page.encode(errors="replace"))


def league_page(report: TournamentReport, context: ReportContext) -> str:
    totals = context.totals
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(figure=figure, points_lost=points_lost)
    scored = {each.name: totals[each.name] for each in report.standings if totals[each.name]}
    score_scale, histograms = _histograms(scored)
    template = package_files(__package__).joinpath("page.html.jinja").read_text("utf-8")
    return environment.from_string(template).render(
        report=report,
        words=standings_view,
        loss_words=loss_view,
        elo_scale=_elo_scale(report.standings),
        meetings={(each.name, each.opponent): each for each in report.head_to_head},
        score_scale=score_scale,
        histograms=histograms,
        losses=context.losses,
        command=lambda game: game_command(context.folder, game),
    )


def _elo_scale(standings: Sequence[Standing]) -> Scale:
    ends = [(s.elo or 0) + side * (s.elo_error or 0) for s in standings for side in (-1, 1)]
    return Scale(min(0, *ends), max(0, *ends))


def _histograms(totals: Mapping[str, Counter[int]]) -> tuple[Scale, list[Histogram]]:
    """All have the same bars, which leave out each bot's rarest high totals."""
    distributions = {name: Distribution(counts) for name, counts in totals.items()}
    low = min(map(min, totals.values()), default=0)
    high = max((each.percentile(99.8) for each in distributions.values()), default=0)
    width = (high - low) // _MOST_BARS + 1
    bars, histograms = (high - low) // width + 1, []
    for name, counts in totals.items():
        sums = Counter[int]()
        for total, count in counts.items():
            sums[(total - low) // width] += count
        heights = [round(100 * sums[bar] / max(sums.values()), 1) for bar in range(bars)]
        mean = distributions[name].mean
        histograms.append(Histogram(name, heights, mean, min(counts), max(counts)))
    return Scale(low, low + bars * width), histograms
