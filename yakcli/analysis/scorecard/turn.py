"""One turn is solved here in plain Python, so that a hint from a cached table starts quickly."""

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from math import inf
from operator import itemgetter

from yakcli.analysis.ranking import RankedMove, ranked
from yakcli.analysis.scorecard.lattice import lattice_of
from yakcli.core.dice import Dice
from yakcli.core.moves import Move, Roll
from yakcli.games.scorecard import trick_sets
from yakcli.games.scorecard.position import Score, ScorecardPosition
from yakcli.games.scorecard.scoring import CardState, Offer, Scoring

# What it is worth to end the turn in a state, having gained so many points in it.
WorthAfter = Callable[[CardState, int], float]


class TurnValues:
    """These are the worths of a turn's moves from one state, for any goal."""

    def __init__(self, scoring: Scoring, state: CardState, worth_after: WorthAfter) -> None:
        self._scoring, self._state, self._worth_after = scoring, state, worth_after
        self._lattice = lattice_of(scoring.rules.dice, scoring.rules.sides)
        self._fillings: dict[tuple[int, int, int], float] = {}
        crosses = [self.of_filling(trick, 0) for trick in scoring.crossable(state.open)]
        self._of_passing = sum(crosses) / len(crosses)
        endings = [self._of_endings(kind) for kind in reversed(scoring.throw_kinds)]
        self._keeps = self._lattice.keep_values(endings[0], scoring.rules.throws, *endings[1:])

    def of_filling(self, trick: int, points: int, extra: int = 0) -> float:
        if (key := (trick, points, extra)) not in self._fillings:
            state, paid = self._scoring.fill(self._state, trick, points)
            self._fillings[key] = self._worth_after(state, points + paid + extra)
        return self._fillings[key]

    def _of_endings(self, on_first_throw: bool) -> list[float]:
        """Return the worth of ending the turn on each outcome."""
        offers, by_outcome, special = _plain_offers(self._scoring, on_first_throw)
        usable, _ = self._scoring.usable(0, self._state.open)
        worths = [self.of_filling(*o) if trick_sets.has(usable, o[0]) else -inf for o in offers]
        worths.append(-inf)
        best = [max(offered(worths)) for offered in by_outcome]
        for at in special:
            best[at] = self._best_option(self._lattice.outcomes[at], on_first_throw)[0]
        return [self._of_passing if worth == -inf else worth for worth in best]

    def _best_option(self, dice: Dice, on_first_throw: bool) -> tuple[float, int, int]:
        """Return the worth, the trick and the points of the best way to score some dice."""
        extra = self._scoring.extra_bonus(dice, self._state)
        options = self._scoring.options(dice, self._state.open, on_first_throw)
        return max([(self.of_filling(*o, extra), *o) for o in options], default=(-inf, 0, 0))

    def of_move(self, position: ScorecardPosition, move: Move) -> float:
        if isinstance(move, Roll):
            return self._keeps[position.rolls_left - 1][self._lattice.index[move.hold or ()]]
        if isinstance(move, Score):
            extra = self._scoring.extra_bonus(position.dice, self._state)
            return self.of_filling(self._scoring.index[move.trick], move.points, extra)
        return self._of_passing

    def of_position(self, position: ScorecardPosition) -> float:
        return max(self.of_move(position, move) for move in position.legal_moves())

    def endings_after(self, position: ScorecardPosition, roll: Roll) -> dict[Offer, float]:
        """Return the chance of each way that best play ends the turn. A cross has 0 points."""
        lattice = self._lattice
        kept, is_first = {roll.hold or (): 1.0}, not position.dice
        endings: dict[Offer, float] = defaultdict(float)
        for left in reversed(range(position.rolls_left)):
            outcomes, kept = lattice.thrown_from(kept), defaultdict(float)
            for dice, chance in outcomes.items():
                keep = lattice.best_keep(dice, self._keeps[left - 1]) if left else dice
                if left and not (is_first and self._ends_at_once(dice, keep, left)):
                    kept[keep] += chance
                else:
                    _, trick, points = self._best_option(dice, is_first)
                    endings[trick, points] += chance
            is_first = False
        return endings

    def _ends_at_once(self, dice: Dice, keep: Dice, left: int) -> bool:
        return self._best_option(dice, True)[0] > self._keeps[left - 1][self._lattice.index[keep]]

    def rank(self, position: ScorecardPosition) -> list[RankedMove]:
        moves = position.legal_moves()
        return ranked(moves, [self.of_move(position, move) for move in moves])


@lru_cache(maxsize=8)
def _plain_offers(
    scoring: Scoring, on_first_throw: bool
) -> tuple[list[Offer], list[Callable[[list[float]], tuple[float, ...]]], list[int]]:
    """Return the distinct offers, a picker of each outcome's, and the outcomes that may be jokers.

    A picker also takes the entry after the last offer, twice, so that it always gives a tuple.
    """
    outcomes = lattice_of(scoring.rules.dice, scoring.rules.sides).outcomes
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
