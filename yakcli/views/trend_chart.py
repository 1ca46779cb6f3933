"""A trend chart has a line of bars for each player's games, the oldest on the left."""

from rich.cells import cell_len
from rich.text import Text

from yakcli.views.report import TrendChart, in_runs
from yakcli.views.terminal import GOOD, QUIET, RenderOptions, clipped, to_left

_NAME_WIDTH, _MOST_BARS = 12, 60


def trend_chart(chart: TrendChart, render: RenderOptions) -> list[Text]:
    margin = min(_NAME_WIDTH, max(map(cell_len, chart.values)))
    room, levels = max(2, min(_MOST_BARS, render.width - margin - 1)), render.levels[1:]
    bars = {name: [mean for _, mean in in_runs(each, room)] for name, each in chart.values.items()}
    low, high = min(map(min, bars.values())), max(map(max, bars.values()))
    lines = [Text(f"Each game's {chart.what} in order, from {low:.0f} up to {high:.0f}", QUIET)]
    for name, values in bars.items():
        heights = (round((value - low) / (high - low or 1) * (len(levels) - 1)) for value in values)
        drawn = "".join(levels[height] for height in heights)
        lines.append(Text.assemble(to_left(clipped(name, margin), margin), " ", (drawn, GOOD)))
    return lines
