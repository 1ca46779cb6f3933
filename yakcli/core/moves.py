"""Moves, and the grammar of their text."""

from functools import lru_cache
from typing import ClassVar

from msgspec import Struct

from yakcli.core.dice import LONGEST_CACHED, Dice
from yakcli.core.errors import BadInput
from yakcli.core.text import joined, pastable, quoted, suggestion

# Every game has these moves, and chance adds to them. Families add moves of their own.


class MoveJson(Struct, frozen=True, omit_defaults=True):
    """A legal move. Its text is its command line, in the one spelling that yak prints."""

    move: str
    points: int | None = None
    hold: Dice | None = None
    card: str | None = None
    reroll: tuple[str, ...] | None = None


class Move(Struct, frozen=True, cache_hash=True):
    """A move is legal in the position that gave it. Its text is derived, and never parsed back."""

    verb: ClassVar[str]
    # Such a move only marks dice for the next throw, so bots and reviews pass over it.
    only_marks: ClassVar[bool] = False
    # Such a move is a whole turn that was thrown at a real table, so its throws are not known.
    is_from_pad: ClassVar[bool] = False

    @property
    def arguments(self) -> tuple[str, ...]:
        """Return the words that follow the verb on a command line."""
        return ()

    @property
    def text(self) -> str:
        return " ".join((self.verb, *self.arguments))

    def to_json(self) -> MoveJson:
        return MoveJson(self.text)


class Roll(Move, frozen=True):
    """A roll throws all dice but the faces in `hold`, which is None for a turn's first throw."""

    verb = "roll"
    hold: Dice | None = None

    @property
    def arguments(self) -> tuple[str, ...]:
        return () if self.hold is None else ("--hold", joined(self.hold, ",") or "none")

    def to_json(self) -> MoveJson:
        return MoveJson(self.text, hold=self.hold)


class Pass(Move, frozen=True):
    """A pass takes the random cross, or plays no card."""

    verb = "pass"


class Chance(Struct, frozen=True):
    """Chance gives a move its dice, the trick that is crossed, or a card."""

    dice: Dice | None = None
    cross: str | None = None
    card_die: bool = False
    card: str | None = None


ROLL = Roll()
PASS = Pass()
NO_CHANCE = Chance()


# This module is the one parser of a move's text. It knows the words of moves, but no game.

_OPTIONS = {
    "roll": ("--hold", "--dice"),
    "hold": ("--at",),
    "release": ("--at",),
    "score": ("--dice", "--extra", "--first-throw"),
    "pass": ("--dice",),
    "card": ("--dice",),
}
_FLAGS = ("--at", "--extra", "--first-throw")


class NotAMove(BadInput):
    """A text does not start with the verb of any move."""


class MoveRequest(Struct, frozen=True):
    """A request is a move as someone wrote it, not yet checked against a game."""

    verb: str
    words: tuple[str, ...] = ()
    hold: str | None = None
    dice: str | None = None
    at: bool = False
    extra: bool = False
    first_throw: bool = False


class InputWarning(Struct, frozen=True):
    """A warning about input that was accepted, but probably did not do what was meant."""

    message: str
    commands: tuple[str, ...] = ()  # What would do it, each without the leading "yak".

    def text(self, file: str | None = None) -> str:
        """Return the message with one command a line, each naming the game's file if given."""
        option = f" -f {pastable(file)}" if file and file != "-" else ""
        parts = (command.partition(" ") for command in self.commands)
        return "\n".join(
            [self.message, *(f"  yak {verb}{option} {rest}" for verb, _, rest in parts)]
        )


def typed_points(word: str) -> int | None:
    """Read a box as a pad has it, a number or an x. Return None for any other word."""
    if word in ("x", "X", "×"):
        return 0
    return int(word) if word.isascii() and word.isdigit() and len(word) < 10 else None


def parse_request(text: str) -> MoveRequest:
    """Read a move's text. An option takes all the words up to the next one."""
    return (_parse_cached if len(text) <= LONGEST_CACHED else _parse)(text)


def _parse(text: str) -> MoveRequest:
    tokens = text.replace('"', " ").replace("'", " ").split()
    if tokens[:1] == ["yak"]:
        del tokens[0]
    if not tokens:
        raise BadInput("no move was given")
    verb = tokens[0].lower()
    if verb not in _OPTIONS:
        raise NotAMove(f"{quoted(tokens[0])} is not a move", suggestion(verb, _OPTIONS))
    words: list[str] = []
    options: dict[str, list[str]] = {}
    collecting = words
    for token in tokens[1:]:
        if token != "-d" and not token.startswith("--"):
            collecting.append(token)
            continue
        option, _, value = ("--dice" if token == "-d" else token).partition("=")
        if option not in _OPTIONS[verb]:
            raise BadInput(f"{verb} has no option {quoted(option)}")
        values = options.setdefault(option, [])
        collecting = words if option in _FLAGS else values
        collecting.extend(value.split())
    if words and verb in ("roll", "pass"):
        raise BadInput(f"{quoted(' '.join(words))} does not belong after {verb}")
    given = {option: " ".join(values) for option, values in options.items()}
    flags = (flag in given for flag in _FLAGS)
    return MoveRequest(verb, tuple(words), given.get("--hold"), given.get("--dice"), *flags)


_parse_cached = lru_cache(maxsize=2048)(_parse)
