"""Helpers for wording messages, checking names, and printing users' text safely."""

import codecs
import re
import shlex
import sys
from collections.abc import Iterable, Sequence
from unicodedata import normalize

from yakcli.core import limits
from yakcli.core.errors import BadInput

# Control codes, line separators, direction overrides, and bytes that were not text.
_CONTROL = "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
_ACCENTS = "[\u0300-\u036f\ufe0f]"  # Combining marks, and the one that asks for an emoji.
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe", "æ": "ae"})
_UNSTROKED = str.maketrans({"ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "\u0131": "i"})
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def printable(text: str) -> str:
    """Return the text with its control characters escaped, so that it is safe in a terminal."""
    if text.isprintable():
        return text
    return re.sub(_CONTROL, lambda found: ascii(found[0])[1:-1], text)


def quoted(text: str) -> str:
    """Quote a user's text for a message, escaped and cut to 60 characters."""
    return f"'{printable(text if len(text) <= 60 else text[:57] + '...')}'"


def shell_quoted(path: str) -> str:
    """Quote a path so that it can be pasted into a shell."""
    return printable(shell_joined([f"./{path}" if path.startswith("-") else path]))


def shell_quoted_names(names: Sequence[str]) -> str:
    """Return names as a command's last arguments, after -- if one looks like an option."""
    looks_like_option = any(name.startswith("-") for name in names)
    return printable(shell_joined(["--", *names] if looks_like_option else names))


def shell_joined(words: Iterable[str]) -> str:
    """Return a command that can be pasted into a shell."""
    return " ".join(map(_quoted_for_windows if sys.platform == "win32" else shlex.quote, words))


def _quoted_for_windows(word: str) -> str:
    # Only double quotes work in both cmd and PowerShell.
    if re.fullmatch(r"[\w+=:./\\-][\w+=:./\\~-]*", word):
        return word
    # Within them, PowerShell expands $ and also ends at a curly quote.
    escaped = re.sub("[`$\u201c-\u201e]", r"`\g<0>", word)
    # Programs read backslashes before a quote as escapes.
    escaped = re.sub(r'\\+(?="|$)', r"\g<0>\g<0>", escaped)
    escaped = escaped.replace('"', '""')
    return f'"{escaped}"'


def number_word(number: int) -> str:
    """Spell out a number up to ten. Zero is "no"."""
    return _NUMBERS[number] if 0 <= number < len(_NUMBERS) else f"{number:,}"


def noun_for(number: float, noun: str) -> str:
    """Return the singular or the plural of a noun, to suit a number."""
    if number == 1:
        return noun
    return "dice" if noun == "die" else noun + "s"


def counted(number: int, noun: str) -> str:
    """Spell out a number with its noun, as in 'one die' and 'three throws'."""
    return f"{number_word(number)} {noun_for(number, noun)}"


def percent(chance: float, decimals: int = 2) -> str:
    """Format a probability so that only an impossible or certain event shows as 0% or 100%."""
    step = 10 ** -(decimals + 2)
    if 0 < chance <= step / 2:
        return f"<{step:.{decimals}%}"
    # Rounding errors can leave the probability of a certain event just under 1.
    if 1 - step / 2 <= chance < 1 - 1e-12:
        return f">{1 - step:.{decimals}%}"
    return f"{chance:z.{decimals}%}"


def whole_percent(chance: float) -> str:
    return percent(chance, 0)


def points_lost(loss: float, decimals: int = 2) -> str:
    """Format a loss so that a tiny one does not show as zero."""
    step = 10**-decimals
    return f"<{step:.{decimals}f}" if 0 < loss < step / 2 else f"{loss:z.{decimals}f}"


def listed(items: Iterable[object], last: str = "and") -> str:
    """Join items as in "a, b and c"."""
    words = [str(item) for item in items]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def joined(items: Iterable[object], between: str = " ") -> str:
    return between.join(map(str, items))


def normalize_name(name: str) -> str:
    """Reduce a name to lower-case letters and digits, for comparing."""
    return "".join(filter(str.isalnum, name.casefold()))


def spellings(text: str) -> list[str]:
    """Return a text in lower case with its accents, with them spelled out, and without them."""
    if text.isascii():
        return [text.lower()]
    exact = normalize("NFC", text).lower()
    plain = [
        re.sub(_ACCENTS, "", normalize("NFKD", form.casefold())).translate(_UNSTROKED)
        for form in (exact.translate(_SPELLED_OUT), exact)
    ]
    return [exact, *(normalize("NFC", form) for form in plain)]


def _in_ascii(letter: str) -> str:
    """Spell a letter that is not ASCII as it can be typed, as ss for ß, or else return "?"."""
    plain = "+-" if letter == "±" else spellings(letter)[1]
    return "?" if not plain.isascii() else plain.capitalize() if letter.isupper() else plain


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(_in_ascii, error.object[error.start : error.end])), error.end


SPELL_OUT = "yak-spell-out"  # As `errors`, this spells out the letters that an encoding lacks.
codecs.register_error(SPELL_OUT, _spell_out)


def spelling_keys(text: str) -> set[str]:
    """Return keys of which two texts share one if they differ only in case, accents or punctuation.

    So Fünfer shares one with Fuenfer and another with FUNFER. A text of symbols is its own key.
    """
    return {normalize_name(form) or form.strip() for form in spellings(text)}


def nearest(word: str, choices: Iterable[str]) -> str | None:
    """Return the choice that is spelt most like the word, if any is close."""
    from difflib import get_close_matches

    return next(iter(get_close_matches(word[:60].lower(), list(choices), n=1)), None)


def suggestion(word: str, choices: Iterable[str]) -> str:
    """Suggest the likely meaning of a wrong word, or else list all the right ones."""
    choices = list(choices)
    guess = nearest(word, choices)
    return f"did you mean {guess}?" if guess else f"choose from {listed(choices, 'or')}"


def nearest_points(wanted: int, possible: Iterable[int]) -> str:
    """Name the possible scores just below and above an impossible one."""
    ordered = sorted(possible)
    below = [points for points in ordered if points < wanted]
    above = [points for points in ordered if points > wanted]
    neighbours = below[-1:] + above[:1]
    return f"the nearest {'are' if len(neighbours) > 1 else 'is'} {listed(neighbours)}"


def distinct(names: Sequence[str], taken: Sequence[str] = ()) -> list[str]:
    """Return the names, with those that repeat numbered: greedy, greedy-2."""
    unique: list[str] = []
    for name in names:
        numbered, number = name, 1
        while numbered in (*unique, *taken) or (number > 1 and numbered in names):
            number += 1
            numbered = f"{name[: limits.MAX_NAME_LENGTH - 4]}-{number}"
        unique.append(numbered)
    return unique


def find_name(typed: str, names: Sequence[str]) -> str | None:
    """Find a typed name in a list, ignoring case unless that is ambiguous."""
    if typed in names:
        return typed
    matches = [name for name in names if name.casefold() == typed.casefold()]
    return matches[0] if len(matches) == 1 else None


def name_key(name: str) -> str:
    """Reduce a person's name to what stays the same whatever its case and spacing."""
    return "".join(name.casefold().split())


def similar_names(names: Iterable[str]) -> tuple[tuple[str, ...], ...]:
    """Return the groups of names that differ only in case or spacing."""
    groups: dict[str, dict[str, None]] = {}
    for name in names:
        groups.setdefault(name_key(name), {})[name] = None
    return tuple(tuple(group) for group in groups.values() if len(group) > 1)


def check_names(names: Sequence[str]) -> None:
    """Refuse names that could not be printed safely or told apart."""
    seen = set()
    for name in names:
        if not name.strip() or len(name) > limits.MAX_NAME_LENGTH or printable(name) != name:
            wanted = f"1 to {limits.MAX_NAME_LENGTH} characters and no control character"
            raise BadInput(f"a name has {wanted}, not {quoted(name)}")
        normalized = normalize("NFC", name.strip())
        if normalized in seen:
            raise BadInput(f"the name {quoted(name)} is given twice", "names must differ")
        seen.add(normalized)
