"""Compiling a card's rules into the kernel's tables, and solving them for expected points.

Every entry comes from a call to the engine's `Scoring`, so no rule is written twice.
kernel/tables.py defines the terms, and says what each array means.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np

from yakcli.core.dice import Dice
from yakcli.games.scorecard import trick_sets
from yakcli.games.scorecard.position import keeps_of
from yakcli.games.scorecard.scoring import Scoring
from yakcli.solver.kernel.library import in_threads, slices
from yakcli.solver.kernel.solve import solve_states
from yakcli.solver.kernel.tables import MAX_ENDINGS, Floats, Holds, Ints, Lists, Tables
from yakcli.solver.scorecard.size import StateIndex, too_large
from yakcli.solver.scorecard.turn import keep_graph
from yakcli.system.progress import Progress, WorkDone

_WORK_PER_BLOCK = 2**22  # States x keeps x throws, which is a few milliseconds.
_MIN_BLOCK = 256  # States. In a smaller block, many of the kernel's lanes would be spare.


class Condition(NamedTuple):
    """What decides where dice may be scored: their `Joker.face_of`, and if they are a joker."""

    face: int
    as_joker: bool


class Ending(NamedTuple):
    """One way to end a turn."""

    trick: int
    points: int
    condition: Condition


class EndingEffect(NamedTuple):
    """The part of an ending that affects the next state."""

    trick: int
    left_points: int
    earns_extra: bool


_ORDINARY = Condition(0, False)


class Transitions:
    """One card's rules as the kernel's `tables`, and the states that play can reach."""

    def __init__(self, scoring: Scoring) -> None:
        self._scoring, self._index = scoring, StateIndex(scoring)
        self._graph = keep_graph(scoring)
        outcomes = self._graph.outcomes
        kinds = {
            kind: [self._offers(dice, kind) for dice in outcomes] for kind in scoring.throw_kinds
        }
        offers = kinds[True] + kinds.get(False, kinds[True])
        crosses = [Ending(trick, 0, _ORDINARY) for trick in range(self._index.tricks)]
        self.endings = list(dict.fromkeys(chain(crosses, *offers)))
        if len(self.endings) > MAX_ENDINGS:
            raise too_large(scoring)
        numbers = {ending: number for number, ending in enumerate(self.endings)}
        effects = list(dict.fromkeys(map(self._effect, self.endings)))
        conditions = list(dict.fromkeys(ending.condition for ending in self.endings))
        next_need, effect_bonus, self._left_states = self._bonus_tables(effects)
        self._earning_boxes = sum(
            {trick_sets.only(effect.trick) for effect in effects if effect.earns_extra}
        )
        self.tables = Tables(
            throws=scoring.rules.throws,
            larger=np.array(self._graph.larger, np.uint16),
            outcome_chances=np.array(list(self._graph.outcomes_from(0).values())),
            ending_effect=_ints(effects.index(self._effect(ending)) for ending in self.endings),
            ending_condition=_ints(conditions.index(ending.condition) for ending in self.endings),
            ending_points=_ints(ending.points for ending in self.endings),
            offers=_lists([[numbers[ending] for ending in offered] for offered in offers]),
            drawn_endings=_ints(numbers[cross] for cross in crosses),
            boxes=self._index.tricks,
            key_boxes=scoring.bonus.trick_count,
            need_shift=self._index.need_shift,
            effect_box=_ints(trick_sets.only(effect.trick) for effect in effects),
            effect_flags=_ints(
                self._index.extra_bit if effect.earns_extra else 0 for effect in effects
            ),
            next_need=next_need,
            effect_bonus=effect_bonus,
            condition_boxes=self._condition_boxes(conditions),
            condition_bonus=self._condition_bonus(conditions),
        )

    def _offers(self, dice: Dice, is_first_throw: bool) -> list[Ending]:
        """List every ending that these dice have in any state, in card order."""
        face = self._scoring.joker.face_of(dice)
        conditions = [Condition(face, False), Condition(face, True)] if face else [_ORDINARY]
        return sorted(
            Ending(trick, points, condition)
            for condition in conditions
            for trick, points in self._scoring.offers(dice, condition.as_joker, is_first_throw)
        )

    def _effect(self, ending: Ending) -> EndingEffect:
        trick, points, _ = ending
        counts_left = trick < self._scoring.bonus.trick_count
        return EndingEffect(
            trick, points if counts_left else 0, self._scoring.joker.earns_extra(trick, points)
        )

    def _bonus_tables(self, effects: Sequence[EndingEffect]) -> tuple[Ints, Ints, Ints]:
        """Return next_need, effect_bonus, and the reachable states of the left column."""
        bonus, index = self._scoring.bonus, self._index
        left = bonus.trick_count
        next_need = np.arange(index.needs, dtype=np.int32).repeat(len(effects) << left)
        effect_bonus = np.zeros_like(next_need)
        # The possible needs for each set of open left tricks. Filling a trick gives a lower set.
        needs: list[set[int]] = [{0} for _ in range(1 << left)]
        needs[-1].add(bonus.first_need)
        for open_ in reversed(range(1 << left)):
            before = sorted(needs[open_])
            rows = (np.array(before) << left | open_) * len(effects)
            for number, (trick, points, _) in enumerate(effects):
                if trick < left and trick_sets.has(open_, trick):
                    still_open = trick_sets.without(open_, trick_sets.only(trick))
                    results = [bonus.after(need, still_open, trick, points) for need in before]
                    after, paid = zip(*results, strict=True)
                    places = rows + number
                    next_need[places], effect_bonus[places] = after, paid
                    needs[still_open].update(after)
        slots = _ints(
            need << index.need_shift | open_
            for open_, possible in enumerate(needs)
            for need in sorted(possible)
        )
        return next_need.reshape(-1, len(effects)), effect_bonus.reshape(-1, len(effects)), slots

    def _condition_boxes(self, conditions: Sequence[Condition]) -> Ints:
        every_set = range(1 << self._index.tricks)
        boxes = np.zeros((len(every_set), len(conditions)), np.int32)
        for face in {condition.face for condition in conditions}:
            answers = chain.from_iterable(map(self._scoring.usable, repeat(face), every_set))
            usable, as_joker = _ints(answers).reshape(-1, 2).T
            for number, condition in enumerate(conditions):
                if condition.face == face:
                    boxes[:, number] = np.where(as_joker == condition.as_joker, usable, 0)
        return boxes

    def _condition_bonus(self, conditions: Sequence[Condition]) -> Ints:
        extra_bonus, is_earned = self._scoring.joker.extra_bonus, (False, True)
        by_flag = [
            [extra_bonus(condition.face, earned) for condition in conditions]
            for earned in is_earned
        ]
        flags = 2 if self._index.extra_bit else 1
        return np.array(by_flag[:flags] * self._index.needs, np.int32)

    @cached_property
    def holds(self) -> Holds:
        """Each outcome's keeps, in the order of the engine's rolls."""
        index, outcomes = self._graph.index, self._graph.outcomes
        return Holds(
            self.tables, _lists([[index[keep] for keep in keeps_of(dice)] for dice in outcomes])
        )

    @cached_property
    def _other_states(self) -> Ints:
        """The slots' bits for the tricks that the left bonus ignores, and for `extra_earned`."""
        index, left = self._index, self._scoring.bonus.trick_count
        others = np.arange(0, 1 << index.need_shift, 1 << left, dtype=np.int32)
        is_earned_too_soon = (others & index.extra_bit != 0) & (others & self._earning_boxes != 0)
        return np.asarray(others[~is_earned_too_soon])

    @property
    def state_count(self) -> int:
        return len(self._left_states) * len(self._other_states)

    @cached_property
    def max_to_come(self) -> Ints:
        """For each slot, an upper bound on the points still to come."""
        max_points = np.zeros(self.tables.slots, np.int32)
        for states in self.blocks():
            is_legal, after, _, gain = self.tables.follow(states)
            max_points[states] = ((gain + max_points[after]) * is_legal).max(axis=1)
        return max_points

    def blocks(self) -> Iterator[Ints]:
        """Yield the `layers` in parts that `Tables.follow` can take in little memory."""
        return (layer[part] for layer in self.layers() for part in slices(len(layer), 2**16))

    def layers(self) -> Iterator[Ints]:
        """Yield the states with one open trick, then with two, and so on: the order of a solve."""
        return map(self.states_with, range(1, self._index.tricks + 1))

    def states_with(self, open_tricks: int) -> Ints:
        """Return the states with so many open tricks, grouped by their set of open tricks."""
        every_trick = trick_sets.first(self._index.tricks)
        left, others = self._left_states, self._other_states
        left_counts, other_counts = (
            np.bitwise_count(slots & every_trick) for slots in (left, others)
        )
        parts = [
            left[left_counts == count] | others[other_counts == open_tricks - count, None]
            for count in range(open_tricks + 1)
        ]
        return np.concatenate([part.ravel() for part in parts])


def _ints(values: Iterable[int]) -> Ints:
    return np.fromiter(values, np.int32)


def _lists(lists: Sequence[Sequence[int]]) -> Lists:
    starts = np.cumsum([0, *map(len, lists)], dtype=np.int32)
    return Lists(starts, np.fromiter(chain.from_iterable(lists), np.uint16))


def solve_points(transitions: Transitions, label: str, progress: Progress) -> Floats:
    """Return the expected points to come for each slot, working back from the full card."""
    tables, done = transitions.tables, WorkDone(progress, label, transitions.state_count)
    expected_to_come = np.zeros(tables.slots)

    def work(states: Ints) -> int:
        solve_states(tables, states, expected_to_come)
        return len(states)

    size = max(_MIN_BLOCK, _WORK_PER_BLOCK // (tables.keeps * tables.throws))
    for layer in transitions.layers():
        for solved in in_threads(work, (layer[block] for block in slices(len(layer), size))):
            done.advance(solved)
    return expected_to_come
