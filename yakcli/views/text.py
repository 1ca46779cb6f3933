"""Reports in the terminal: paragraphs, tables and charts."""

import re
from collections.abc import Sequence

from rich import box
from rich.cells import cell_len
from rich.console import JustifyMethod
from rich.table import Table
from rich.text import Text

from yakcli.analysis.distribution import Distribution
from yakcli.core.family import Rows
from yakcli.core.text import percent
from yakcli.views.report import WIDEST, Block, ChanceChart, TrendChart, Unwrapped, in_runs
from yakcli.views.terminal import (
    GOOD,
    QUIET,
    RenderOptions,
    clipped,
    open_console,
    print_lines,
    render_options,
    to_left,
    wrapped,
)

# A histogram draws a distribution as bars in the terminal.

_MOST_BARS = 20
_BAR_STEPS = [step * 10**power for power in range(7) for step in (1, 2, 5)]


def histogram(scores: Distribution, render: RenderOptions) -> list[Text]:
    """Draw the bars. Those at the ends take in the outer thousandth on each side."""
    low, high = scores.percentile(0.1), scores.percentile(99.9)
    step = next(step for step in _BAR_STEPS if high // step - low // step < _MOST_BARS)
    shares = dict.fromkeys(range(low // step * step, high + 1, step), 0.0)
    for score, weight in scores.weights.items():
        shares[min(max(score, low), high) // step * step] += weight / scores.whole
    labels = [f"{start}-{start + step - 1}" if step > 1 else str(start) for start in shares]
    if len(labels) > 1 and min(scores.weights) < min(shares):
        labels[0] = f"under {min(shares) + step}"
    if len(labels) > 1 and max(scores.weights) >= max(shares) + step:
        labels[-1] = f"{max(shares)} up"
    width = max(map(len, labels))
    scale = min(60, render.width - width - 10) / max(shares.values())
    block = "█" if render.unicode else "#"
    return [
        Text.assemble(
            f"{label:>{width}} {percent(share, 1):>6} ", (block * round(share * scale), GOOD)
        )
        for label, share in zip(labels, shares.values(), strict=True)
    ]


# A chart in the terminal has a line of bars for each player's chance over the game.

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


# A trend chart has a line of bars for each player's games, the oldest on the left.

_MOST_TREND_BARS = 60


def trend_chart(chart: TrendChart, render: RenderOptions) -> list[Text]:
    margin = min(_NAME_WIDTH, max(map(cell_len, chart.values)))
    room, levels = max(2, min(_MOST_TREND_BARS, render.width - margin - 1)), render.levels[1:]
    bars = {name: [mean for _, mean in in_runs(each, room)] for name, each in chart.values.items()}
    low, high = min(map(min, bars.values())), max(map(max, bars.values()))
    lines = [Text(f"Each game's {chart.what} in order, from {low:.0f} up to {high:.0f}", QUIET)]
    for name, values in bars.items():
        heights = (round((value - low) / (high - low or 1) * (len(levels) - 1)) for value in values)
        drawn = "".join(levels[height] for height in heights)
        lines.append(Text.assemble(to_left(clipped(name, margin), margin), " ", (drawn, GOOD)))
    return lines


# The text of a report is laid out here for the terminal: paragraphs, tables and histograms.

_NARROWEST, _BOUNDLESS = 8, 9999
_NUMERIC = re.compile(r"[-+<>\d.,%/ ]*")


def print_blocks(blocks: Sequence[Block]) -> None:
    console = open_console()
    for index, block in enumerate(blocks):
        if index:
            console.print()
        if isinstance(block, str):
            print_lines(console, wrapped(block, min(console.width, WIDEST)))
        elif isinstance(block, Unwrapped):
            print_lines(console, [Text(block.text, block.style)])
        elif isinstance(block, ChanceChart):
            print_lines(console, chance_chart(block, render_options(console)))
        elif isinstance(block, TrendChart):
            print_lines(console, trend_chart(block, render_options(console)))
        elif isinstance(block, Distribution):
            print_lines(console, histogram(block, render_options(console)))
        else:
            # A pipe has no edge, and a table cut to one would be hard for a script to read.
            table = _table(
                block,
                render_options(console).unicode,
                console.width if console.is_terminal else _BOUNDLESS,
            )
            rows = console.render_lines(table, console.options.update_width(_BOUNDLESS), pad=False)
            lines = [Text.assemble(*((s.text, s.style or "") for s in row)) for row in rows]
            print_lines(console, lines)


_ASCII_RULE = box.Box("    \n    \n -- \n    \n    \n    \n    \n    \n", ascii=True)


def _table(rows: Rows, unicode: bool, room: int) -> Table:
    table = Table(
        box=box.SIMPLE_HEAD if unicode else _ASCII_RULE,
        show_edge=False,
        pad_edge=False,
        collapse_padding=True,
        border_style="dim",
    )
    columns = list(zip(*rows, strict=True))
    widths = [max(map(cell_len, column)) for column in columns]
    wordy = [
        at for at, column in enumerate(columns) if not all(map(_NUMERIC.fullmatch, column[1:]))
    ]
    for _ in range(sum(widths) + 2 * (len(widths) - 1) - room if wordy else 0):
        widest = max(wordy, key=widths.__getitem__)  # Words fold, and numbers never do.
        widths[widest] -= widths[widest] > _NARROWEST
    for at, (column, width) in enumerate(zip(columns, widths, strict=True)):
        justify: JustifyMethod = "left" if at in wordy else "right"
        table.add_column(Text(column[0]), justify=justify, overflow="fold", width=width)
    for row in rows[1:]:
        table.add_row(*map(Text, row))
    return table
