"""The board of any game shows what happened, the table, and what can come next."""

from collections.abc import Sequence
from itertools import groupby

from rich.text import Text

from yakcli.engine.game import Game, Step
from yakcli.views.families import view_of
from yakcli.views.terminal import ACCENT, QUIET, RenderOptions, flowed, wrapped

_MOST_EVENTS = 32


def board(game: Game, render: RenderOptions) -> list[Text]:
    view = view_of(game)
    heading = [Text(game.ruleset.rules.name, "bold")]
    if game.over:
        heading += [Text("game over"), *wrapped(game.verdict, render.width, ACCENT)]
    else:
        mover = game.names[game.mover]
        heading += [
            Text(f"{mover} to move", ACCENT),
            *map(Text, view.status(game.position, render)),
        ]
    return [*flowed(heading, render.dot, render.width), Text(), *view.draw(game, render)]


def events(steps: Sequence[Step], render: RenderOptions, most: int = _MOST_EVENTS) -> list[Text]:
    """Tell what happened. Of too many moves, only the last of each turn is told."""
    if len(steps) > most:
        turns = groupby(steps, key=lambda step: step.before.position.turn)
        steps = [list(turn)[-1] for _, turn in turns]
    lines = [Text("(Earlier moves are in yak log.)", QUIET)] * (len(steps) > most)
    for step in steps[-most:]:
        lines += wrapped(f"{step.narrate()}.", render.width)
    return lines


def next_commands(game: Game, render: RenderOptions, file_flag: str) -> list[Text]:
    commands = ["review", "new"] if game.over else view_of(game).next_commands(game.position)
    items = [Text(f"yak {command}") for command in commands]
    if file_flag:
        items.append(Text(f"each with {file_flag}", QUIET))
    return flowed(items, render.dot, render.width, "Next: ")
