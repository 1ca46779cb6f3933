"""The base classes of a family of games.

A family subclasses `Rules`, `Position` and `Ruleset`, and overrides only what differs from the
defaults here. It may also offer `Tricks` and a `Pad`. Files, bots, tournaments and commands know
a game only through these classes. Families are registered in `games/families.py`.
"""

from abc import ABC, abstractmethod
from collections.abc import Container, Iterable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Literal, NamedTuple, Self, TypeVar

from msgspec import Struct

from yakcli.core import limits, rng
from yakcli.core.dice import Dice, Die
from yakcli.core.errors import BadInput, IllegalMove
from yakcli.core.moves import NO_CHANCE, ROLL, Chance, Move, MoveRequest, Moves
from yakcli.core.text import joined, listed, quoted

Number = TypeVar("Number", int, float)
Rows = list[tuple[str, ...]]  # A table whose first row is its heading.


class Rules(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The keys that every rules file has."""

    format: Literal[1, 2, 3, 4] = 4  # After validation, always the newest.
    name: str = "house"
    family: str


class Seat(Struct, frozen=True):
    """A player's name, and the name of the built-in bot that plays the seat, if any."""

    name: str
    bot: str | None = None


class Position(Struct, frozen=True):
    """The state of a game between two moves."""

    @property
    @abstractmethod
    def seat(self) -> int | None:
        """The seat that must move, or None once the game is over."""

    @property
    @abstractmethod
    def totals(self) -> tuple[int, ...]:
        """Each seat's points. The highest total wins."""

    @property
    @abstractmethod
    def turn(self) -> tuple[int, int, int]:
        """The round, the seat and the number of the current turn."""

    @abstractmethod
    def legal_moves(self) -> Moves:
        """List the legal moves. Tournament logs index this list, so its order must never change."""

    @abstractmethod
    def resolve_chance(self, move: Move, given: Chance, seed: int) -> Chance:
        """Return a move's random outcome: check what was `given`, and get the rest from `seed`."""

    @abstractmethod
    def after(self, move: Move, chance: Chance) -> Self:
        """Return the position after a legal move."""

    def after_seeded(self, move: Move, seed: int) -> Self:
        """Return the position after a legal move whose chance all comes from `seed`."""
        return self.after(move, self.resolve_chance(move, NO_CHANCE, seed))

    @property
    def dice(self) -> Dice:
        """The dice that await a decision."""
        return ()

    @property
    def held(self) -> tuple[int, ...]:
        """The indexes of the held dice in `dice`."""
        return ()

    @property
    def rng_counter(self) -> int:
        """This position's counter in the seeded generator. No two decisions may share one."""
        return rng.counter(*self.turn, 0)

    @property
    def solitaire_turns(self) -> int:
        """The number of turns that a finished solitaire game took."""
        return self.turn[2] - 1

    def has_just_skipped(self, seat: int) -> bool:
        """Tell whether the turn has just passed over this seat, because its card is full."""
        return False

    def words_for(self, move: Move) -> str:
        """Return a move's `words`, with any title that the rules give to what it names."""
        return move.words

    def final_decision(self, move: Move) -> tuple[Self, Move] | None:
        """For a pad entry with dice, return the position with those dice and the move made."""
        return None

    def with_late_seat(self) -> Self:
        """Add a last seat, which takes the turns that it missed once the current turn is over."""
        raise IllegalMove("nobody can join this game once it has started")

    def without_seat(self, seat: int) -> Self:
        """Remove the seat of a player who leaves."""
        raise IllegalMove("nobody can leave this game once it has started")

    def public(self, chance: Chance) -> Chance:
        """Return the part of a move's chance that everyone at the table sees."""
        return chance

    def secrets(self, seat: int) -> Sequence[str]:
        """Return the cards that only this seat may know."""
        return ()


# A family's code writes Game[ZazzPosition]. All other code writes Game, for Game[Position].
if TYPE_CHECKING:
    import typing_extensions

    P = typing_extensions.TypeVar("P", bound=Position, default=Position)
else:
    P = TypeVar("P")


class PlayedMove(Struct, Generic[P], frozen=True):
    """A move with its chance, and the position that it was played in."""

    position: P
    move: Move
    chance: Chance


class Card(Struct, frozen=True):
    """One player's finished card of one round."""

    boxes: dict[str, int]
    bonus: int = 0
    extra_bonus: int = 0
    sound: bool = True  # False for an imported card with an empty box or an impossible entry.

    @property
    def total(self) -> int:
        return sum(self.boxes.values()) + self.bonus + self.extra_bonus

    @property
    def lines(self) -> dict[str, int]:
        return card_lines(self.boxes, self.bonus, self.extra_bonus)


def card_lines(boxes: dict[str, Number], bonus: Number, extra_bonus: Number) -> dict[str, Number]:
    """Return the boxes and then the bonuses, by the names that reports and exports give them."""
    bonuses = {"bonus": bonus, "extra-bonus": extra_bonus}
    return boxes | {
        f"{name} (earned)" if name in boxes else name: bonuses[name] for name in bonuses
    }


class Tricks(ABC, Generic[P]):
    """The capability of a game whose turns are scored in named tricks."""

    names: Sequence[str]
    max_bonuses: int  # How often a player can win the left bonus in one game.

    @abstractmethod
    def find(self, typed: str) -> str:
        """Return the trick that an abbreviation or another spelling means, as in "fh"."""

    @abstractmethod
    def other_names(self, trick: str) -> Sequence[str]:
        """Return the title and the aliases that the rules give a trick."""

    @abstractmethod
    def why_missed(self, trick: str, dice: Dice) -> str:
        """Say what a trick needs that the dice lack."""

    @abstractmethod
    def why_no_first_throw_bonus(self, trick: str | None) -> str | None:
        """Say why `trick`, or with None every trick, has no first-throw bonus, or return None."""

    @abstractmethod
    def find_printed(self, printed: str) -> str:
        """Return the trick that a name on a printed card means, as in "Sm. Straight"."""

    @abstractmethod
    def card_finished_by(self, played: PlayedMove[P]) -> Card | None:
        """Return the player's card if a move fills its last box."""

    @abstractmethod
    def check_card(self, card: Card, round_: int, has_bonus: bool) -> tuple[Card, list[str]]:
        """Put a paper card in order, and list what is impossible on it.

        Without `has_bonus`, the card did not say, and gets the bonus that its boxes earn.
        """


class Pad(ABC, Generic[P]):
    """The capability to enter whole turns with `score`, and to amend them later.

    Each turn fills one line of a player's pad. Lines are grouped in sheets, and an amendment
    can change later moves only on its own sheet. That lets a saved game load in linear time.
    """

    @abstractmethod
    def line_filled_by(self, played: PlayedMove[P]) -> str | None:
        """Return the line that a move fills, or None if the move does not end its turn."""

    @abstractmethod
    def find_line(self, typed: str) -> str:
        """Return the line that an abbreviation or another spelling means."""

    @abstractmethod
    def replacement(self, played: PlayedMove[P], request: MoveRequest) -> MoveRequest:
        """Complete a request to fill a line again, from the move that filled it.

        The request's words are the line and any points.
        """

    @abstractmethod
    def check_flags(self, played: PlayedMove[P], request: MoveRequest) -> None:
        """Refuse a new entry if one of the request's switches, such as --extra, earns nothing.

        Replaying a log skips this, since a saved game may hold such an entry.
        """

    @abstractmethod
    def sheet(self, position: P) -> int:
        """Return the number of the sheet that the current turn is written on."""

    def carry_over(self, position: P, previous: PlayedMove[P]) -> P:
        """Update a later position of a sheet, after the sheet's previous move has changed."""
        return position

    @abstractmethod
    def with_sheet(
        self, position: P, seat: int, old: PlayedMove[P], new: PlayedMove[P]
    ) -> P | None:
        """Update the current position, after the last move of a seat's sheet has changed.

        Return None if the change may reach further, so that all later moves must be replayed.
        """


class RollScore(Struct, frozen=True):
    """What one roll scores, outside any game."""

    json: dict[str, Any]
    points: int
    parts: list[tuple[str, int]]
    cells: list[int | None]  # One for each of Ruleset.score_columns.
    adds_up: bool = False  # Whether the parts are the terms of a sum, rather than choices.


class PaperLine(Struct, frozen=True):
    """A line of a blank score card. One without `points` is a total."""

    name: str
    needs: str = ""
    points: str = ""


class PaperCard(Struct, frozen=True):
    """A blank score card: the rules, and lines by heading. With no lines, it has running totals."""

    rules: Sequence[str | Rows]
    sections: dict[str, list[PaperLine]] = {}


class PlayerJson(Struct, omit_defaults=True):
    """A player's name and total, and the built-in bot that plays the seat, if any."""

    name: str
    total: int
    bot: str | None = None


class TurnJson(Struct):
    """The current turn: the player to move, the turn's number from 1, and the dice."""

    player: str
    number: int
    dice: list[int]


class TotalRange(NamedTuple):
    """Bounds on one player's total in a finished game, which exclude no possible total."""

    lowest: int
    highest: int
    good: int  # The scale of a very good ordinary game, or 0 if that is not known.


class Ruleset(ABC, Generic[P]):
    """Validated rules, ready to play. The constructor refuses rules that cannot be played."""

    rules_type: ClassVar[type[Rules]] = Rules
    player_json_type: ClassVar[type[Struct]] = PlayerJson
    turn_json_type: ClassVar[type[Struct]] = TurnJson
    default_preset: ClassVar[str | None] = None  # What `unused_rules` compares house rules with.

    has_decisions = True
    tricks: Tricks[P] | None = None
    pad: Pad[P] | None = None
    die: Die | None = None  # The kind of die, if all the dice are alike.
    dice_names: Sequence[str] = ()  # The heading of each die's column in `yak eval`.
    score_columns: Sequence[str] = ()  # The heading of each score's column.

    def __init__(self, rules: Rules) -> None:
        # `rules` is all that affects play, and is the ruleset's identity in digests, histories and
        # tournaments. `worded_rules` also has the titles and aliases, and is what a game stores.
        self.rules = self.worded_rules = rules

    @property
    def labelled_die(self) -> Die | None:
        """The `die`, if its faces are shown and typed as labels."""
        return self.die if self.die and self.die.labels else None

    @property
    def total_range(self) -> TotalRange:
        return TotalRange(0, limits.MAX_TOTAL, 0)

    @abstractmethod
    def start(self, players: int) -> P:
        """Return the position before the first move."""

    def parse_move(self, position: P, request: MoveRequest) -> tuple[Move, Chance]:
        """Return the legal move that was meant, and any real dice that were typed with it."""
        if request.options:
            raise BadInput(f"{self.rules.name} has no option {quoted(min(request.options))}")
        moves = {move.text: move for move in position.legal_moves()}
        if (text := joined([request.verb, *request.words])) not in moves:
            raise IllegalMove(f"{quoted(text)} is not legal now", f"give {listed(moves, 'or')}")
        return moves[text], NO_CHANCE

    def narrate(self, position: P, move: Move, chance: Chance) -> str:
        """Describe a move without its player's name or any secret, as in "threw 1 2 3"."""
        return f"threw {joined(chance.dice)}" if chance.dice else f"chose {move.text}"

    def players_json(
        self, position: P, seats: Sequence[Seat], secrets_of: Container[int]
    ) -> Sequence[Struct]:
        """List the players, with the secrets of only the seats in `secrets_of`.

        A bot's function gets copies of these and of the turn, so their arrays must be lists.
        """
        pairs = zip(seats, position.totals, strict=True)
        return [PlayerJson(seat.name, total, seat.bot) for seat, total in pairs]

    def turn_json(self, position: P, seats: Sequence[Seat]) -> Struct | None:
        """Describe the current turn, or return None once the game is over."""
        if position.seat is None:
            return None
        return TurnJson(seats[position.seat].name, position.turn[2], list(position.dice))

    def explain(self) -> list[str | Rows]:
        """Describe the rules in paragraphs and tables, made from the data that is played."""
        values = [(key, str(getattr(self.rules, key))) for key in self.rules.__struct_fields__]
        return [[("key", "value"), *values]]

    def paper_cards(self) -> list[PaperCard]:
        """Return a blank score card for each round."""
        return [PaperCard(self.explain())]

    def unused_rules(self, default: Any) -> Iterable[tuple[str, str]]:
        """Yield each key that can have no effect, and why. `default` is the preset's rules."""
        return ()

    def require_playable(self) -> None:
        """Refuse rules under which no game ends, or with a pattern that no dice can fit.

        This is for checks that are too slow for every move. A saved game of such rules still opens.
        """

    def title(self, name: str) -> str:
        """Return how a trick is shown to people. Any other name is shown as it is."""
        return name

    def spell(self, dice: Dice, between: str = " ") -> str:
        """Format dice as people see and type them, which is by their labels if they have any."""
        return self.die.spell(dice, between) if self.die else joined(dice, between)

    def example_roll(self) -> Dice:
        """Return a possible throw, the same one every time, to show how dice are typed."""
        return self.start(1).resolve_chance(ROLL, NO_CHANCE, seed=1).dice or ()

    def read_roll(self, typed: str) -> Dice:
        """Parse one roll, for `yak eval`."""
        raise BadInput(f"{self.rules.name} does not score single rolls")

    def score_roll(self, dice: Dice, round_: int = 1, on_first_throw: bool = False) -> RollScore:
        raise BadInput(f"{self.rules.name} does not score single rolls")

    def require_tricks(self) -> Tricks[P]:
        if self.tricks is None:
            raise BadInput(f"{self.rules.name} has no tricks")
        return self.tricks

    def require_pad(self) -> Pad[P]:
        if self.pad is None:
            raise IllegalMove(f"{self.rules.name} has no score pad")
        return self.pad


def next_seat(turns: Sequence[int]) -> int:
    """Return who moves, from each seat's number of turns. A late-comer first catches up."""
    return turns.index(min(turns))


def is_in_step(turns: Sequence[int]) -> bool:
    """Tell whether the seats can go on in plain order, with nobody catching up."""
    return max(turns) - min(turns) <= 1 and list(turns) == sorted(turns, reverse=True)


def check_order(order: tuple[str, ...], names: list[str], table: str) -> tuple[str, ...]:
    """Validate the `order` key of a rules file, and add the names that it leaves out.

    Rules store their order, since tools such as `jq -S` shuffle the keys of a table.
    """
    if len(set(order) & set(names)) < len(order):
        raise BadInput(f"order may name each of the {table} once: {listed(names)}")
    return (*order, *(name for name in names if name not in order))
