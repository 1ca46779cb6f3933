"""The text of a report is laid out here for the terminal: paragraphs, tables and histograms."""

import re
from collections.abc import Sequence

from rich import box
from rich.cells import cell_len
from rich.console import JustifyMethod
from rich.table import Table
from rich.text import Text

from yakcli.analysis.distribution import Distribution
from yakcli.core.family import Rows
from yakcli.views.histogram import histogram
from yakcli.views.paragraphs import WIDEST
from yakcli.views.report import Block, ChanceChart, TrendChart, Unwrapped
from yakcli.views.terminal import open_console, print_lines, render_options, wrapped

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
            from yakcli.views.chance_chart import chance_chart

            print_lines(console, chance_chart(block, render_options(console)))
        elif isinstance(block, TrendChart):
            from yakcli.views.trend_chart import trend_chart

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
