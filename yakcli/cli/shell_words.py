"""This module splits an unfinished command line into words as a shell would, but runs nothing."""

import os
import re

from msgspec import Struct

# The cursor may stand inside any of these, so each may lack its end.
_PIECE = re.compile(
    r"""
      (?P<space>\s+)
    | (?P<redirection>(?:(?<!\S)\d+|&)?(?:<<<|<<-?|<[>&]?|>>?[|&?]?)(?!\())
    | '(?P<single>[^']*)'?
    | "(?P<double>(?:\\.|[^"])*)"?
    | (?P<command>`[^`]*`?|[$<>]?\((?:\([^()]*\)|[^)])*\)?)
    | (?P<bare>\\.?|\$\{\w+\}|\$\w+|.)
    """,
    re.VERBOSE | re.DOTALL,
)
_VARIABLE = r"\$(?:\{(?P<braced>\w+)\}|(?P<name>\w+))"
_SPECIAL = {
    "bare": re.compile(rf"\\(?P<escaped>.?)|{_VARIABLE}", re.DOTALL),
    "double": re.compile(rf'\\(?P<escaped>[$`"\\\n])|{_VARIABLE}'),
}


class Word(Struct):
    typed: str = ""  # Without its quotes and backslashes.
    value: str = ""  # The same, with the values of its variables.
    redirection: str = ""  # The operator before it, such as 2>, if it is the file of one.


def split(line: str) -> list[Word]:
    """Return a line's words. The last is the one at the cursor, and may be empty."""
    words = []
    word, has_begun = Word(), False
    for piece in _PIECE.finditer(line):
        kind = piece.lastgroup or ""
        text = piece[kind]
        if kind in ("space", "redirection"):
            if has_begun:
                words.append(word)
                word, has_begun = Word(), False
            if kind == "redirection":
                word.redirection = text
        elif piece[0] != "\\\n":  # Which only continues the line.
            special = _SPECIAL.get(kind)
            word.typed += special.sub(_unescaped, text) if special else text
            word.value += special.sub(_expanded, text) if special else text
            has_begun = True
    return [*words, word]


def _unescaped(found: re.Match[str]) -> str:
    return found[0] if found["escaped"] is None else found["escaped"].strip("\n")


def _expanded(found: re.Match[str]) -> str:
    name = found["braced"] or found["name"]
    return os.environ.get(name, "") if name else _unescaped(found)
