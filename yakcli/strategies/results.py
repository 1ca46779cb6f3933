"""The result of `strategy`. Its texts are the whole strategy, as the command prints it."""

from collections.abc import Callable, Mapping
from typing import Any

from msgspec import field

from yakcli.core.result import Result


class HoldRule(Result, frozen=True):
    """A line of the list of what to hold."""

    text: str


class CardRule(Result, frozen=True):
    """When to play a MAY card of ZAZZ."""

    card: str
    below: int  # Play it on a throw that scores less than this.
    text: str


class CostlySituation(Result, frozen=True):
    """Dice with which another move is better on average, whenever a condition is met."""

    dice: str
    rolls_left: int
    condition: str | None
    move: str
    better: str
    loss: float  # The mean points lost each time.
    frequency: float  # How many times it comes up on a card.


class Strategy(Result, frozen=True, kw_only=True, dict=True):
    """A short way to play, and the mean of following it."""

    rules: str
    variant: str  # Empty, unless these are house rules.
    subject: str  # What the means are of, in words, such as "one card".
    mean: float
    standard_error: float
    expected: float  # The mean of best play.
    holds: tuple[HoldRule, ...] = ()
    otherwise: str | None = None  # None if dice are never held.
    how_to_hold: str | None = None
    par: dict[str, int] = field(default_factory=dict)
    titles: dict[str, str] = field(default_factory=dict)  # What the texts call each trick.
    left_boxes: tuple[str, ...] = ()
    left_weight: int = 1  # How many times a left box's margin counts while the bonus is open.
    how_to_score: str | None = None
    cards: tuple[CardRule, ...] = ()
    how_to_play: str | None = None  # In ZAZZ.
    costliest: tuple[CostlySituation, ...] = ()

    def choose(self, position: Mapping[str, Any]) -> str:
        """Return the strategy's move in a position that a bot is sent."""
        bot: Callable[[Mapping[str, Any]], str] = vars(self)["bot"]
        return bot(position)

    def __copy__(self) -> "Strategy":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """Keep the bot, which is not a field, in a pickle."""
        return *super().__reduce__(), vars(self)
