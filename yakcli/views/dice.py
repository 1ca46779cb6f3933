"""Drawing dice in boxes."""

from collections.abc import Sequence

from msgspec import Struct
from rich.text import Text

from yakcli.views.terminal import GOOD, HELD, QUIET, RenderOptions

PIPS = {
    1: ("   ", " o ", "   "),
    2: ("o  ", "   ", "  o"),
    3: ("o  ", " o ", "  o"),
    4: ("o o", "   ", "o o"),
    5: ("o o", " o ", "o o"),
    6: ("o o", "o o", "o o"),
}
# Corners clockwise from the top left, then the horizontal and the vertical; by (unicode, marked).
FRAMES = {
    (True, False): "╭╮╯╰─│",
    (True, True): "╔╗╝╚═║",
    (False, False): "++++-|",
    (False, True): "####=#",
}


class DieBox(Struct):
    """One die as it is drawn."""

    inside: Sequence[str]
    caption: str  # Written below it.
    marked: bool = False  # Whether it has a double frame, as a held die does.
    title: str = ""  # Written into its top edge.


def draw_face(value: int | None, sides: int, render: RenderOptions) -> list[str]:
    """Draw the inside of a die: pips where it has them, and blank before it is thrown."""
    if value is None or sides > len(PIPS):
        return ["", str(value or ""), ""]
    return [" ".join(row).replace("o", "●" if render.unicode else "o") for row in PIPS[value]]


def draw_dice(dice: Sequence[DieBox], render: RenderOptions) -> list[Text]:
    """Draw the dice side by side above their captions, in as many rows as the width needs."""
    height = len(dice[0].inside) + 3
    lines: list[Text] = []
    for die in dice:
        inner = max(7, len(die.caption) - 2, *map(len, die.inside))
        if not lines or lines[-1].cell_len + inner + 2 > render.width:
            lines += [Text() for _ in range(height)]
        top_left, top_right, low_right, low_left, across, side = list(
            FRAMES[render.unicode, die.marked]
        )
        rows = [
            top_left + die.title.center(inner, across) + top_right,
            *(side + row.center(inner) + side for row in die.inside),
            low_left + across * inner + low_right,
        ]
        for line, row in zip(lines[-height:-1], rows, strict=True):
            line.append(row + " ", HELD if die.marked else GOOD if die.title else "")
        lines[-1].append(die.caption.center(inner + 2) + " ", HELD if die.marked else QUIET)
    return lines
