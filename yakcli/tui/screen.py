"""The one screen of `yak play`."""

from collections.abc import Sequence

from msgspec.structs import replace
from rich.text import Text

from yakcli.analysis.results import WinChances
from yakcli.core.text import whole_percent
from yakcli.engine.game import Game, Step
from yakcli.views.board import board, events
from yakcli.views.terminal import ACCENT, QUIET, RenderOptions, clipped, flowed, to_left

KEYS = (
    ("space", "throw the dice that are not held"),
    ("1-8", "hold or release the die at that position"),
    ("arrows", "choose a trick, a card or the pass (so do j, k and Tab)"),
    ("Enter", "do what the line above the keys says: throw, score, or follow the hint"),
    ("h", "hint: the best moves, and what the others lose"),
    ("w", "hide or show the chances to win"),
    ("u", "undo your last move"),
    ("y", "redo what you undid"),
    ("r", "review the game, once it is over"),
    ("?", "this help"),
    ("q", "quit; the game is saved after every move"),
)


def help_screen() -> list[Text]:
    rows = [Text.assemble("  ", (to_left(key, 8), ACCENT), what) for key, what in KEYS]
    return [Text("Keys", "bold"), Text(), *rows, Text(), Text("Any key goes back.", QUIET)]


def key_line(keys: Sequence[tuple[str, str]], render: RenderOptions) -> list[Text]:
    return flowed(
        [Text.assemble((key, ACCENT), " ", what) for key, what in keys], "  ", render.width
    )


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
    chances: Text | None,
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
