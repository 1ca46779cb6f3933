"""All that files, bots, tournaments and commands know about a game."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, Literal, Protocol

from msgspec import Struct

from yakcli.core.dice import Dice
from yakcli.core.moves import Chance, Move, MoveRequest

Rows = list[tuple[str, ...]]  # A table whose first row is its heading.


class Rules(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The keys that every rules file has."""

    format: Literal[1] = 1
    name: str = "house"
    family: str


class Seat(Struct, frozen=True):
    name: str
    bot: str | None = None


class Evaluation(Struct, frozen=True):
    """What one roll is worth, away from any game."""

    json: dict[str, Any]
    points: int
    parts: list[tuple[str, int]]
    cells: list[int | None]  # Under Ruleset.score_columns.
    adds_up: bool = False  # Whether the parts are terms of a sum, or choices.


class Position(Protocol):
    """One frozen moment of a game."""

    @property
    def seat(self) -> int | None:
        """Who must move; None once the game is over."""

    @property
    def totals(self) -> tuple[int, ...]: ...

    @property
    def dice(self) -> Dice:
        """Those on the table that await a decision."""

    @property
    def held(self) -> tuple[int, ...]:
        """Where the held ones lie among them, from 0."""

    @property
    def turn(self) -> tuple[int, int, int]:
        """Round, seat and number of the turn under way."""

    @property
    def rng_counter(self) -> int:
        """This moment, for the seeded generator."""

    def legal_moves(self) -> Sequence[Move]:
        """The legal moves. Tournament logs index this list, so its order must never change."""

    def read(self, typed: MoveRequest) -> tuple[Move, Chance]:
        """The legal move that was meant and any real dice typed with it, or a refusal."""

    def resolve_chance(self, move: Move, given: Chance, seed: int) -> Chance:
        """Check the chance that was given, and draw the rest from the seed."""

    def after(self, move: Move, chance: Chance) -> "Position": ...

    def narrate(self, move: Move, chance: Chance) -> str:
        """What the move does, in words that follow the mover's name and give nothing away."""

    def public(self, chance: Chance) -> Chance:
        """The part of a move's chance that everyone at the table sees."""

    def secrets(self, seat: int) -> Sequence[str]:
        """The cards that only this seat may know."""

    def players_json(self, seats: Sequence[Seat], secrets: bool) -> Sequence[Struct]:
        """The players. Without `secrets`, only what the one to move may know."""

    def turn_json(self, seats: Sequence[Seat]) -> Struct | None: ...


class Ruleset(Hashable, Protocol):
    """Checked rules, ready to play."""

    @property
    def rules(self) -> Rules: ...

    @property
    def has_decisions(self) -> bool: ...

    @property
    def dice_names(self) -> Sequence[str]:
        """A column heading for each die."""

    @property
    def score_columns(self) -> Sequence[str]: ...

    def start(self, players: int) -> Position: ...

    def read_roll(self, typed: str) -> Dice: ...

    def evaluate(self, dice: Dice) -> Evaluation: ...

    def require_an_end(self) -> None:
        """Refuse rules under which no game ends. A saved game of them still opens."""

    def idle_rules(self, usual: "Ruleset") -> Iterable[tuple[str, str]]:
        """Each key that can have no effect, and why. `usual` is the family's plain game."""

    def find_trick(self, typed: str) -> str:
        """A trick's own name, from any way of writing it."""

    def why_missed(self, trick: str, dice: Dice) -> str: ...

    def explain(self) -> list[str | Rows]:
        """The rules in words, made from the data that is played."""
