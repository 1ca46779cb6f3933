"""Moves, as typed and as the rules know them, and what chance adds to them."""

from functools import lru_cache

from msgspec import Struct, field

from yakcli.core.dice import LONGEST_CACHED, Dice
from yakcli.core.errors import BadInput
from yakcli.core.text import quoted, suggestion

_OPTIONS = {
    "roll": ("--hold", "--dice"),
    "hold": ("--at",),
    "release": ("--at",),
    "score": (),
    "pass": (),
    "card": ("--dice",),
}


class MoveRequest(Struct, frozen=True):
    """A move as someone wrote it, not yet checked against a game."""

    verb: str
    words: tuple[str, ...] = ()
    hold: str | None = None
    dice: str | None = None
    at: bool = False


class Move(Struct, frozen=True, omit_defaults=True):
    """A legal move. Its text is its command line, in the one spelling that yak prints."""

    text: str = field(name="move")
    points: int | None = None
    hold: Dice | None = None
    card: str | None = None
    reroll: tuple[str, ...] | None = None
    held_at: tuple[int, ...] | None = None

    @property
    def verb(self) -> str:
        return self.text.partition(" ")[0]


class Chance(Struct, frozen=True):
    """What chance gave to a move."""

    dice: Dice | None = None
    cross: str | None = None
    card_die: bool = False
    card: str | None = None


ROLL = Move("roll")
PASS = Move("pass")
NO_CHANCE = Chance()


def parse_move(text: str) -> MoveRequest:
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
        raise BadInput(f"{quoted(tokens[0])} is not a move", suggestion(verb, _OPTIONS))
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
        collecting = words if option == "--at" else values
        collecting.extend(value.split())
    if words and verb in ("roll", "pass"):
        raise BadInput(f"{quoted(' '.join(words))} does not belong after {verb}")
    given = {option: " ".join(values) for option, values in options.items()}
    return MoveRequest(
        verb, tuple(words), given.get("--hold"), given.get("--dice"), "--at" in given
    )


_parse_cached = lru_cache(maxsize=2048)(_parse)
