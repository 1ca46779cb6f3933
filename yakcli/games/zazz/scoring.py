"""Throws of ZAZZ dice: their outcomes, how they are typed, and what they score.

A throw is a flat tuple of numbers, in the order of the dice. A die that shows several faces has
them in ascending order.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, combinations
from math import comb, gcd, prod

from msgspec import Struct

from yakcli.core.dice import (
    Dice,
    WrongDice,
    check_notation,
    may_have_notation,
    read_face,
    read_groups,
    to_ascii,
)
from yakcli.core.errors import BadInput, IllegalMove
from yakcli.core.text import (
    counted,
    joined,
    listed,
    nearest_points,
    number_word,
    quoted,
    suggestion,
)
from yakcli.games.zazz.rules import MAX_DICE, Die, ZazzRules

BLAST_OFF = "BLAST OFF"
_MAX_SEARCHED_THROWS = 250_000  # With more possible throws, a pad's points are not checked.
_MAX_UNCHECKED_POINTS = 9999


class Part(Struct, frozen=True):
    """One term of the sum that a throw scores."""

    kind: str  # match, bonus, high, combo, blast_off or card
    label: str
    points: int


def faces_of(die: Die) -> list[Dice]:
    """List a die's outcomes, which are equally likely."""
    return list(combinations(range(1, die.sides + 1), die.shows))


def throw_count(rules: ZazzRules) -> int:
    """Return the number of possible throws."""
    return prod(comb(die.sides, die.shows) for die in rules.dice.values())


def faces_from_bits(die: Die, bits: int) -> Dice:
    """Return the faces that random bits make a die show."""
    if die.shows == 1:
        return (bits % die.sides + 1,)
    hidden, shown = list(range(1, die.sides + 1)), []
    for _ in range(die.shows):
        bits, pick = divmod(bits, len(hidden))
        shown.append(hidden.pop(pick))
    return tuple(sorted(shown))


def can_show(die: Die, faces: Dice) -> bool:
    """Tell whether a die can show these faces at once, which must be in ascending order."""
    return faces[0] >= 1 and faces[-1] <= die.sides and list(faces) == sorted(set(faces))


@lru_cache(maxsize=1024)
def _read_die(name: str, die: Die, *numbers: str) -> Dice:
    faces = tuple(sorted({read_face(number, die.sides) for number in numbers}))
    if len(faces) < len(numbers):
        raise BadInput(
            f"the {name}'s {counted(len(numbers), 'face')} all differ, "
            f"so it cannot show {joined(numbers)}"
        )
    return faces


class Throws:
    """The parsing and scoring of a ruleset's throws. `spans` has each die's slice of a throw."""

    def __init__(self, rules: ZazzRules) -> None:
        self.rules = rules
        ends = list(accumulate(die.shows for die in rules.dice.values()))
        self.size = ends[-1]
        self.spans = {
            name: slice(end - die.shows, end)
            for (name, die), end in zip(rules.dice.items(), ends, strict=True)
        }
        bonuses = {int(size): points for size, points in rules.sets.bonus.items()}
        # A set takes the bonus of the largest listed size that it reaches.
        sizes = range(MAX_DICE + 1)
        self._bonus = list(accumulate(sizes, lambda smaller, size: bonuses.get(size, smaller)))

    def parts(self, dice: Dice) -> list[Part]:
        """List the terms of a throw's score."""
        rules, parts = self.rules, []
        for number in sorted(set(dice)):
            size = min(dice.count(number), rules.sets.largest)
            if size > 1:
                parts.append(Part("match", f"{number_word(size)} {number}s", size * number))
                if self._bonus[size]:
                    parts.append(Part("bonus", f"{number_word(size)} of a kind", self._bonus[size]))
        high = dice[self.spans[rules.high.die].start] if rules.high else 0
        if not parts and rules.blast_off and high <= rules.blast_off.up_to:
            return [Part("blast_off", BLAST_OFF, rules.blast_off.points)]
        if rules.high and high >= rules.high.scores_from:
            parts.append(Part("high", f"high {rules.high.die}", high))
        return parts

    def points(self, dice: Dice) -> int:
        return sum([part.points for part in self.parts(dice)])

    @property
    def can_score(self) -> bool:
        """Whether any throw scores. Two dice can always match, and a match always scores."""
        die, *others = self.rules.dice.values()
        return bool(others) or any(
            self.points(faces_from_bits(die, bits)) for bits in range(die.sides)
        )

    def with_faces(self, dice: Dice, faces: dict[str, Dice]) -> Dice:
        """Return the throw with some of its dice, or all, showing other faces."""
        return tuple(
            [face for name, span in self.spans.items() for face in faces.get(name) or dice[span]]
        )

    def spell(self, dice: Dice) -> str:
        """Format a throw as it is typed, as in "1,3,4 6 3 8 14"."""
        return " ".join(joined(dice[span], ",") for span in self.spans.values())

    def is_possible(self, dice: Dice) -> bool:
        return len(dice) == self.size and all(
            can_show(die, dice[self.spans[name]]) for name, die in self.rules.dice.items()
        )

    def read(self, typed: str, names: Sequence[str]) -> dict[str, Dice]:
        """Read the faces of the named dice, typed in order or each as name=faces."""
        text = to_ascii(typed)
        if "=" not in text and ":" not in text:
            return self._read_in_order(text, names)
        before, *pairs = re.split(r"(?i)\b([a-z][a-z0-9]{0,7})[\"']?\s*[=:]", text)
        labels = [label.lower() for label in pairs[::2]]
        if not set(labels) & set(self.spans) or any(map(str.isalnum, before)):
            return self._read_in_order(text, names)
        for label in labels:
            if label not in names:
                raise BadInput(f"{quoted(label)} is not one of the dice", suggestion(label, names))
            if labels.count(label) > 1:
                raise BadInput(f"the {label} is given twice")
        if missing := [name for name in names if name not in labels]:
            raise BadInput(f"nothing is given for the {listed(missing)}")
        faces: dict[str, Dice] = {}
        for label, numbers in zip(labels, pairs[1::2], strict=True):
            faces |= self._read_in_order(numbers, [label])
        return faces

    def _read_in_order(self, text: str, names: Sequence[str]) -> dict[str, Dice]:
        groups = read_groups(text)
        if may_have_notation(text):
            # A d4 that shows three faces may be stated as 1d4 or as 3d4.
            dice = [self.rules.dice[name] for name in names]
            by_face = [die.sides for die in dice for _ in range(die.shows)]
            check_notation(text, [die.sides for die in dice], by_face)
        typed: dict[str, Sequence[str]] = {}
        index = 0
        for name in names:
            die = self.rules.dice[name]
            group = groups[index] if index < len(groups) else ""
            if die.shows > 1 and len(group) == die.shows and die.sides < 10:
                typed[name] = group  # One digit a face, as in 134.
                index += 1
            else:
                typed[name] = groups[index : index + die.shows]
                index += die.shows
        if index != len(groups):
            raise self._wrong_count_error(len(groups), names)
        return {
            name: _read_die(name, self.rules.dice[name], *numbers)
            for name, numbers in typed.items()
        }

    def _wrong_count_error(self, given: int, names: Sequence[str]) -> WrongDice:
        dice = self.rules.dice
        arbitrary_faces = (faces_from_bits(dice[name], bits=7 * len(name)) for name in names)
        example = " ".join(joined(faces, ",") for faces in arbitrary_faces)
        several = [name for name in names if dice[name].shows > 1]
        if several and given == len(names):
            faces = counted(dice[several[0]].shows, "face")
            return WrongDice(f"the {several[0]} shows {faces}: give them all, as in {example}")
        return WrongDice(
            f"{counted(given, 'number')} given", f"give the {listed(names)}, as in {example}"
        )


def _all_scores(throws: Throws) -> Iterator[int]:
    """Yield the score of every throw, in a scattered order, so that common scores come early."""
    dice = [faces_of(die) for die in throws.rules.dice.values()]
    count = prod(map(len, dice))
    # A stride coprime to the count visits every throw once. The golden ratio scatters them best.
    stride = next(step for step in range(int(count * 0.618), 2 * count) if gcd(step, count) == 1)
    for number in range(count):
        rest = number * stride
        throw: list[int] = []
        for faces in dice:
            rest, index = divmod(rest, len(faces))
            throw += faces[index]
        yield throws.points(tuple(throw))


@lru_cache(maxsize=1)
def _score_search(throws: Throws) -> tuple[set[int], Iterator[int]]:
    """Return the scores found so far, and the rest of the search."""
    return set(), _all_scores(throws)


def check_points(throws: Throws, points: int) -> None:
    """Refuse points from the pad that no throw scores."""
    if throw_count(throws.rules) > _MAX_SEARCHED_THROWS:
        if points > _MAX_UNCHECKED_POINTS:
            raise IllegalMove(f"no throw scores {points}")
        return
    found, rest = _score_search(throws)
    while points not in found:
        if (score := next(rest, None)) is None:
            raise IllegalMove(f"no throw scores {points}", nearest_points(points, found))
        found.add(score)
