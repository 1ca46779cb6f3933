"""This module reads dice as people and dice bots write them."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from yakcli.core.errors import BadInput
from yakcli.core.text import counted, quoted, spelt

Dice = tuple[int, ...]

LONGEST_CACHED = 100  # Longer spellings seldom repeat, and would fill the memory.

_SPACED = str.maketrans(dict.fromkeys(",;/|+-[]{}()\"'`", " "))
_LOOKALIKES = {
    **{ord(dash): "-" for dash in "‐‑‒–—―−"},
    **{ord(mark): " " for mark in "·•、│┃║‘’“”«»\u200b\ufeff"},
    **{ord(glyph): f" {face} " for face, glyph in enumerate("⚀⚁⚂⚃⚄⚅", 1)},
    **dict.fromkeys((0xFE0E, 0xFE0F), ""),  # Emoji selectors.
    0x20E3: " ",  # The key cap around an emoji digit.
}

_LIST = r"[\[({]([^\[\](){}]*)[\])}]"
USUAL_SIDES = "(?:4|6|8|10|12|20|100)"
# A term is 5d6, with any modifier, or a bare d6. Names such as R2D2 and hex ids are none.
_TERM = (
    r"(?:(\d{1,3})d(\d{1,3}|%|f)((?:d[hl]|d\d|e\d?\b|c[sf]|[g-z!<>])[\w!<>]{0,20})?"
    rf"|d({USUAL_SIDES}|%))(?!\w)"
)
_SUM = rf"(?<![\w@#])(?<!\w-){_TERM}(?:\s*[-+]\s*(?:{_TERM}|\d+\b))*"


class WrongDice(BadInput):
    """The text holds dice, but not as many as the rules have, or not of their kind."""


def plain(text: str) -> str:
    """Return the text with die glyphs, wide digits and typographic marks in ASCII."""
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
    """Return the runs of digits in a roll. Digits are never picked out of other text."""
    text = plain(typed)
    groups = _digit_groups(text)
    if groups is None:
        groups = _bracketed_list(text)
    if not groups:
        raise BadInput("no dice were given")
    return groups


def _bracketed_list(line: str) -> list[str]:
    """Read the dice of a dice bot's line: one bracketed list, some perhaps in bold."""
    text = line.replace("*", "")
    lists = [groups for groups in map(_digit_groups, re.findall(_LIST, text)) if groups]
    # A lone number in brackets is a tag or a total, unless it is added to the dice.
    if len(lists) > 1 and not re.search(r"\d[\])}]\s*\+\s*[\[({]\d", text):
        lists = [groups for groups in lists if len(groups) > 1] or lists
    if len(lists) == 1:
        return lists[0]
    if lists:
        raise BadInput(f"{quoted(line)} holds several lists of dice", "give one roll")
    if re.search(r"(?i)\dd\d{1,3}\b.*[=:]\s*\d", line[:200]):
        raise BadInput(f"{quoted(line)} gives a total, not dice", "give each die's face")
    raise BadInput(f"{quoted(line)} is not dice: it holds more than digits and separators")


def may_state(text: str) -> bool:
    """Tell whether the text could hold a 5d6 or the like. This quick test spares most lines."""
    return ("d" in text or "D" in text) and re.search(r"(?i)d[\d%f]", text) is not None


def is_statement(text: str) -> bool:
    """Tell whether the text only says which dice were thrown, as 5d6 and /roll 3d6+2d6 do."""
    return bool(re.fullmatch(rf"(?i)\s*(?:[!/]\w+ )?(?=\d){_SUM}\s*", text))


def check_stated(typed: str, *allowed: Sequence[int], listed: int | None = None) -> None:
    """Refuse a line whose 5d6 or the like fits none of the allowed lists of each die's sides.

    `listed` is the number of dice that the line lists, where the caller has counted them.
    """
    if not may_state(typed):
        return
    # Without the lists of faces, 5d6 (1, 1, 5, 3, 1) + 1d6 (4) is one sum.
    text = re.sub(r"[\[({][\d\s,]*[\])}]", " ", plain(typed).lower().replace("*", ""))
    sums = [found[0] for found in re.finditer(_SUM, text)]
    if not sums:
        return
    terms = [re.findall(_TERM, each) for each in sums]
    if re.search(rf"{_TERM}\W{{1,3}}(keep|drop|k[hl]?\d|d[hl]\d)", text) or any(
        re.search(r"[kdpbw]", modifier) for each in terms for _, _, modifier, _ in each
    ):
        raise WrongDice(f"{quoted(typed)} keeps or drops dice", "give a roll in which all count")
    fitting = [[str(sides) for sides in each] for each in allowed]
    too_many = max(map(len, allowed)) + 1  # So that 999d6 is not spelt out.
    stated = [
        [
            sides or bare
            for count, sides, _, bare in each
            for _ in range(min(int(count or 1), too_many))
        ]
        for each in terms
    ]
    if [sides for each in stated for sides in each] in fitting:
        return
    # A bot may echo the request, and a bare d6 gives the kind of dice without their number.
    for words, each in zip(sums, stated, strict=True):
        is_kind = words[0] == "d" and len(each) == 1
        if each not in fitting and not (is_kind and set(each) == set(fitting[0])):
            due = "+".join(f"{len(list(same))}d{sides}" for sides, same in groupby(fitting[0]))
            fault = (
                f"the line states {quoted(' '.join(words.split()))}, but its dice would be read "
                f"as {due}"
            )
            # Under other sides, 11 and 12 may be two dice and not four.
            if (
                listed
                and not is_kind
                and (set(each) == set(fitting[0]) or listed == len(read_groups(typed)))
            ):
                counts = [sum(int(term[0] or 1) for term in group) for group in terms]
                if listed not in (*counts, sum(counts)):  # No rules can mend this.
                    count = counts[0] if len(set(sums)) == 1 else sum(counts)
                    fault += f": it states {counted(count, 'die')} and lists {spelt(listed)}"
                    raise WrongDice(fault, "check the line")
            raise WrongDice(fault, "check the line, or choose other rules with --rules or --set")


def read_face(digits: str, sides: int) -> int:
    if len(digits) > 3 or not 1 <= int(digits) <= sides:
        raise BadInput(f"a d{sides} has no {digits[:20]}")
    return int(digits)


def read_numbers(typed: str, largest: int) -> list[str]:
    """Return a string of digits for each number, with runs such as 11531 taken apart."""
    groups = read_groups(typed)
    runs_only = all(len(group) > (1 if largest < 10 else 2) for group in groups)
    return list("".join(groups)) if runs_only else groups


def read_faces(typed: str, sides: int) -> Dice:
    """Read any number of dice that all have the same sides."""
    return (_cached_faces if len(typed) <= LONGEST_CACHED else _faces)(typed, sides)


def _faces(typed: str, sides: int) -> Dice:
    numbers = read_numbers(typed, sides)
    check_stated(typed, [sides] * len(numbers), listed=len(numbers))
    return tuple(read_face(digits, sides) for digits in numbers)


_cached_faces = lru_cache(maxsize=2048)(_faces)


def wrong_count(given: int, needed: int) -> str:
    return f"{counted(given, 'die')} given, {spelt(needed)} needed"
