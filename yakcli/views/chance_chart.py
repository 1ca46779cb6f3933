"""A chart in the terminal has a line of bars for each player's chance over the game."""

from rich.cells import cell_len
from rich.text import Text

from yakcli.views.report import ChanceChart
from yakcli.views.terminal import GOOD, QUIET, RenderOptions, clipped, to_left

_HEIGHT, _FEW_PLAYERS, _NAME_WIDTH = 4, 4, 12


def chance_chart(chart: ChanceChart, render: RenderOptions) -> list[Text]:
    names = [clipped(name, _NAME_WIDTH) for name in chart.names]
    margin, bars = max(map(cell_len, names)), render.levels
    height, moments = _HEIGHT if len(names) <= _FEW_PLAYERS else 1, len(chart.chances)
    room = max(2, min(render.width, 100) - margin - 8)
    columns = moments * min(3, room // moments) or room
    shown = [
        chart.chances[round(at * (moments - 1) / max(1, columns - 1))] for at in range(columns)
    ]
    lines, full, side = [], len(bars) - 1, "│" if render.unicode else "|"
    for seat, name in enumerate(names):
        for row in reversed(range(height)):
            levels = (round((each[seat] * height - row) * full) for each in shown)
            drawn = "".join(bars[max(0, min(full, level))] for level in levels)
            is_top = row == height - 1
            scale = "" if height == 1 else "100%" if is_top else "" if row else "0%"
            label = to_left(name if is_top else "", margin)
            lines.append(Text.assemble(label, (f" {scale:>4} {side}", QUIET), (drawn, GOOD)))
        lines += [Text()] * (height > 1 and seat + 1 < len(names))
    return lines
