"""The reports of `yak moves` and `yak log`."""

from collections.abc import Mapping, Sequence
from typing import Any

from yakcli.api.game import LogEntry
from yakcli.core.text import joined
from yakcli.engine.game import Step
from yakcli.views.report import Report


def moves_report(position: Mapping[str, Any]) -> Report:
    rows = [(move["move"], move.get("points")) for move in position["moves"]]
    return Report(position, [("move", "points"), *rows], "".join(f"{move}\n" for move, _ in rows))


def log_report(entries: Sequence[LogEntry], steps: Sequence[Step]) -> Report:
    """Report a game's log. Its `steps` put each entry into words."""
    rows = [
        (
            number,
            entry.player,
            entry.move,
            joined(entry.dice or ()),
            entry.cross,
            entry.card,
            int(entry.typed),
        )
        for number, entry in enumerate(entries, 1)
    ]
    digits, width = len(str(len(steps))), max((len(entry.move) for entry in entries), default=0)
    lines = [
        f"{number:>{digits}}  {step.move.text:<{width}}  {step.describe()}\n"
        for number, step in enumerate(steps, 1)
    ]
    heading = "number", "player", "move", "dice", "cross", "card", "typed"
    return Report(entries, [heading, *rows], "".join(lines))
