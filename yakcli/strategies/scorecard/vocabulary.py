"""What a line of a plan may say: the patterns and conditions that suit a card's tricks and dice."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations, pairwise

from msgspec.structs import replace

from yakcli.core.dice import BLANK, Dice, Suit
from yakcli.core.text import counted, listed, number_word
from yakcli.games.patterns import MAX_SUM
from yakcli.games.scorecard import trick_sets
from yakcli.games.scorecard.rules import ScorecardRules
from yakcli.games.scorecard.scoring import Scoring
from yakcli.games.scorecard.trick_sets import TrickSet
from yakcli.report.dice import face_colour
from yakcli.solver.scorecard.turn import keep_graph
from yakcli.strategies.scorecard.plan import (
    BONUS_IS_OPEN,
    FIRST_BOX,
    OPEN_BOXES,
    THROWS_LEFT,
    HoldPattern,
    LineCondition,
)

_HOLD, _STOP = "hold them", "stop and score"
_HOLD_NOTHING = HoldPattern(
    "Any dice", "throw them all again", keeps=(((), 0),), as_last_line="throw all the dice again"
)
# The margins that a line may stop at, in percent of the most that a box can score.
_MARGIN_PERCENTS = (0, 2, 4, 6, 8, 10, 12, 16, 20, 24, 30, 40)
_SMALL_WORDS = ("a", "an", "and", "in", "of", "or", "the")


def box_title(rules: ScorecardRules, name: str) -> str:
    """Return a box's name as a printed card has it, so that it stands out in a sentence."""
    first, *others = name.split("-")
    words = [word if word in _SMALL_WORDS else _capitalized(word) for word in others]
    return rules.tricks[name].title or " ".join([_capitalized(first), *words])


def _capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def _is_one_suit(keep: Dice, suits: Iterable[Suit]) -> bool:
    return any(suit.faces.issuperset(keep) for suit in suits)


class Vocabulary:
    """The candidates for one card. Of two that are as good, a search takes the earlier one."""

    def __init__(self, scoring: Scoring, worded_rules: ScorecardRules) -> None:
        self._scoring, self._die, self._dice = scoring, scoring.die, scoring.rules.dice
        self._titles = [box_title(worded_rules, name) for name in scoring.names]
        self._faces = tuple(face for face in self._die.distinct if face != BLANK)
        self._shapes = [pattern for trick in scoring.tricks for pattern in trick.patterns]
        self._open = "next" if scoring.is_in_order else "open"
        suits = self._die.suits
        are_colours = all(face_colour(suits, min(suit.faces)) for suit in suits)
        self._suit_noun = "colour" if are_colours else "suit"
        self._keeps = keep_graph(scoring).keeps[1:]

    def patterns(self) -> list[HoldPattern]:
        """List the patterns, without any that repeat another. The first holds nothing."""
        kinds = self._alike, self._groups, self._runs, self._suits, self._pips, self._tricks
        found = {_HOLD_NOTHING.keeps: _HOLD_NOTHING}
        for kind in kinds:
            for pattern in kind():
                if pattern.keeps:
                    found.setdefault(pattern.keeps, pattern)
        return [*found.values(), *self._margins()]

    def _pattern(
        self, text: str, keeps: Iterable[Dice], action: str = _HOLD, as_last_line: str = ""
    ) -> HoldPattern:
        """Make a pattern that prefers the most dice, and then the highest."""
        ranked = sorted(keeps, key=lambda keep: (len(keep), keep[::-1]), reverse=True)
        if all(len(keep) == self._dice for keep in ranked):
            action = _STOP
        ways = tuple((keep, 0) for keep in ranked)
        return HoldPattern(_capitalized(text), action, ways, as_last_line=as_last_line)

    def _at_least(self, count: int) -> str:
        return number_word(count) + (" or more" if count < self._dice else "")

    def _plural(self, face: int) -> str:
        return f"{self._die.label(face)}s"

    def _equal_dice(self, faces: Dice, count: int) -> list[Dice]:
        return [(face,) * size for face in faces for size in range(count, self._dice + 1)]

    def _alike(self) -> Iterator[HoldPattern]:
        """Yield equal dice: of one face, or of any face from some face up."""
        for count in range(self._dice, 0, -1):
            for place, face in enumerate(self._faces):
                if len(faces := self._faces[place:]) > 1:
                    yield self._alike_among(faces, count, "")
                    own_box = self._alike_among(faces, count, f" whose box is {self._open}")
                    yield self._with_own_box(own_box)
                text = f"{self._at_least(count) if count > 1 else 'any'} {self._plural(face)}"
                keeps = self._equal_dice((face,), count)
                yield self._pattern(text, keeps, as_last_line=f"hold {text}" if count == 1 else "")

    def _alike_among(self, faces: Dice, count: int, whose: str) -> HoldPattern:
        keeps = self._equal_dice(faces, count)
        higher = "" if faces == self._faces else f"{self._plural(faces[0])} or higher"
        if count > 1:
            which = f", {higher}{whose and ','}" if higher else ""
            return self._pattern(f"{self._at_least(count)} alike{which}{whose}", keeps)
        text = f"any {higher or 'dice'}{whose}"
        last = f"hold the commonest of {text}" if higher else f"hold the commonest face{whose}"
        return self._pattern(text, keeps, "hold the commonest of them", last)

    def _with_own_box(self, pattern: HoldPattern) -> HoldPattern:
        boxes: dict[int, TrickSet] = {}
        for box, trick in enumerate(self._scoring.tricks):
            if trick.face:
                boxes[trick.face] = boxes.get(trick.face, 0) | trick_sets.only(box)
        keeps = tuple((keep, boxes[keep[0]]) for keep, _ in pattern.keeps if keep[0] in boxes)
        return replace(pattern, keeps=keeps)

    def _groups(self) -> Iterator[HoldPattern]:
        """Yield several pairs, on the way to a trick that has several groups."""
        wanted = {
            (count, shape.same_suit)
            for shape in self._shapes
            for count in range(2, len(shape.groups or ()) + 1)
        }
        paired = [keep for keep in self._keeps if min(Counter(keep).values()) > 1]
        for count, same_suit in sorted(wanted):
            keeps = [keep for keep in paired if len(set(keep)) == count]
            text = f"{number_word(count)} different pairs"
            if same_suit:
                keeps = [keep for keep in keeps if _is_one_suit(keep, self._die.suits)]
                text += f" of one {self._suit_noun}"
            for place, face in enumerate(self._faces):
                which = f", {self._plural(face)} or higher" if place else ""
                high = (keep for keep in keeps if keep[0] >= face)
                yield self._pattern(text + which, high, "hold all dice of those faces")

    def _runs(self) -> Iterator[HoldPattern]:
        """Yield faces in a row, and most of the faces of one particular run."""
        runs = [shape.run for shape in self._shapes if shape.run]
        longest = max((run if isinstance(run, int) else len(run) for run in runs), default=0)
        unpaired = [keep for keep in self._keeps if len(set(keep) - {BLANK}) == len(keep)]
        in_a_row = [keep for keep in unpaired if keep[-1] - keep[0] == len(keep) - 1]
        for count in range(longest, 1, -1):
            keeps = (keep for keep in in_a_row if len(keep) >= count)
            yield self._pattern(f"{self._at_least(count)} in a row", keeps)
        named = [tuple(sorted(run)) for run in runs if isinstance(run, tuple)]
        for run in named + [keep for keep in in_a_row if 1 < len(keep) <= longest]:
            spelled = self._die.spell(run, "-")
            if run in in_a_row:
                rows = (keep for keep in in_a_row if set(keep) >= set(run))
                yield self._pattern(f"a row with {spelled} in it", rows, "hold the row")
            for count in range(max(2, len(run) - 2), len(run)):
                sizes = range(count, len(run) + 1)
                keeps = (keep for size in sizes for keep in combinations(run, size))
                text = f"{self._at_least(count)} of the faces {spelled}"
                yield self._pattern(text, keeps, "hold one of each")

    def _suits(self) -> Iterator[HoldPattern]:
        if not any(shape.same_suit for shape in self._shapes):
            return
        for suits in (self._die.suits, *((suit,) for suit in self._die.suits)):
            suited = [keep for keep in self._keeps if _is_one_suit(keep, suits)]
            which = f"dice of one {self._suit_noun}" if suits[1:] else f"{suits[0].name} dice"
            for count in range(self._dice, 1, -1):
                keeps = (keep for keep in suited if len(keep) >= count)
                yield self._pattern(f"{self._at_least(count)} {which}", keeps)

    def _pips(self) -> Iterator[HoldPattern]:
        """Yield high dice and, where a trick asks for a total, low dice and sums."""
        totals = [shape.total_range for shape in self._shapes if shape.total is not None]
        for face in self._faces[1:-1]:
            text = f"any {self._plural(face)} or higher"
            keeps = (keep for keep in self._keeps if keep[0] >= face)
            yield self._pattern(text, keeps, as_last_line=f"hold {text}")
            if any(total.max < MAX_SUM for total in totals):
                text = f"any {self._plural(face)} or lower"
                keeps = (keep for keep in self._keeps if keep[-1] <= face)
                yield self._pattern(text, keeps, as_last_line=f"hold {text}")
        if totals and (size := self._dice - 1) > 1:
            all_but_one = [keep for keep in self._keeps if len(keep) == size]
            for total in sorted(set(map(sum, all_but_one)))[1:]:
                keeps = (keep for keep in all_but_one if sum(keep) >= total)
                yield self._pattern(f"{counted(size, 'die')} that total {total} or more", keeps)

    def _tricks(self) -> Iterator[HoldPattern]:
        """Yield each trick that is made, or that needs all the dice and lacks at most one."""
        outcomes = keep_graph(self._scoring).outcomes
        points = {dice: self._scoring.points(dice, False, False) for dice in outcomes}
        for box, title in enumerate(self._titles):
            made = [dice for dice in outcomes if points[dice][box]]
            if self._scoring.tricks[box].face or len(made) == len(outcomes):
                continue
            yield self._pattern(f"dice that make {title}", made)
            near = Counter(
                keep for dice in made for keep in set(combinations(dice, self._dice - 1))
            )
            if self._dice > 2 and max(near.values(), default=0) < len(self._die.distinct):
                text = f"{title}, or one die short of it"
                yield self._pattern(text, [*made, *near], "hold those dice")

    def _margins(self) -> Iterator[HoldPattern]:
        highest = self._scoring.max_box_points
        for margin in sorted({highest * percent // 100 for percent in _MARGIN_PERCENTS}):
            yield HoldPattern(f"A margin of {margin} or more in some box", _STOP, margin=margin)

    def conditions(self) -> list[LineCondition]:
        """List the conditions. One that is about two facts counts as two."""
        scoring, boxes = self._scoring, dict(enumerate(self._titles, FIRST_BOX))
        found = [LineCondition(f"{boxes[box]} is {self._open}", (box,), 1, 1) for box in boxes]
        if not scoring.is_in_order:
            found += [LineCondition(f"{boxes[box]} is filled", (box,), 0, 0) for box in boxes]
        if (rethrows := scoring.rules.throws - 1) > 1:
            found.append(LineCondition("one throw is left", (THROWS_LEFT,), 1, 1))
            text = f"{'two' if rethrows == 2 else 'two or more'} throws are left"
            found.append(LineCondition(text, (THROWS_LEFT,), 2, rethrows))
        if scoring.bonus.tiers:
            found.append(LineCondition("the bonus is open", (BONUS_IS_OPEN,), 1, 1))
            found.append(LineCondition("the bonus is not open", (BONUS_IS_OPEN,), 0, 0))
        for count in (1, *range(2, len(boxes) - 1, 2)):
            few = f"at most {count} boxes are open" if count > 1 else "it is the last turn"
            found.append(LineCondition(few, (OPEN_BOXES,), 1, count))
            many = f"at least {count + 1} boxes are open"
            found.append(LineCondition(many, (OPEN_BOXES,), count + 1, len(boxes)))
        # Related tricks, such as the two straights, are neighbours on a card.
        for pair in pairwise(list(boxes)[scoring.left_count :]):
            text = f"{listed(map(boxes.get, pair), 'or')} is {self._open}"
            found.append(LineCondition(text, pair, 1, 2))
        return found
