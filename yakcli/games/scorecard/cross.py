"""A cross gives a trick up for 0 points. The player chooses it, or it falls at random.

Under the random cross, only an achieved trick can be scored. A player whose dice achieve none
passes, and the cross falls on one of the tricks that the turn could have used, each as likely.
"""

from collections.abc import Sequence

from yakcli.core import generator
from yakcli.core.errors import IllegalMove
from yakcli.core.text import quoted
from yakcli.games.scorecard.rules import ScorecardRules


def is_chosen(rules: ScorecardRules) -> bool:
    """Tell whether a trick that the dice miss may be scored, for 0."""
    return rules.cross == "choose"


def draw(tricks: Sequence[str], given: str | None, seed: int, turn: tuple[int, int, int]) -> str:
    """Return the trick that a pass crosses: the one that was logged, or else the seed's pick."""
    if given is None:
        bits = generator.word(seed, generator.CROSS, generator.counter(*turn, 0))
        return tricks[bits % len(tricks)]
    if given not in tricks:
        raise IllegalMove(f"{quoted(given)} is not an open trick to cross")
    return given
