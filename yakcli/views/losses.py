"""These words say where a player's or a bot's losses come from."""

from yakcli.analysis.grading import KINDS
from yakcli.core.text import listed

_MOST_TRICKS = 3
_WORTH_NAMING = 0.05


def loss_words(name: str, by_kind: dict[str, float], by_trick: dict[str, float]) -> str:
    """Take mean losses a game, the costliest first. Return nothing if there are none to name."""
    kinds = [
        f"{loss:.1f} by {KINDS[kind]}" for kind, loss in by_kind.items() if loss >= _WORTH_NAMING
    ]
    if not kinds:
        return ""
    tricks = [f"{trick} ({loss:.1f})" for trick, loss in by_trick.items() if loss >= _WORTH_NAMING]
    words = f"In a game, {name} loses {listed(kinds)}."
    if tricks:
        words += f" The costliest turns are those that end in {listed(tricks[:_MOST_TRICKS])}."
    return words
