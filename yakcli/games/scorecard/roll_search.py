"""The search for what rolls can score, without listing them.

A pad's entry may give points without dice, so yak checks that some roll scores them. Eight dice of
20 sides have over two million distinct rolls, too many to list. Instead, a memoized search decides
how many dice show each face, from the highest down. Its state is only the number of dice left and
the partial matches of the patterns, so there are few states.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from yakcli.core.dice import BLANK, Die
from yakcli.games.patterns import Pattern

_ANY_FACE = -1


class Rolls(NamedTuple):
    """The rolls to search: all in which no face but the blank shows more than `max_alike` times."""

    dice: int
    die: Die
    max_alike: int

    def counts(self, face: int, left: int) -> range:
        """Return how many of the `left` dice may show a face. The lowest face takes them all."""
        most = left if face == BLANK else min(left, self.max_alike)
        return range(left if face == self.die.distinct[0] else 0, most + 1)


class _Match(NamedTuple):
    """A partial match of a pattern."""

    needs: tuple[tuple[int, int], ...]  # Each is a face, and how many dice must show it.
    exactly: bool = False
    counts_surplus: bool = False  # Whether further dice of the face add to the total.
    takes_all: bool = False  # Whether every die is a part of the match.
    suit: frozenset[int] | None = None  # The faces that may be a part of it.
    rest: tuple[int, int] | None = None  # The least and the most that the other dice may total.


_COMPLETE = _Match(())
_Matches = frozenset[tuple[_Match, int]]  # Each with the best total of the dice matched so far.


@lru_cache(maxsize=256)
def possible_totals(patterns: tuple[Pattern, ...], rolls: Rolls, matching: bool) -> frozenset[int]:
    """Return the totals of the rolls that make one of the patterns.

    A total is that of all the dice, or with `matching` the highest of dice that make a pattern.
    """
    matching = matching and Pattern(any=True) not in patterns

    @cache
    def search(faces: tuple[int, ...], left: int, matches: _Matches) -> int:
        """Return the possible totals as a bit set, in which a shift adds to every total.

        Without `matching`, a total counts only the `left` dice, which show some of the `faces`.
        """
        if not left:
            return sum(1 << total for match, total in matches if match == _COMPLETE)
        bits, face = 0, faces[-1]
        for shown in rolls.counts(face, left) if matches else ():
            after = _advance(matches, face, shown, left - shown, matching)
            bits |= search(faces[:-1], left - shown, after) << (0 if matching else face * shown)
        return bits

    bits = search(rolls.die.distinct, rolls.dice, _initial_matches(patterns, rolls.die))
    return frozenset(total for total in range(bits.bit_length()) if bits >> total & 1)


@lru_cache(maxsize=256)
def can_miss(patterns: tuple[Pattern, ...], rolls: Rolls) -> bool:
    """Tell whether some roll makes none of the patterns."""

    @cache
    def search(faces: tuple[int, ...], left: int, matches: _Matches) -> bool:
        if (_COMPLETE, 0) in matches:
            return False
        return not left or any(
            search(faces[:-1], left - shown, _advance(matches, faces[-1], shown, left - shown))
            for shown in reversed(rolls.counts(faces[-1], left))
        )

    return search(rolls.die.distinct, rolls.dice, _initial_matches(patterns, rolls.die))


def _initial_matches(patterns: tuple[Pattern, ...], die: Die) -> _Matches:
    """Return every way to make one of the patterns, with no dice matched yet."""
    matches = []
    for pattern in patterns:
        total = pattern.total_range
        rest = None if pattern.total is None else (total.min, total.max)
        suits = [suit.faces for suit in die.suits] if pattern.same_suit else [None]
        shapes = _shapes(pattern, die)
        matches += [match._replace(suit=suit, rest=rest) for match in shapes for suit in suits]
    return frozenset((match, 0) for match in matches)


def _shapes(pattern: Pattern, die: Die) -> Iterator[_Match]:
    if pattern.face:
        yield _Match(((pattern.face, pattern.count),), pattern.exactly, counts_surplus=True)
    elif pattern.groups:
        yield _Match(tuple((_ANY_FACE, size) for size in sorted(pattern.groups)), pattern.exactly)
    elif isinstance(pattern.run, int):
        for low in range(1, die.highest - pattern.run + 2):
            yield _Match(tuple((face, 1) for face in range(low, low + pattern.run)))
    elif pattern.run:
        yield _Match(tuple((face, 1) for face in pattern.run))
    else:
        yield _Match((), takes_all=pattern.has_conditions)


@lru_cache(maxsize=16384)
def _continuations(match: _Match, face: int, shown: int, left: int) -> list[tuple[_Match, int]]:
    """List what a match can become when `shown` dice show a face, with the total that it gains."""
    if match.rest:
        least, most = (bound - face * shown for bound in match.rest)
        highest = left * max(face - 1, 0)
        if most < 0 or least > highest:
            return []
        is_certain = least <= 0 and most >= highest
        match = match._replace(rest=None if is_certain else (max(least, 0), min(most, highest)))
    is_in_suit = match.suit is None or face in match.suit
    if match.takes_all:
        found = [(match, face * shown)] if is_in_suit or not shown else []
    else:
        found = [] if any(wanted == face for wanted, _ in match.needs) else [(match, 0)]
    for index, (wanted, count) in enumerate(match.needs if is_in_suit and face != BLANK else ()):
        if wanted in (face, _ANY_FACE) and (shown == count if match.exactly else shown >= count):
            needs = match.needs[:index] + match.needs[index + 1 :]
            gain = face * (shown if match.counts_surplus else count)
            found.append((match._replace(needs=needs), gain))
    return [
        (_COMPLETE if _is_complete(after, left) else after, gain)
        for after, gain in found
        if _dice_needed(after) <= left
    ]


def _is_complete(match: _Match, left: int) -> bool:
    return not (match.needs or match.rest or (match.takes_all and left))


def _dice_needed(match: _Match) -> int:
    return sum(count for _, count in match.needs)


def _advance(
    matches: _Matches, face: int, shown: int, left: int, matching: bool = False
) -> _Matches:
    """Advance the matches when `shown` dice show a face, and drop those that cannot be best."""
    totals: dict[_Match, int] = {}
    for match, total in matches:
        for after, gain in _continuations(match, face, shown, left):
            totals[after] = max(totals.get(after, 0), total + gain) if matching else 0
    if (best := totals.get(_COMPLETE)) is None:
        return frozenset(totals.items())
    could_beat_it = [
        (match, total)
        for match, total in totals.items()
        if matching and total + (face - 1) * _most_dice_to_add(match, left) > best
    ]
    return frozenset([(_COMPLETE, best), *could_beat_it])


def _most_dice_to_add(match: _Match, left: int) -> int:
    return left if match.counts_surplus or match.takes_all else _dice_needed(match)
