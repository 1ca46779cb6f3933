"""The score pad of a scorecard game: amending entries, and the points that a box can hold.

An entry may give points without dice, so yak checks that some roll scores them. Eight dice of 20
sides have over two million distinct rolls, too many to list. Instead, a memoized search decides how
many dice show each face, from the highest down. Its state is only the number of dice left and the
partial matches of the patterns, so there are few states.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from yakcli.core.dice import Dice
from yakcli.core.family import Pad, PlayedMove, UnusedFlag
from yakcli.core.moves import Move, MoveRequest, parse_points
from yakcli.core.text import joined
from yakcli.games.scorecard import trick_sets
from yakcli.games.scorecard.position import PadPass, PadScore, Score, ScorecardPosition
from yakcli.games.scorecard.rules import Pattern, ScorecardRules, all_alike_trick
from yakcli.games.scorecard.scoring import Scorecard, Scoring, is_cross_chosen
from yakcli.games.scorecard.text import find_trick, why_no_first_throw_bonus
from yakcli.games.scorecard.trick_sets import TrickSet

Played = PlayedMove[ScorecardPosition]
_ANY_FACE = 0


class Rolls(NamedTuple):
    """The rolls to search: all those in which no face shows more than `max_alike` times."""

    dice: int
    sides: int
    max_alike: int


class _Match(NamedTuple):
    """A partial match of a pattern. It is complete once `needs` is empty."""

    needs: tuple[tuple[int, int], ...]  # Each is a face, and how many dice must show it.
    exactly: bool = False
    counts_surplus: bool = False  # Whether further dice of the face add to the total.


_COMPLETE = _Match(())
_Matches = frozenset[tuple[_Match, int]]  # Each with the best total of the dice matched so far.


class ScorecardPad(Pad[ScorecardPosition]):
    """The scorecard implementation of `Pad`. A line is a trick, and a sheet is a round's card."""

    def __init__(self, rules: ScorecardRules) -> None:
        self._rules = rules

    def line_filled_by(self, played: Played) -> str | None:
        return played.move.trick if isinstance(played.move, Score) else played.chance.cross

    def find_line(self, typed: str) -> str:
        return find_trick(self._rules, typed)

    def replacement(self, played: Played, request: MoveRequest) -> MoveRequest:
        """Complete a request without points or dice, which only moves the entry to another box."""
        if request.dice is not None or parse_points(joined(request.words[1:])) is not None:
            return request
        position, move = played.position, played.move
        trick, options = request.words[0], dict(request.options)
        dice = move.dice if isinstance(move, PadScore | PadPass) else position.dice
        if dice:
            options["--dice"] = joined(dice)
            options.pop("--first-throw", None)
            if _is_first_throw(position, move):
                options["--first-throw"] = ""
            words = (trick,) if isinstance(move, Score) else (trick, "x")
            return MoveRequest("score", words, options)
        if isinstance(move, PadScore) and move.all_alike:
            options["--extra"] = ""
        points = move.points if isinstance(move, Score) else 0
        return MoveRequest("score", (trick, str(points)), options)

    def unused_flags(self, played: Played, request: MoveRequest) -> list[UnusedFlag]:
        """Explain each flag whose bonus was not paid. A flag that was only redundant is fine."""
        position, move = played.position, played.move
        unused = []
        is_extra_paid = self._card_after(played).extra_bonus > position.card.extra_bonus
        if request.has("--extra") and not is_extra_paid:
            unused.append(_unused_extra(position, move))
        if request.has("--first-throw") and (why := _why_first_throw_was_not_paid(position, move)):
            unused.append(UnusedFlag(f"--first-throw had no effect: {why}"))
        return unused

    def sheet(self, position: ScorecardPosition) -> int:
        return len(position.card.rounds) + 1

    def carry_over(self, position: ScorecardPosition, previous: Played) -> ScorecardPosition:
        return _with_card(position, position.mover, self._card_after(previous))

    def with_sheet(
        self, position: ScorecardPosition, seat: int, old: Played, new: Played
    ) -> ScorecardPosition:
        card, round_ = self._card_after(new), self.sheet(new.position)
        current = position.cards[seat]
        change = card.round_total - self._card_after(old).round_total
        rounds = list(current.rounds)
        if round_ <= len(rounds):
            rounds[round_ - 1] += change
        is_current_round = round_ == min(len(rounds) + 1, self._rules.rounds)
        latest = card if is_current_round else current
        corrected = replace(latest, total=current.total + change, rounds=tuple(rounds))
        return _with_card(position, seat, corrected)

    def _card_after(self, played: Played) -> Scorecard:
        if self.line_filled_by(played):
            return played.position.card_after(played.move, played.chance)
        return played.position.card


def _is_first_throw(position: ScorecardPosition, move: Move) -> bool:
    return move.first_throw if isinstance(move, PadScore) else position.thrown == 1


def _with_card(position: ScorecardPosition, seat: int, card: Scorecard) -> ScorecardPosition:
    return replace(position, cards=(*position.cards[:seat], card, *position.cards[seat + 1 :]))


def _unused_extra(position: ScorecardPosition, move: Move) -> UnusedFlag:
    scoring, prefix = position.scoring, "--extra had no effect"
    alike = all_alike_trick(scoring.rules)
    if not alike or not scoring.rules.extra_bonus:
        return UnusedFlag(f"{prefix}: {scoring.rules.name} has no extra bonus. Leave it out")
    dice = move.dice if isinstance(move, PadScore) else position.dice
    if not isinstance(move, Score) or (dice and not scoring.joker.face_of(dice)):
        return UnusedFlag(f"{prefix}: the bonus is for dice that are all alike, in a box you name")
    if move.trick == alike:
        return UnusedFlag(
            f"{prefix}: the first {alike} earns no bonus. Give it with each later one"
        )
    if position.card.boxes[scoring.index[alike]] == 0:
        return UnusedFlag(f"{prefix}: {alike} is crossed. If it was scored, amend that entry")
    trick = scoring.rules.tricks[alike]
    points = trick.points + trick.plus if isinstance(trick.points, int) else None
    return UnusedFlag(f"{prefix}: the bonus is paid only after {alike} is scored", alike, points)


def _why_first_throw_was_not_paid(position: ScorecardPosition, move: Move) -> str | None:
    rules = position.scoring.rules
    if not isinstance(move, Score) or not move.points:
        return "a cross scores nothing on any throw. Leave it out"
    if not rules.tricks[move.trick].first_throw:
        return why_no_first_throw_bonus(rules, move.trick)
    if _is_first_throw(position, move) or rules.throws == 1:
        return None
    return "it goes with the dice. Amend the entry with both --dice and --first-throw"


def ordinary_points(scoring: Scoring, open_: TrickSet, trick: int) -> set[int]:
    """Return the points that rolls can score in a box, except rolls under the joker rules.

    A miss scores 0. If crosses are random, the players are trusted to have drawn this one.
    """
    if trick not in scoring.crossable(open_):
        return set()
    box, rolls = scoring.tricks[trick], _ordinary_rolls(scoring)
    points_rule = box.points_in(1)
    points = {
        (points_rule if isinstance(points_rule, int) else total)
        + box.plus
        + (box.first_throw if is_first else 0)
        for total in possible_totals(box.patterns, rolls, points_rule == "matching")
        for is_first in scoring.throw_kinds
    }
    return points | {0} if can_miss(box.patterns, rolls) else points


def alike_points(scoring: Scoring, open_: TrickSet, trick: int) -> set[int]:
    """Return the points that dice that are all alike can score in a box, under the joker rules."""
    return {
        points
        for dice in scoring.joker.rolls
        for on_first_throw in scoring.throw_kinds
        for box, points in scoring.options(dice, open_, on_first_throw)
        if box == trick
    }


def possible_points(scoring: Scoring, open_: TrickSet, trick: int) -> set[int]:
    return ordinary_points(scoring, open_, trick) | alike_points(scoring, open_, trick)


def can_pass(scoring: Scoring, open_: TrickSet) -> bool:
    """Tell whether some roll achieves no open trick, and so takes the random cross."""
    if is_cross_chosen(scoring.rules):
        return False
    tricks = [scoring.tricks[index] for index in scoring.crossable(open_)]
    patterns = tuple(pattern for trick in tricks for pattern in trick.patterns)
    return can_miss(patterns, _ordinary_rolls(scoring)) or any(
        not scoring.options(dice, open_, on_first_throw=False) for dice in scoring.joker.rolls
    )


def unreachable_boxes(
    scoring: Scoring, rolls: Sequence[Dice], filled: dict[int, int], open_: int
) -> dict[int, int]:
    """Find the filled boxes whose points no order of turns can give, while `open_` stays open.

    Filling a box never makes another harder to fill, with one exception: once the box for all dice
    alike is filled, a forced joker restricts the choice. So that box is tried last.
    """
    alike = all_alike_trick(scoring.rules)
    remaining = dict(sorted(filled.items(), key=lambda box: scoring.names[box[0]] == alike))
    while True:
        still_open = open_ | sum(map(trick_sets.only, remaining))
        for trick, points in remaining.items():
            if _can_fill(scoring, rolls, still_open, trick, points):
                del remaining[trick]
                break
        else:
            return remaining


def _can_fill(
    scoring: Scoring, rolls: Sequence[Dice], open_: TrickSet, trick: int, points: int
) -> bool:
    is_crossable = not points and trick in scoring.crossable(open_)
    offers = (scoring.options(dice, open_, kind) for kind in scoring.throw_kinds for dice in rolls)
    return any((trick, points) in options or (is_crossable and not options) for options in offers)


def _ordinary_rolls(scoring: Scoring) -> Rolls:
    """Return all rolls, except those with all dice alike if the joker rules apply to them."""
    dice = scoring.rules.dice
    return Rolls(dice, scoring.rules.sides, dice - 1 if scoring.joker.is_in_play else dice)


@lru_cache(maxsize=256)
def possible_totals(patterns: tuple[Pattern, ...], rolls: Rolls, matching: bool) -> frozenset[int]:
    """Return the totals of the rolls that make one of the patterns.

    A total is that of all the dice, or with `matching` the highest of dice that make a pattern.
    """
    matching = matching and not any(pattern.any for pattern in patterns)

    @cache
    def search(face: int, left: int, matches: _Matches) -> int:
        """Return the possible totals as a bit set, in which a shift adds to every total.

        Without `matching`, a total counts only the `left` dice, which show `face` or less.
        """
        if not left:
            return sum(1 << total for match, total in matches if match == _COMPLETE)
        bits = 0
        if face and matches:
            for shown in range(min(left, rolls.max_alike) + 1):
                after = _advance(matches, face, shown, left - shown, matching)
                bits |= search(face - 1, left - shown, after) << (0 if matching else face * shown)
        return bits

    bits = search(rolls.sides, rolls.dice, _initial_matches(patterns, rolls.sides))
    return frozenset(total for total in range(bits.bit_length()) if bits >> total & 1)


@lru_cache(maxsize=256)
def can_miss(patterns: tuple[Pattern, ...], rolls: Rolls) -> bool:
    """Tell whether some roll makes none of the patterns."""

    @cache
    def search(face: int, left: int, matches: _Matches) -> bool:
        if (_COMPLETE, 0) in matches or left > face * rolls.max_alike:
            return False
        return not left or any(
            search(face - 1, left - shown, _advance(matches, face, shown, left - shown, False))
            for shown in range(min(left, rolls.max_alike), -1, -1)
        )

    return search(rolls.sides, rolls.dice, _initial_matches(patterns, rolls.sides))


def _initial_matches(patterns: tuple[Pattern, ...], sides: int) -> _Matches:
    """Return every way to make one of the patterns, with no dice matched yet."""
    matches = []
    for pattern in patterns:
        if pattern.face:
            needs = ((pattern.face, pattern.count),)
            matches.append(_Match(needs, pattern.exactly, counts_surplus=True))
        elif pattern.groups:
            groups = tuple((_ANY_FACE, size) for size in sorted(pattern.groups))
            matches.append(_Match(groups, pattern.exactly))
        elif isinstance(pattern.run, int):
            for low in range(1, sides - pattern.run + 2):
                matches.append(_Match(tuple((face, 1) for face in range(low, low + pattern.run))))
        elif pattern.run:
            matches.append(_Match(tuple((face, 1) for face in pattern.run)))
        else:
            matches.append(_COMPLETE)
    return frozenset((match, 0) for match in matches)


@lru_cache(maxsize=16384)
def _continuations(match: _Match, face: int, shown: int, left: int) -> list[tuple[_Match, int]]:
    """List what a match can become when `shown` dice show a face, with the total that it gains."""
    found = [] if any(wanted == face for wanted, _ in match.needs) else [(match, 0)]
    for index, (wanted, count) in enumerate(match.needs):
        if wanted in (face, _ANY_FACE) and (shown == count if match.exactly else shown >= count):
            needs = match.needs[:index] + match.needs[index + 1 :]
            gain = face * (shown if match.counts_surplus else count)
            found.append((match._replace(needs=needs) if needs else _COMPLETE, gain))
    return [(after, gain) for after, gain in found if _dice_needed(after) <= left]


def _dice_needed(match: _Match) -> int:
    return sum(count for _, count in match.needs)


def _advance(matches: _Matches, face: int, shown: int, left: int, matching: bool) -> _Matches:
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
        if matching
        and total + (face - 1) * (left if match.counts_surplus else _dice_needed(match)) > best
    ]
    return frozenset([(_COMPLETE, best), *could_beat_it])
