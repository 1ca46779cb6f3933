"""Parsing of ordinary move commands without Typer.

Every move is a process of its own, and importing Typer takes longer than the rest of the move. A
command line with anything unusual in it (--help, a mistake, a repeated option) is left to Typer.
"""

from msgspec import Struct

from yakcli.core.moves import MoveRequest
from yakcli.games.grammar import MOVE_VERBS

GAME_SUFFIXES = (".json", ".json.bak")
_DICE_FLAGS = ("-d", "--dice", "--hold")


class MoveCommand(Struct, frozen=True):
    request: MoveRequest
    file: str | None
    as_json: bool


def parse_move_command(arguments: list[str]) -> MoveCommand | None:
    """Read a command line as Typer would, or return None if it is not an ordinary move."""
    verb = MOVE_VERBS.get(arguments[0]) if arguments else None
    if verb is None:
        return None
    long_flags = {"-f": "--file"}
    takes_value = {"--file": True, "--json": False}
    for option in verb.options:
        long_flags[option.short_flag or option.flag] = option.flag
        takes_value[option.flag] = bool(option.metavar)

    words: list[str] = []
    options: dict[str, str] = {}
    remaining = iter(join_dice(arguments[1:], takes_words=bool(verb.arguments)))
    for word in remaining:
        flag = long_flags.get(word, word)
        if flag in takes_value and flag not in options:
            value = next(remaining, None) if takes_value[flag] else ""
            if value is None:
                return None
            options[flag] = value
        elif verb.arguments and not word.startswith("-") and not word.endswith(GAME_SUFFIXES):
            words.append(word)
        else:
            return None
    given = {option.flag: options[option.flag] for option in verb.options if option.flag in options}
    request = MoveRequest(verb.name, tuple(words), given)
    return MoveCommand(request, file=options.get("--file"), as_json="--json" in options)


def join_dice(arguments: list[str], *, takes_words: bool) -> list[str]:
    """Join the dice after an option into one value, so that --dice 1 1 5 3 1 needs no quotes.

    If the command `takes_words` as arguments, only those that look like dice are joined.
    """
    joined: list[str] = []
    for word in arguments:
        follows_dice = len(joined) >= 2 and joined[-2] in _DICE_FLAGS
        may_be_dice = not takes_words or word[:1].isdigit() or "=" in word
        is_option_or_file = word.startswith("-") or word.endswith(GAME_SUFFIXES)
        if follows_dice and may_be_dice and not is_option_or_file:
            joined[-1] += f" {word}"
        else:
            joined.append(word)
    return joined
