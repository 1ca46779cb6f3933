"""Charts as PNG or SVG files, with the `plot` extra."""

import logging
import os
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from yakcli.analysis.answers import TargetSolution
from yakcli.analysis.distribution import Distribution
from yakcli.analysis.review import ChanceReview
from yakcli.core.errors import BadFile, BadInput
from yakcli.core.text import percent, printable
from yakcli.views.report import TrendChart, bucket_means

_BLUE, _ORANGE = "#2a6f97", "#d9822b"
_COLOUR_COUNT = 10  # In Matplotlib's cycle. Further lines are dashed.
_MAX_POINTS = 60  # Of a trend line. With more games, each point is the mean of several.


def check_plot(path: str | None, new_folder: str | None = None) -> None:
    """Refuse a plot that cannot be written, before any long work starts."""
    if path is None:
        return
    if Path(path).suffix.lower() not in (".png", ".svg"):
        raise BadInput(f"--plot takes a file ending in .png or .svg, not {printable(path)}")
    if not find_spec("matplotlib"):
        raise BadInput("--plot needs matplotlib", "In the clone, run: pip install '.[plot]'")
    check_output_path(path, new_folder)


def check_output_path(path: str, new_folder: str | None) -> None:
    """Refuse a path unless its folder exists, or is the one that the command will create."""
    if os.path.isdir(path):
        raise BadFile(f"cannot write {printable(path)}: it is a folder")
    if not Path(path).parent.is_dir() and Path(path).parent != Path(new_folder or "."):
        raise BadFile(f"cannot write {printable(path)}: there is no such folder")


def _import_matplotlib() -> None:
    """Import Matplotlib without the user's settings, which can make the import fail or warn."""
    before, log = dict(os.environ), logging.getLogger("matplotlib")
    level = log.level
    os.environ.update(MPLBACKEND="agg", MATPLOTLIBRC=os.devnull)
    log.setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"):
            import matplotlib.figure  # noqa: F401
    except UnicodeDecodeError:  # It always reads a matplotlibrc in the working folder.
        raise BadFile("cannot plot: ./matplotlibrc is not UTF-8", "Fix it, or move it") from None
    finally:
        os.environ.clear()
        os.environ.update(before)
        log.setLevel(level)


@contextmanager
def _charts(path: str, titles: Sequence[str], height: float = 4.5) -> Iterator[Any]:
    """Yield the axes of one chart for each title, top to bottom, and then save the figure."""
    _import_matplotlib()
    import matplotlib
    from matplotlib.figure import Figure

    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcParams.update(matplotlib.rcParamsDefault)
        matplotlib.rcParams["text.parse_math"] = False
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(8, height), layout="constrained")
        charts = figure.subplots(len(titles), squeeze=False)[:, 0]
        for axes, title in zip(charts, titles, strict=True):
            axes.set_title(title)
            axes.spines[["top", "right"]].set_visible(False)
        yield charts
        figure.savefig(path, dpi=150)


def plot_distribution(path: str, title: str, distribution: Distribution) -> None:
    scores = range(distribution.percentile(0.001), distribution.percentile(99.99) + 1)
    weights, mean = distribution.weights, distribution.mean
    shares = [100 * weights.get(score, 0) / distribution.total_weight for score in scores]
    with _charts(path, [title]) as [axes]:
        edges = [score - 0.5 for score in range(scores.start, scores.stop + 1)]
        axes.stairs(shares, edges, fill=True, color=_BLUE)
        axes.axvline(mean, color="black", linewidth=1, label=f"mean {mean:.2f}")
        axes.set(xlabel="score", ylabel="chance (%)")
        axes.legend(frameon=False)


def plot_ratings(path: str, title: str, ratings: Sequence[tuple[str, float, float]]) -> None:
    """Draw ratings, given best first as a name, an Elo and half the width of its interval."""
    with _charts(path, [title], height=1.6 + 0.4 * len(ratings)) as [axes]:
        axes.axvline(0, color="lightgrey", linewidth=1)
        for place, (_, elo, error) in enumerate(ratings):
            axes.errorbar(elo, place, xerr=error, fmt="o", color=_BLUE, capsize=4)
        axes.set_yticks(range(len(ratings)), [name for name, _, _ in ratings])
        axes.set(xlabel="Elo, with its 95% interval", ylim=(len(ratings) + 0.1, -1))


def plot_targets(path: str, solution: TargetSolution) -> None:
    best, for_points = solution.curve or (), solution.curve_for_points or ()
    with _charts(path, [f"The chance to reach a total in {solution.rules}"]) as [axes]:
        axes.plot([100 * chance for chance in best], color=_BLUE, label="playing for that total")
        if for_points:
            percents = [100 * chance for chance in for_points[: len(best)]]
            axes.plot(percents, color=_ORANGE, label="playing for points")
        if solution.goal < len(best):
            label = f"{solution.goal}: {percent(solution.chance)}"
            axes.plot(solution.goal, 100 * solution.chance, "o", color="black", label=label)
        axes.set(xlabel="final total", ylabel="chance of at least that (%)")
        axes.legend(frameon=False)


def plot_chances(path: str, review: ChanceReview) -> None:
    names = [player.name for player in review.players]
    with _charts(path, [review.measure.capitalize()]) as [axes]:
        moves, lines = [moment.number for moment in review.history], []
        for seat in range(len(names)):
            percents = [100 * moment.chances[seat] for moment in review.history]
            lines += axes.plot(moves, percents, "-" if seat < _COLOUR_COUNT else "--", marker=".")
        axes.set(xlabel="moves made", ylabel="chance (%)", ylim=(-2, 102))
        # Passed explicitly, since an automatic legend skips names that start with an underscore.
        axes.legend(lines, names, frameon=False, loc="upper left", bbox_to_anchor=(1, 1))


def plot_trends(path: str, charts: Sequence[tuple[str, TrendChart]]) -> None:
    """Draw each chart under its ruleset's label. A player has one colour in all of them."""
    names = list(dict.fromkeys(name for _, chart in charts for name in chart.values))
    titles = [f"{label}: {chart.what}" for label, chart in charts]
    with _charts(path, titles, height=3 * len(charts)) as all_axes:
        for (_, chart), axes in zip(charts, all_axes, strict=True):
            lines = []
            for name, values in chart.values.items():
                points = zip(*bucket_means(values, _MAX_POINTS), strict=True)
                lines += axes.plot(*points, marker=".", color=f"C{names.index(name)}")
            axes.set(xlabel="the player's games", ylabel="points")
            axes.xaxis.get_major_locator().set_params(integer=True, min_n_ticks=1)
            axes.legend(lines, chart.values, frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
