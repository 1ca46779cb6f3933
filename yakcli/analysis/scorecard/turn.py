"""The solver for one turn. It is plain Python, so that a hint needs no NumPy."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import chain, combinations, combinations_with_replacement
from math import inf
from operator import itemgetter

from yakcli.analysis.ranking import RankedMove, ranked
from yakcli.core.dice import Dice
from yakcli.core.moves import Move, Roll
from yakcli.games.scorecard import trick_sets
from yakcli.games.scorecard.position import Score, ScorecardPosition
from yakcli.games.scorecard.scoring import CardState, Offer, Scoring

# Sets of alike dice, and one turn's values over them in plain Python.
#
# A keep is a sorted tuple of faces, and an outcome is a keep of all the dice. Throwing from a
# keep is worth the mean of the keeps one die larger. The best keep within some dice is the better
# of all of them, and the best within each set one die smaller.


class KeepGraph:
    def __init__(self, dice: int, sides: int) -> None:
        faces = range(1, sides + 1)
        by_size = [list(combinations_with_replacement(faces, size)) for size in range(dice + 1)]
        self.sides = sides
        self.keeps: list[Dice] = [keep for keeps in by_size for keep in keeps]
        self.outcomes: list[Dice] = by_size[-1]
        self.first_outcome = len(self.keeps) - len(self.outcomes)
        self.index = {keep: index for index, keep in enumerate(self.keeps)}
        self.larger = [
            [self.index[tuple(sorted((*keep, face)))] for face in faces]
            for keep in self.keeps[: self.first_outcome]
        ]
        self._larger_of = [itemgetter(*larger) for larger in self.larger]
        within = [[keep] for keep in range(len(self.keeps))]
        for keep, larger in enumerate(self.larger):
            for each in larger:
                within[each].append(keep)
        # Each picks a keep, and those that are one die smaller.
        self._within = [itemgetter(*keeps) for keeps in within[1:]]

    def outcome_chances(self) -> list[float]:
        """Return the chance of each outcome when all the dice are thrown."""
        return list(self.thrown_from({(): 1.0}).values())

    def thrown_from(self, kept: Mapping[Dice, float]) -> dict[Dice, float]:
        """Return the chance of each outcome that can come, from that of each keep."""
        chances = [kept.get(keep, 0.0) for keep in self.keeps]
        for keep, larger in enumerate(self.larger):
            for each in larger if chances[keep] else ():
                chances[each] += chances[keep] / self.sides
        pairs = zip(self.outcomes, chances[self.first_outcome :], strict=True)
        return {dice: chance for dice, chance in pairs if chance}

    def best_keep(self, dice: Dice, values: Sequence[float]) -> Dice:
        keeps = (combinations(dice, size) for size in range(len(dice), -1, -1))
        return self.keeps[max(map(self.index.__getitem__, chain(*keeps)), key=values.__getitem__)]

    def keep_values(
        self, endings: Sequence[float], throws: int, first_endings: Sequence[float] = ()
    ) -> list[list[float]]:
        """Return each keep's worth with 1, 2, ... throws left, from that of ending on each outcome.

        `first_endings` are the worths after the first of the throws, where those are higher.
        """
        levels: list[list[float]] = []
        while len(levels) < throws:
            outcomes = self._best_within(levels[-1]) if levels else endings
            if first_endings and len(levels) == throws - 1:
                outcomes = list(map(max, outcomes, first_endings))
            levels.append(self._thrown(outcomes))
        return levels

    def _thrown(self, outcomes: Sequence[float]) -> list[float]:
        values = [*[0.0] * self.first_outcome, *outcomes]
        for keep in reversed(range(self.first_outcome)):
            values[keep] = sum(self._larger_of[keep](values)) / self.sides
        return values

    def _best_within(self, keeps: list[float]) -> list[float]:
        best = keeps.copy()
        for keep, within in enumerate(self._within, 1):
            best[keep] = max(within(best))
        return best[self.first_outcome :]


keep_graph = lru_cache(maxsize=4)(KeepGraph)


# One turn is solved here in plain Python, so that a hint from a cached table starts quickly.

# What it is worth to end the turn in a state, having gained so many points in it.
ValueAfter = Callable[[CardState, int], float]


class TurnValues:
    """These are the worths of a turn's moves from one state, for any goal."""

    def __init__(self, scoring: Scoring, state: CardState, value_after: ValueAfter) -> None:
        self._scoring, self._state, self._value_after = scoring, state, value_after
        self._graph = keep_graph(scoring.rules.dice, scoring.rules.sides)
        self._fillings: dict[tuple[int, int, int], float] = {}
        crosses = [self.of_filling(trick, 0) for trick in scoring.crossable(state.open)]
        self._of_passing = sum(crosses) / len(crosses)
        endings = [self._of_endings(kind) for kind in reversed(scoring.throw_kinds)]
        self._keeps = self._graph.keep_values(endings[0], scoring.rules.throws, *endings[1:])

    def of_filling(self, trick: int, points: int, extra: int = 0) -> float:
        if (key := (trick, points, extra)) not in self._fillings:
            state, paid = self._scoring.fill(self._state, trick, points)
            self._fillings[key] = self._value_after(state, points + paid + extra)
        return self._fillings[key]

    def _of_endings(self, on_first_throw: bool) -> list[float]:
        """Return the worth of ending the turn on each outcome."""
        offers, by_outcome, special = _offer_pickers(self._scoring, on_first_throw)
        usable, _ = self._scoring.usable(0, self._state.open)
        values = [self.of_filling(*o) if trick_sets.has(usable, o[0]) else -inf for o in offers]
        values.append(-inf)
        best = [max(offered(values)) for offered in by_outcome]
        for at in special:
            best[at] = self._best_option(self._graph.outcomes[at], on_first_throw)[0]
        return [self._of_passing if worth == -inf else worth for worth in best]

    def _best_option(self, dice: Dice, on_first_throw: bool) -> tuple[float, int, int]:
        """Return the worth, the trick and the points of the best way to score some dice."""
        extra = self._scoring.extra_bonus(dice, self._state)
        options = self._scoring.options(dice, self._state.open, on_first_throw)
        return max([(self.of_filling(*o, extra), *o) for o in options], default=(-inf, 0, 0))

    def of_move(self, position: ScorecardPosition, move: Move) -> float:
        if isinstance(move, Roll):
            return self._keeps[position.rolls_left - 1][self._graph.index[move.hold or ()]]
        if isinstance(move, Score):
            extra = self._scoring.extra_bonus(position.dice, self._state)
            return self.of_filling(self._scoring.index[move.trick], move.points, extra)
        return self._of_passing

    def of_position(self, position: ScorecardPosition) -> float:
        return max(self.of_move(position, move) for move in position.legal_moves())

    def endings_after(self, position: ScorecardPosition, roll: Roll) -> dict[Offer, float]:
        """Return the chance of each way that best play ends the turn. A cross has 0 points."""
        graph = self._graph
        kept, is_first = {roll.hold or (): 1.0}, not position.dice
        endings: dict[Offer, float] = defaultdict(float)
        for left in reversed(range(position.rolls_left)):
            outcomes, kept = graph.thrown_from(kept), defaultdict(float)
            for dice, chance in outcomes.items():
                keep = graph.best_keep(dice, self._keeps[left - 1]) if left else dice
                if left and not (is_first and self._ends_at_once(dice, keep, left)):
                    kept[keep] += chance
                else:
                    _, trick, points = self._best_option(dice, is_first)
                    endings[trick, points] += chance
            is_first = False
        return endings

    def _ends_at_once(self, dice: Dice, keep: Dice, left: int) -> bool:
        return self._best_option(dice, True)[0] > self._keeps[left - 1][self._graph.index[keep]]

    def rank(self, position: ScorecardPosition) -> list[RankedMove]:
        moves = position.legal_moves()
        return ranked(moves, [self.of_move(position, move) for move in moves])


@lru_cache(maxsize=8)
def _offer_pickers(
    scoring: Scoring, on_first_throw: bool
) -> tuple[list[Offer], list[Callable[[list[float]], tuple[float, ...]]], list[int]]:
    """Return the distinct offers, a picker of each outcome's, and the outcomes that may be jokers.

    A picker also takes the entry after the last offer, twice, so that it always gives a tuple.
    """
    outcomes = keep_graph(scoring.rules.dice, scoring.rules.sides).outcomes
    places: dict[Offer, int] = {}
    pickers: list[Callable[[list[float]], tuple[float, ...]]] = []
    for dice in outcomes:
        offers = scoring.offers(dice, False, on_first_throw)
        pickers.append(itemgetter(-1, -1, *[places.setdefault(o, len(places)) for o in offers]))
    return (
        list(places),
        pickers,
        [at for at, dice in enumerate(outcomes) if scoring.joker.face_of(dice)],
    )
