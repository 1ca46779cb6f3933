"""This module is the one parser of a move's text. It knows the words of moves, but no game."""

from functools import lru_cache

from msgspec import Struct

from yakcli.core.dice import LONGEST_CACHED
from yakcli.core.errors import BadInput
from yakcli.core.text import pastable, quoted, suggestion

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
