"""The layout that all screens share (a board, a message and keys), and a text prompt."""

from collections.abc import Sequence

from msgspec.structs import replace
from rich.text import Text

from yakcli.analysis.coach import WinChances
from yakcli.core.moves import Move
from yakcli.core.text import printable, whole_percent
from yakcli.engine.game import Game, Step
from yakcli.views.board import board, events
from yakcli.views.terminal import ACCENT, QUIET, RenderOptions, clipped, flowed, to_left, wrapped

ARROWS = "up", "down", "left", "right"
_MAX_TEXT_LENGTH = 200
Keys = list[tuple[str, str]]  # Each with what it does.


def help_screen(keys: Keys) -> list[Text]:
    rows = [Text.assemble("  ", (to_left(key, 8), ACCENT), what) for key, what in keys]
    return [Text("Keys", "bold"), Text(), *rows, Text(), Text("Any key goes back.", QUIET)]


def key_line(keys: Keys, render: RenderOptions) -> list[Text]:
    return flowed(
        [Text.assemble((key, ACCENT), " ", what) for key, what in keys], "  ", render.width
    )


def neighbour(menu: list[list[Move]], move: Move, key: str) -> Move:
    """Return the move that an arrow key leads to, in a menu of columns."""
    step = -1 if key in ("up", "left") else 1
    if key in ("left", "right") and len(menu) > 1:
        at = next(at for at, column in enumerate(menu) if move in column)
        column = menu[(at + step) % len(menu)]
        return column[min(menu[at].index(move), len(column) - 1)]
    moves = [each for column in menu for each in column]
    return moves[(moves.index(move) + step) % len(moves)]


def said(message: str, render: RenderOptions, style: str = "") -> list[Text]:
    return wrapped(message[:1].upper() + message[1:], render.width, style) if message else []


def chances_line(game: Game, found: WinChances | None, render: RenderOptions) -> Text:
    """Give the chances to win on one line. If not all fit, the likeliest winners come first."""
    if found is None:
        return Text("To win: ...", QUIET)
    seats = list(zip(game.names, found.chances, strict=True))
    lead = "To win: " if found.is_exact else "To win, estimated: "

    def lines() -> list[Text]:
        items = [f"{clipped(name, 10)} {whole_percent(chance)}" for name, chance in seats]
        return flowed(items, render.dot, render.width, lead)

    if len(lines()) > 1:
        seats.sort(key=lambda seat: -seat[1])
    return lines()[0]


def game_screen(
    game: Game,
    render: RenderOptions,
    height: int,
    steps: Sequence[Step],
    message: list[Text],
    footer: list[Text],
    chances: Text | None = None,
) -> list[Text]:
    """The board, a message or else the last moves, and the footer. Short of room, gaps go first."""
    room = height - len(footer) - max(1, len(message))
    lines = [*board(game, render), Text()]
    if sum(map(bool, lines)) + bool(chances) > room:
        lines = board(game, replace(render, compact=True))
    if chances and sum(map(bool, lines)) < room:
        lines.insert(lines.index(Text()), chances)  # Under the heading.
    gaps = [at for at, line in enumerate(lines) if not line]
    for at in reversed(gaps[: max(0, len(lines) - room)]):
        del lines[at]
    if len(lines) > room:
        lines = [*lines[: max(0, room - 1)], Text("(Make the window taller to see it all.)", QUIET)]
    spare = max(1, height - len(footer) - len(lines))
    told = message or events(steps, render, spare)[-spare:]
    gap = [Text()] * min(height - len(lines) - len(told) - len(footer), 6 - len(told))
    return [*lines, *told, *gap, *footer][-height:]


def edited(text: str, key: str) -> str:
    if key == "backspace":
        return text[:-1]
    return (text + key)[:_MAX_TEXT_LENGTH] if len(key) == 1 and printable(key) == key else text


def typing_line(lead: str, text: str, width: int) -> Text:
    """Show what is typed, with a cursor. Of too long a line, the end shows."""
    return Text.assemble((lead, ACCENT), text[-max(1, width - len(lead) - 2) :], ("_", "blink"))


class Prompt:
    """A line of text that is being typed at the foot of a screen."""

    def __init__(self, lead: str, advice: str, text: str = "") -> None:
        self.lead, self.advice, self.text = lead, advice, text

    def footer(self, render: RenderOptions) -> list[Text]:
        keys = key_line([("Enter", "do it"), ("Esc", "go back")], render)
        return [typing_line(self.lead, self.text, render.width), *keys]
