"""Playing a plan in the kernel, and keeping the regret of every move at every decision.

A regret is what a move loses against best play. Best play's mean less a plan's mean regret is the
plan's mean, and has far less noise than the mean of its totals.

Actions are those of kernel/step.py: a hold has a bit for each of the sorted dice.
"""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from yakcli.games.scorecard.scoring import Scoring
from yakcli.solver.kernel.play import UInt64s
from yakcli.solver.kernel.step import BatchPositions, Flags, SteppedGames
from yakcli.solver.kernel.tables import Floats, Ints
from yakcli.solver.scorecard.best_play import best_play_of
from yakcli.solver.scorecard.simulate import stepper_of
from yakcli.solver.scorecard.turn import keep_graph
from yakcli.strategies.scorecard.plan import (
    HoldLine,
    HoldPattern,
    Pars,
    Plan,
    boxes_in_play,
    facts_of,
)

Actions = NDArray[np.intp]
Regrets = NDArray[np.int16]

NO_FIT = -1  # In place of a hold.
NOT_LEGAL = -(2**20)  # The margin of a box that the dice may not fill.
# Kept regrets are whole numbers, and only an illegal move's is this large. Their sums are then
# exact in any order, so that every machine finds the same plan.
MAX_REGRET = 2**12
_MAX_ACTIONS_AT_FULL_SIZE = 96  # With more, as of seven dice, samples shrink to fit in memory.


class Sample(NamedTuple):
    """The decisions of some games, the action taken at each, and each game's regret in points."""

    decisions: "SampledDecisions"
    actions: Actions
    losses: Floats


class SampledCard:
    """The tables with which a plan plays one card."""

    def __init__(self, scoring: Scoring) -> None:
        best_play = best_play_of(scoring)
        self.scoring, self.index = scoring, best_play.index
        self.stop = 2**scoring.rules.dice - 1  # The hold of all the dice. The boxes come next.
        self._to_come = np.frombuffer(best_play.table.whole())
        self.expected = float(self._to_come[best_play.blank_slot])
        bonuses = scoring.bonus.max_points + scoring.rules.extra_bonus
        largest_loss = 2 * scoring.max_box_points + bonuses
        self.regret_unit = max(self.expected, largest_loss) / MAX_REGRET  # In points.
        self._stepper = stepper_of(scoring, 1, list)
        self.ways = cache(self._ways)

    def _ways(self, pattern: HoldPattern) -> list[tuple[Actions, Ints]]:
        """List by outcome the hold that fits and the box that it needs, the preferred last."""
        index, held = keep_graph(self.scoring).index, self._stepper.held
        ranks, boxes = np.zeros((2, len(index)), np.int32)
        for rank, (keep, box) in enumerate(reversed(pattern.keeps), 1):
            ranks[index[keep]], boxes[index[keep]] = rank, box
        ranks, boxes, ways = ranks[held], boxes[held], []
        while ranks.any():
            holds, fits = ranks.argmax(axis=1), ranks.any(axis=1)
            needed = np.where(fits, boxes[np.arange(len(holds)), holds], 0)
            ways.append((np.where(fits, holds, NO_FIT), needed))
            # A worse way that needs the same box never applies.
            ranks[boxes == needed[:, None]] = 0
        return ways[::-1]

    def games_with(self, throws: int) -> int:
        """Return how many games have at most so many throws in all."""
        throws = min(throws, throws * _MAX_ACTIONS_AT_FULL_SIZE // self._stepper.actions)
        return throws // (self.index.tricks * self.scoring.rules.throws)

    def play(self, plan: Plan | None, seeds: UInt64s) -> Sample:
        """Play a game for each seed, by best play if there is no plan."""
        games, losses = SteppedGames(self._stepper, seeds), np.zeros(len(seeds))
        is_playing, steps, taken = np.ones(len(seeds), bool), [], []
        while is_playing.any():
            values = games.values(self._to_come)
            regrets = values.max(axis=1, keepdims=True) - values
            scaled = np.minimum(regrets / self.regret_unit, MAX_REGRET - 1) + np.isinf(regrets)
            decisions = SampledDecisions(self, games.positions(), scaled.round().astype(np.int16))
            actions = decisions.actions(plan) if plan else values.argmax(axis=1)
            losses += np.where(is_playing, regrets[np.arange(len(seeds)), actions], 0)
            steps.append(decisions.only(is_playing))
            taken.append(actions[is_playing])
            is_playing &= ~games.step(actions.astype(np.int64)).is_over
        return Sample(SampledDecisions.joined(steps), np.concatenate(taken), losses)


class SampledDecisions:
    """Many decisions, with the regret of each action at each."""

    def __init__(self, card: SampledCard, positions: BatchPositions, regrets: Regrets) -> None:
        self.card, self.positions, self.regrets = card, positions, regrets
        self._open = positions.states % (1 << card.index.tricks)
        self._need = positions.states >> card.index.need_shift
        self.throws_left = card.scoring.rules.throws - 1 - positions.throws

    def __len__(self) -> int:
        return len(self.regrets)

    def only(self, rows: Flags) -> "SampledDecisions":
        positions = BatchPositions(*(column[rows] for column in self.positions))
        return SampledDecisions(self.card, positions, self.regrets[rows])

    @classmethod
    def joined(cls, parts: Sequence["SampledDecisions"]) -> "SampledDecisions":
        columns = zip(*(part.positions for part in parts), strict=True)
        regrets = np.concatenate([part.regrets for part in parts])
        return cls(parts[0].card, BatchPositions(*map(np.concatenate, columns)), regrets)

    @cached_property
    def facts(self) -> list[Ints]:
        return facts_of(self.card.scoring, self._open, self._need, self.throws_left)

    def weights(self, left_weight: int) -> Ints:
        """Return by box and decision how many times a margin counts."""
        weights = np.ones((self.card.index.tricks, len(self)), np.int32)
        weights[: self.card.scoring.left_count] = np.where(self._need, left_weight, 1)
        return weights

    def margins(self, pars: Pars) -> Ints:
        """Return each box's margin, by box and decision."""
        points = np.ascontiguousarray(self.positions.points.T)
        margins = self.weights(pars.left_weight) * (points - np.array(pars.par, np.int32)[:, None])
        return np.where(points < 0, NOT_LEGAL, margins)

    def endings(self, margins: Ints) -> Actions:
        """Return the action that ends the turn: a box, or else the draw."""
        first_box, may_score = self.card.stop + 1, margins.max(axis=0) > NOT_LEGAL
        best: Actions = first_box + margins.argmax(axis=0)
        return np.where(may_score, best, first_box + len(margins))

    def holds(self, pattern: HoldPattern, best_margins: Ints) -> Actions:
        """Return what a pattern holds at each decision, or NO_FIT."""
        if pattern.margin is not None:
            return np.where(best_margins >= pattern.margin, self.card.stop, NO_FIT)
        outcomes, ways = self.positions.outcomes, self.card.ways(pattern)
        if len(ways) == 1 and not ways[0][1].any():
            return ways[0][0][outcomes]
        holds, in_play = np.full(len(self), NO_FIT), boxes_in_play(self.card.scoring, self._open)
        for way, boxes in ways:
            holds = np.where(boxes[outcomes] & in_play, way[outcomes], holds)
        return holds

    def actions(self, plan: Plan) -> Actions:
        """Return what `Plan.decide` would, for each decision."""
        margins = self.margins(plan.pars)
        best_margins, holds = margins.max(axis=0), np.zeros(len(self), np.intp)
        for line in (HoldLine(plan.otherwise), *reversed(plan.lines)):
            found = self.holds(line.pattern, best_margins)
            applies = found != NO_FIT
            for condition in line.conditions:
                applies &= condition.is_met(self.facts)
            holds = np.where(applies, found, holds)
        stops = (holds == self.card.stop) | (self.throws_left == 0)
        return np.where(stops, self.endings(margins), holds)
