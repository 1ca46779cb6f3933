"""The base classes of a family of games."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Generic, Literal, Protocol, Self, TypeVar

from msgspec import Struct

from yakcli.core.dice import Dice
from yakcli.core.errors import BadInput
from yakcli.core.moves import Chance, Move, MoveRequest
from yakcli.core.text import quoted, suggestion

# The base classes of a family of games.

# The protocol of a game is all that files, bots, tournaments and commands know about one.

Rows = list[tuple[str, ...]]  # A table whose first row is its heading.


class Rules(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The base of all rules holds the keys that every rules file has."""

    format: Literal[1, 2] = 1  # Checked rules have the oldest format that can say them.
    name: str = "house"
    family: str


class Seat(Struct, frozen=True):
    """A seat has its player's name, and the name of the built-in bot that plays it, if any."""

    name: str
    bot: str | None = None


class RollScore(Struct, frozen=True):
    """A roll's score says what that roll is worth, away from any game."""

    json: dict[str, Any]
    points: int
    parts: list[tuple[str, int]]
    cells: list[int | None]  # Under Ruleset.score_columns.
    adds_up: bool = False  # Whether the parts are terms of a sum, or choices.


class UnusedFlag(Struct, frozen=True):
    """Why --extra or --first-throw had no effect on an entry."""

    message: str
    # The trick that was still open and would have had to be scored first, if that is the reason.
    awaited: str | None = None
    awaited_points: int | None = None  # What that trick scores, unless it depends on the dice.


class Position(Protocol):
    """A position is one frozen moment of a game."""

    @property
    def seat(self) -> int | None:
        """Return the seat that must move, or None once the game is over."""

    @property
    def totals(self) -> tuple[int, ...]: ...

    @property
    def dice(self) -> Dice:
        """Return the dice that await a decision."""

    @property
    def held(self) -> tuple[int, ...]:
        """Return the places of the held dice among `dice`, from 0."""

    @property
    def turn(self) -> tuple[int, int, int]:
        """Return the round, the seat and the number of the turn under way."""

    @property
    def rng_counter(self) -> int:
        """Return the number that stands for this moment in the seeded generator."""

    def legal_moves(self) -> Sequence[Move]:
        """List the legal moves. Tournament logs index this list, so its order must never change."""

    def resolve_chance(self, move: Move, given: Chance, seed: int) -> Chance:
        """Check the chance that was given, and draw the rest from the seed."""

    def after(self, move: Move, chance: Chance) -> Self: ...

    def behind(self, move: Move) -> tuple[Self, Move] | None:
        """For a turn from the pad that has its dice, return its last position and move."""

    def with_late_seat(self) -> Self:
        """Add a last seat, which takes the turns that it missed once any turn under way is over."""

    def without_seat(self, seat: int) -> Self: ...

    def public(self, chance: Chance) -> Chance:
        """Return the part of a move's chance that everyone at the table sees."""

    def secrets(self, seat: int) -> Sequence[str]:
        """Return the cards that only this seat may know."""


# A family's code writes Game[ZazzPosition]. All other code writes Game, for Game[Position].
if TYPE_CHECKING:
    import typing_extensions

    P = typing_extensions.TypeVar("P", bound=Position, default=Position)
else:
    P = TypeVar("P")
R = TypeVar("R", bound=Rules)


class Ruleset(Hashable, Protocol[P]):
    """A ruleset is checked rules, ready to play. It also puts its positions into words and JSON."""

    @property
    def rules(self) -> Rules: ...

    @property
    def has_decisions(self) -> bool: ...

    @property
    def most_bonuses(self) -> int:
        """Return how often a player can win the left bonus in one game."""

    @property
    def dice_names(self) -> Sequence[str]:
        """Return the column heading of each die."""

    @property
    def score_columns(self) -> Sequence[str]: ...

    def start(self, players: int) -> P: ...

    def require_an_end(self) -> None:
        """Refuse rules under which no game ends. A saved game of them still opens."""

    def parse_move(self, position: P, request: MoveRequest) -> tuple[Move, Chance]:
        """Return the legal move that was meant and any real dice typed with it, or refuse."""

    def wins_bonus(self, position: P, move: Move, chance: Chance) -> bool: ...

    def unused_flags(
        self, position: P, move: Move, chance: Chance, request: MoveRequest
    ) -> list[UnusedFlag]:
        """Explain each of the request's flags that did nothing for the move that it led to."""

    def why_no_first_throw(self, trick: str | None) -> str | None:
        """Say why a first throw scores like any other, in one trick or in all. Else return None."""

    def entry_of(self, position: P, move: Move, chance: Chance) -> str | None:
        """Name the line of the pad that a move fills: its trick, or else its turn's number."""

    def find_entry(self, typed: str) -> str:
        """Return the name of a line of the pad, from any way of writing it."""

    def amendment(
        self, position: P, move: Move, chance: Chance, request: MoveRequest
    ) -> MoveRequest:
        """Complete a request to fill a line anew, with what the move that filled it knew."""

    def narrate(self, position: P, move: Move, chance: Chance) -> str:
        """Say what a move does, in words that follow the mover's name and give nothing away."""

    def players_json(self, position: P, seats: Sequence[Seat], secrets: bool) -> Sequence[Struct]:
        """List the players. Without `secrets`, give only what the one to move may know."""

    def turn_json(self, position: P, seats: Sequence[Seat]) -> Struct | None: ...

    def read_roll(self, typed: str) -> Dice: ...

    def score_roll(
        self, dice: Dice, round_: int = 1, on_first_throw: bool = False
    ) -> RollScore: ...

    def find_trick(self, typed: str) -> str:
        """Return a trick's own name, from any way of writing it."""

    def why_missed(self, trick: str, dice: Dice) -> str: ...

    def explain(self) -> list[str | Rows]:
        """Put the rules into words, made from the data that is played."""


class Family(Struct, Generic[R, P], frozen=True, kw_only=True):
    """A family of games shares the keys of its rules files, and the code that plays them."""

    rules_type: type[R]
    build: Callable[[R], Ruleset[P]]  # It refuses rules that cannot be played.
    plain_game: str  # The bundled ruleset that house rules are compared with.
    # From some rules and those of the plain game: each key that can have no effect, and why.
    idle_rules: Callable[[R, R], Iterable[tuple[str, str]]]
    player_json: type[Struct]
    turn_json: type[Struct]


# Seats take turns in order, except that a late-comer first takes the turns that they missed.


def next_seat(turns: Sequence[int]) -> int:
    """Return who moves, from the number of turns that each seat has had."""
    return turns.index(min(turns))


def is_in_step(turns: Sequence[int]) -> bool:
    """Tell whether the seats can go on in plain order."""
    return max(turns) - min(turns) <= 1 and list(turns) == sorted(turns, reverse=True)


# The `order` key of a rules file lists its tricks or its dice, and is checked here.


def check_order(order: tuple[str, ...], names: list[str], table: str) -> tuple[str, ...]:
    """Return the checked order, with the names that it leaves out at its end.

    Rules keep their own order, since tools such as `jq -S` shuffle the keys of a table.
    """
    for name in order:
        if name not in names:
            raise BadInput(f"order: {quoted(name)} is not in {table}", suggestion(name, names))
    if len(set(order)) < len(order):
        raise BadInput(f"order: name each of the {table} at most once")
    return (*order, *(name for name in names if name not in order))
