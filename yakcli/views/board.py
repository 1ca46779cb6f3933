"""The board of any game: what happened, the table, and what can come next."""

from collections.abc import Sequence
from itertools import groupby
from typing import Protocol

from rich.text import Text

from yakcli.core.moves import Move
from yakcli.engine.game import Game, Step
from yakcli.games import family_module
from yakcli.views.terminal import ACCENT, QUIET, RenderOptions, flowed, wrapped

_MOST_EVENTS = 32


class FamilyView(Protocol):
    """What each family's module of views provides."""

    def status(self, game: Game) -> list[str]: ...

    def table(self, game: Game, render: RenderOptions) -> list[Text]: ...

    def next_commands(self, game: Game) -> list[str]: ...

    def menu(self, game: Game) -> list[list[Move]]:
        """The legal moves other than rolls, in the columns that arrow keys move through."""

    def is_cross(self, move: Move) -> bool:
        """Whether the move gives a trick up for nothing."""

    def describe(self, game: Game, move: Move) -> str:
        """The move in the words of one-key play, where holding and throwing are separate keys."""


def family_view(game: Game) -> FamilyView:
    view: FamilyView = family_module(__package__, game.setup.ruleset.rules.family)
    return view


def board(game: Game, render: RenderOptions) -> list[Text]:
    view = family_view(game)
    heading = [Text(game.setup.ruleset.rules.name, "bold")]
    if game.over:
        heading += [Text("game over"), *wrapped(game.verdict, render.width, ACCENT)]
    else:
        mover = game.names[game.seat_to_move()]
        heading += [Text(f"{mover} to move", ACCENT), *map(Text, view.status(game))]
    return [*flowed(heading, render.dot, render.width), Text(), *view.table(game, render)]


def events(steps: Sequence[Step], render: RenderOptions, most: int = _MOST_EVENTS) -> list[Text]:
    """What happened. Of too many moves, only the last of each turn is told."""
    if len(steps) > most:
        turns = groupby(steps, key=lambda step: step.before.position.turn)
        steps = [list(turn)[-1] for _, turn in turns]
    lines = [Text("(Earlier moves are in yak log.)", QUIET)] * (len(steps) > most)
    for step in steps[-most:]:
        lines += wrapped(f"{step.narrate()}.", render.width)
    return lines


def next_commands(game: Game, render: RenderOptions, file_flag: str) -> list[Text]:
    commands = ["review", "new"] if game.over else family_view(game).next_commands(game)
    items = [Text(f"yak {command}") for command in commands]
    if file_flag:
        items.append(Text(f"each with {file_flag}", QUIET))
    return flowed(items, render.dot, render.width, "Next: ")
