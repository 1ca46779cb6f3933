"""What each family of games gives to the boards, to one-key play and to Tab."""

from collections.abc import Callable, Sequence
from typing import Generic

from msgspec import Struct
from rich.text import Text

from yakcli.core.family import P
from yakcli.core.moves import Move, MoveRequest
from yakcli.engine.game import Game
from yakcli.views.terminal import RenderOptions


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
