"""The base class of a family's view, and drawing dice."""

from collections.abc import Callable, Sequence
from typing import Generic

from msgspec import Struct
from rich.text import Text

from yakcli.core.family import P
from yakcli.core.moves import Move, MoveRequest
from yakcli.engine.game import Game
from yakcli.views.terminal import GOOD, HELD, QUIET, RenderOptions

# What each family of games gives to the boards, to one-key play and to Tab.


class Choice(Struct, frozen=True):
    """A choice is a move that the arrow keys can pick."""

    move: Move
    points: int = 0
    is_cross: bool = False  # Whether it gives a trick up for nothing.


class TypedSoFar(Struct, frozen=True):
    """This is the part of a move's command line that stands before the cursor."""

    verb: str
    arguments: Sequence[str]
    by_position: bool


class FamilyView(Struct, Generic[P], frozen=True, kw_only=True):
    status: Callable[[P, RenderOptions], list[str]]  # The items of the board's heading.
    draw: Callable[[Game[P], RenderOptions], list[Text]]  # The board below its heading.
    next_commands: Callable[[P], list[str]]
    menu: Callable[[P], list[list[Choice]]]  # The legal moves other than rolls, in columns.
    # A move in the words of one-key play, where holding and throwing are separate keys.
    describe: Callable[[P, Move], str]
    has_boxes: bool
    # From a request to score that names no trick: all that the player may mean by it.
    pad_requests: Callable[[P, MoveRequest], list[MoveRequest]]
    likeliness: Callable[[P, Move], int]  # Of entries with equal points, the highest is offered.
    completions: Callable[[P, TypedSoFar], dict[str, str]]  # Each next word, with what it means.


# This module draws dice in boxes.

_PIPS = {
    1: ("   ", " o ", "   "),
    2: ("o  ", "   ", "  o"),
    3: ("o  ", " o ", "  o"),
    4: ("o o", "   ", "o o"),
    5: ("o o", " o ", "o o"),
    6: ("o o", "o o", "o o"),
}
# Corners clockwise from the top left, then the horizontal and the vertical; by (unicode, marked).
_FRAMES = {
    (True, False): "╭╮╯╰─│",
    (True, True): "╔╗╝╚═║",
    (False, False): "++++-|",
    (False, True): "####=#",
}


class DieBox(Struct):
    inside: Sequence[str]
    caption: str
    marked: bool = False
    title: str = ""  # Written into its top edge.


def draw_face(value: int | None, sides: int, render: RenderOptions) -> list[str]:
    """Draw the inside of a die: pips where it has them, and blank before it is thrown."""
    if render.compact:
        return [str(value or "")]
    if value is None or sides > len(_PIPS):
        return ["", str(value or ""), ""]
    return [" ".join(row).replace("o", "●" if render.unicode else "o") for row in _PIPS[value]]


def draw_dice(dice: Sequence[DieBox], render: RenderOptions) -> list[Text]:
    """Draw the dice side by side above their captions, in as many rows as the width asks."""
    height = len(dice[0].inside) + 3
    lines: list[Text] = []
    for die in dice:
        inner = max(7, len(die.caption) - 2, *map(len, die.inside))
        if not lines or lines[-1].cell_len + inner + 2 > render.width:
            lines += [Text() for _ in range(height)]
        top_left, top_right, low_right, low_left, across, side = list(
            _FRAMES[render.unicode, die.marked]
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
