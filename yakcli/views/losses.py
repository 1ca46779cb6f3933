"""These words say where a player's or a bot's losses come from."""

from yakcli.analysis.losses import BotLosses, CostlyMove
from yakcli.analysis.ranking import KINDS
from yakcli.core.text import joined, listed, points_lost, printable
from yakcli.views.report import Block, Unwrapped

_MOST_TRICKS = 3
_WORTH_NAMING = 0.05


def loss_words(name: str, by_kind: dict[str, float], by_given_up: dict[str, float]) -> str:
    """Take mean losses a game, the costliest first. Return nothing if there are none to name."""
    kinds = [
        f"{loss:.1f} by {KINDS[kind]}" for kind, loss in by_kind.items() if loss >= _WORTH_NAMING
    ]
    if not kinds:
        return ""
    tricks = [
        f"{trick} ({loss:.1f})" for trick, loss in by_given_up.items() if loss >= _WORTH_NAMING
    ]
    words = f"In a game, {name} loses {listed(kinds)}."
    if tricks:
        words += f" The costliest mistakes give up {listed(tricks[:_MOST_TRICKS])}."
    return words


def loss_interval(bot: BotLosses) -> str:
    return "-" if bot.loss_error is None else f"+/-{bot.loss_error:.1f}"


def move_words(move: CostlyMove) -> str:
    return f"{joined(move.dice)}: {move.move} lost {points_lost(move.loss, 1)}; best is {move.best}"


def move_lines(bot: BotLosses) -> list[str]:
    return [f"  {move_words(move)}\n    {printable(move.command)}" for move in bot.costliest]


def loss_blocks(bot: BotLosses) -> list[Block]:
    """Say where a bot's losses come from, and give a command for each of its costliest moves."""
    if not (words := loss_words(bot.name, bot.loss_by_kind, bot.loss_by_given_up)):
        return []
    return [f"{words} Its costliest moves:", Unwrapped("\n".join(move_lines(bot)))]
