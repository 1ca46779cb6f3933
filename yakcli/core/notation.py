"""Dice as people and dice bots write them."""

import re
from functools import lru_cache

from yakcli.core.errors import BadInput
from yakcli.core.text import counted, quoted, spelt

Dice = tuple[int, ...]

LONGEST_CACHED = 100  # Longer spellings seldom repeat, and would fill the memory.

_SPACED = str.maketrans(dict.fromkeys(",;/|+-[]{}()\"'`", " "))
_LOOKALIKES = {
    **{ord(dash): "-" for dash in "‐‑‒–—―−"},
    **{ord(mark): " " for mark in "·•、‘’“”«»\u200b\ufeff"},
    **{ord(glyph): f" {face} " for face, glyph in enumerate("⚀⚁⚂⚃⚄⚅", 1)},
    **dict.fromkeys((0xFE0E, 0xFE0F), ""),  # Emoji selectors.
    0x20E3: " ",  # The key cap around an emoji digit.
}


def plain(text: str) -> str:
    """The text with die glyphs, wide digits and typographic marks in their ASCII forms."""
    if text.isascii():
        return text
    from unicodedata import normalize

    return normalize("NFKC", text).translate(_LOOKALIKES)


def _digit_groups(text: str) -> list[str] | None:
    groups = text.translate(_SPACED).split()
    digits = "".join(groups)
    if digits and not (digits.isascii() and digits.isdigit()):
        return None
    if "-" in text and re.search(r"(?<![\d\s])\s*-\s*\d|(?<!\d)-\d", text):
        raise BadInput(f"{quoted(text)} holds a negative number, which no die shows")
    return groups


def read_groups(typed: str) -> list[str]:
    """The runs of digits in a roll. Digits are never picked out of other text."""
    text = plain(typed)
    groups = _digit_groups(text)
    if groups is None:
        groups = _bracketed_list(text)
    if not groups:
        raise BadInput("no dice were given")
    return groups


def _bracketed_list(line: str) -> list[str]:
    """A dice bot's line holds its dice as one bracketed list, some perhaps in bold."""
    inside = re.findall(r"[\[({]([^\[\](){}]*)[\])}]", line.replace("*", ""))
    lists = [groups for groups in map(_digit_groups, inside) if groups]
    if len(lists) > 1:
        lists = [groups for groups in lists if len(groups) > 1] or lists
    if len(lists) == 1:
        return lists[0]
    if lists:
        raise BadInput(f"{quoted(line)} holds several lists of dice; give one roll")
    if re.search(r"(?i)\dd\d{1,3}\b.*[=:]\s*\d", line[:200]):
        raise BadInput(f"{quoted(line)} gives a total, not dice; give each die's face")
    raise BadInput(f"{quoted(line)} is not dice: it holds more than digits and separators")


def read_face(digits: str, sides: int) -> int:
    if len(digits) > 3 or not 1 <= int(digits) <= sides:
        raise BadInput(f"a d{sides} has no {digits[:20]}")
    return int(digits)


def read_numbers(typed: str, largest: int) -> list[str]:
    """One string of digits a number, with runs such as 11531 or 111 22 taken apart."""
    groups = read_groups(typed)
    runs_only = all(len(group) > (1 if largest < 10 else 2) for group in groups)
    return list("".join(groups)) if runs_only else groups


def read_faces(typed: str, sides: int) -> Dice:
    """Any number of dice that all have the same sides."""
    return (_cached_faces if len(typed) <= LONGEST_CACHED else _faces)(typed, sides)


def _faces(typed: str, sides: int) -> Dice:
    return tuple(read_face(digits, sides) for digits in read_numbers(typed, sides))


_cached_faces = lru_cache(maxsize=2048)(_faces)


def wrong_count(given: int, needed: int) -> str:
    return f"{counted(given, 'die')} given, {spelt(needed)} needed"
