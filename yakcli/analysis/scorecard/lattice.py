"""Sets of alike dice, and one turn's values over them in plain Python.

A keep is a sorted tuple of faces, and an outcome is a keep of all the dice. Throwing from a
keep is worth the mean of the keeps one die larger. The best keep within some dice is the better
of all of them, and the best within each set one die smaller.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain, combinations, combinations_with_replacement
from operator import itemgetter

from yakcli.core.dice import Dice


class Lattice:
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

    def best_keep(self, dice: Dice, worths: Sequence[float]) -> Dice:
        keeps = (combinations(dice, size) for size in range(len(dice), -1, -1))
        return self.keeps[max(map(self.index.__getitem__, chain(*keeps)), key=worths.__getitem__)]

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


lattice_of = lru_cache(maxsize=4)(Lattice)
