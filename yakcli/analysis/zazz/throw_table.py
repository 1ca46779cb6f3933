"""The table of throws holds the engine's score of each, and gives the chance of each score."""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from yakcli.analysis.cache import CachedTable
from yakcli.analysis.progress import Progress
from yakcli.analysis.ranking import TIE
from yakcli.analysis.zazz.rerolls import faces_of
from yakcli.analysis.zazz.size import require_solvable
from yakcli.games.zazz.deck import CardKind
from yakcli.games.zazz.ruleset import ZazzRuleset


def throw_table(ruleset: ZazzRuleset, progress: Progress) -> NDArray[np.int32]:
    """Return each throw's points, with an axis for each die that is indexed as `faces_of` it."""
    rules = ruleset.rules
    require_solvable(rules)
    faces = [faces_of(die) for die in rules.dice.values()]

    def build(progress: Progress) -> memoryview:
        first, *others = faces
        rests, points = [sum(rest, ()) for rest in product(*others)], []
        for done, shown in enumerate(first, 1):
            points += [ruleset.throws.points(shown + rest) for rest in rests]
            progress("Scoring every throw", done, len(first))
        return np.array(points, np.int32).data

    subject = rules.dice, rules.high, rules.blast_off, rules.sets
    table = CachedTable("throws", subject, rules.name, build).whole(progress)
    return np.frombuffer(table, np.int32).reshape([len(each) for each in faces])


def throw_chances(ruleset: ZazzRuleset, progress: Progress) -> NDArray[np.float64]:
    """Return by score the chance of one's own throw, with any drawn card played best."""
    points, cards, kinds = throw_table(ruleset, progress), ruleset.rules.cards, ruleset.kinds
    weights = np.ones(points.shape)
    if cards.mode == "draw":
        drawn = cards.die_marked / cards.die_sides
        deck = sum(kind.copies for kind in kinds.values())
        weights *= 1 - drawn
        for kind in kinds.values():
            weights += drawn * kind.copies / deck * _after_card(points, ruleset.rules.order, kind)
    return np.asarray(np.bincount(points.ravel(), weights.ravel()) / points.size)


def _after_card(
    points: NDArray[np.int32], dice: tuple[str, ...], kind: CardKind
) -> NDArray[np.float64]:
    """Return, in the shape of `points`, how often a throw is final for each time it is first."""
    options = [tuple(map(dice.index, play.reroll)) for play in kind.plays]
    options += [()] * kind.may
    means = [points.mean(axis=axes, keepdims=True) for axes in options]
    best = np.zeros(points.shape)
    for mean in means:
        np.maximum(best, mean, out=best)
    undecided, weights = np.ones(best.shape, bool), np.zeros(best.shape)
    for axes, mean in zip(options, means, strict=True):
        taken = undecided & (mean >= best - TIE)
        undecided &= ~taken
        weights += taken.mean(axis=axes, keepdims=True)
    return weights
