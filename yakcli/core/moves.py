"""Moves: as a player types them (`MoveRequest`), and once they are known to be legal (`Move`)."""

from functools import cached_property, lru_cache
from typing import ClassVar

from msgspec import Raw, Struct, json

from yakcli.core.dice import Dice, Labels, spell


class Option(Struct, frozen=True):
    """An option of a verb. Without a `metavar` it is a switch, which takes no value."""

    flag: str
    help: str
    metavar: str = ""
    short_flag: str = ""
    repeats: bool = False  # Whether it may be given several times, with its values joined.


class Verb(Struct, frozen=True):
    """The syntax and the help of one kind of move. Each verb is also a `yak` command.

    Families may declare the same verb. It then has all their options, help and examples.
    """

    name: str
    help: str = ""
    examples: tuple[str, ...] = ()
    arguments: str = ""  # The usage line of its arguments, as in "TRICK [POINTS]".
    arguments_help: str = ""
    options: tuple[Option, ...] = ()


THROWN_DICE = Option("--dice", "Record real dice: those thrown, or all of them.", "DICE", "-d")
FINAL_DICE = Option("--dice", "The dice that a turn at a real table ended with.", "DICE", "-d")


class MoveRequest(Struct, frozen=True):
    """A move as someone typed it, not yet checked against a game."""

    verb: str
    words: tuple[str, ...] = ()
    options: dict[str, str] = {}  # By flag. A switch has the value "".

    @property
    def dice(self) -> str | None:
        """The real dice that were typed with the move, if any."""
        return self.options.get("--dice")

    @property
    def switches(self) -> list[str]:
        return [flag for flag, value in self.options.items() if not value and flag != "--dice"]

    def has(self, flag: str) -> bool:
        return flag in self.options


def parse_points(word: str) -> int | None:
    """Read an entry of a score pad: a number, or x for 0. Return None for any other word."""
    if word in ("x", "X", "×"):
        return 0
    return int(word) if word.isascii() and word.isdigit() and len(word) < 10 else None


class MoveJson(Struct, frozen=True, omit_defaults=True):
    """A legal move. `move` is its command line, without the leading "yak".

    A score also has its `points`, a roll the faces that it will `hold`, and a ZAZZ card its `card`
    and the dice to `reroll`. A card that re-rolls none has an `effect`, with the keys set, times
    and plus.
    """

    move: str
    points: int | None = None
    # Lists, since `to_builtins` keeps tuples, and a bot's function must get what a process decodes.
    hold: list[int] | None = None
    card: str | None = None
    reroll: list[str] | None = None
    effect: dict[str, int | dict[str, list[int]]] | None = None


class Move(Struct, frozen=True, cache_hash=True):
    """A move that is legal in the position that gave it."""

    verb: ClassVar[str]
    # True for a move that only holds or releases dice. Bots and reviews skip those.
    only_marks: ClassVar[bool] = False
    # True for a whole turn that was thrown at a real table, whose single throws are not known.
    is_from_pad: ClassVar[bool] = False

    @property
    def arguments(self) -> tuple[str, ...]:
        """The words that follow the verb on a command line."""
        return ()

    @property
    def text(self) -> str:
        return " ".join((self.verb, *self.arguments))

    @property
    def words(self) -> str:
        """The move as a person would say it, as in "hold 2 3 4"."""
        return self.text

    @property
    def is_cross(self) -> bool:
        """Whether it scores 0 in a box, which its text does not show."""
        return self.to_json().points == 0

    def to_json(self) -> MoveJson:
        return MoveJson(self.text)


class Moves(tuple[Move, ...]):
    """Legal moves, in the forms that a bot needs. Positions that share one save that work."""

    @cached_property
    def as_json(self) -> list[MoveJson]:
        """The moves' JSON. It is shared, so copy it for a bot."""
        return list(map(_to_json, self))

    @cached_property
    def encoded(self) -> Raw:
        return Raw(json.encode(self.as_json))

    @cached_property
    def indexes(self) -> dict[str, int]:
        """Each move's index, by its text."""
        return {each.move: index for index, each in enumerate(self.as_json)}


@lru_cache(maxsize=4096)  # The same moves are legal in many positions.
def _to_json(move: Move) -> MoveJson:
    return move.to_json()


class Roll(Move, frozen=True):
    """A throw of all dice but the faces in `hold`, which is None for a turn's first throw."""

    verb = "roll"
    hold: Dice | None = None
    labels: Labels = ()

    @property
    def arguments(self) -> tuple[str, ...]:
        return () if self.hold is None else ("--hold", spell(self.hold, self.labels, ",") or "none")

    @property
    def words(self) -> str:
        return f"hold {spell(self.hold, self.labels, ' ')}" if self.hold else "throw all the dice"

    def to_json(self) -> MoveJson:
        return MoveJson(self.text, hold=None if self.hold is None else list(self.hold))


class Pass(Move, frozen=True):
    """A pass: taking the random cross, or playing no card."""

    verb = "pass"


class Chance(Struct, frozen=True):
    """The random part of a move: its dice, the trick that was crossed, or the card drawn."""

    dice: Dice | None = None
    cross: str | None = None
    card_die: bool = False
    card: str | None = None


ROLL = Roll()
PASS = Pass()
NO_CHANCE = Chance()
NO_MOVES, ONLY_ROLL = Moves(), Moves([ROLL])
