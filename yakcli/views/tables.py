"""Reports for people: paragraphs and tables."""

import re
from collections.abc import Sequence

from rich import box
from rich.cells import cell_len
from rich.console import JustifyMethod
from rich.table import Table
from rich.text import Text

from yakcli.core.protocol import Rows
from yakcli.views.terminal import look_of, open_console, print_lines, wrapped

Block = str | Rows | Text  # A paragraph to wrap, a table, or lines to print as they are.

_NUMERIC = re.compile(r"[-+\d.,%/ ]*")


def print_report(blocks: Sequence[Block]) -> None:
    console = open_console()
    for index, block in enumerate(blocks):
        if index:
            console.print()
        if isinstance(block, str):
            print_lines(console, wrapped(block, min(console.width, 100)))
        elif isinstance(block, Text):
            print_lines(console, block.split())
        else:
            # A pipe has no edge, and a table cut to one would be hard for a script to read.
            table = _table(block, look_of(console).unicode)
            options = console.options.update_width(9999)
            if console.is_terminal:
                narrowest = console.measure(table, options=options).minimum
                options = options.update_width(max(console.width, narrowest))
            rows = console.render_lines(table, options, pad=False)
            lines = [Text.assemble(*((s.text, s.style or "") for s in row)) for row in rows]
            print_lines(console, lines)


_ASCII_RULE = box.Box("    \n    \n -- \n    \n    \n    \n    \n    \n", ascii=True)


def _table(rows: Rows, unicode: bool) -> Table:
    table = Table(
        box=box.SIMPLE_HEAD if unicode else _ASCII_RULE,
        show_edge=False,
        pad_edge=False,
        collapse_padding=True,
        border_style="dim",
    )
    for heading, *cells in zip(*rows, strict=True):
        numeric = all(map(_NUMERIC.fullmatch, cells))
        is_prose = max(map(len, cells), default=0) > 22  # Other columns are the last to give way.
        justify: JustifyMethod = "right" if numeric else "left"
        least = None if is_prose else max(map(cell_len, [heading, *cells]))
        table.add_column(
            Text(heading), justify=justify, overflow="fold", no_wrap=not is_prose, min_width=least
        )
    for row in rows[1:]:
        table.add_row(*map(Text, row))
    return table
