"""Every throw's score as an array with an axis for each die, and what follows from it."""

from collections.abc import Sequence
from itertools import product
from math import perm

import numpy as np

from yakcli.analysis.cache import cached
from yakcli.analysis.coach import TIE, Progress
from yakcli.analysis.rng_arrays import Array, keys_of, remainder, words
from yakcli.analysis.zazz.rerolls import faces_of
from yakcli.core import generator
from yakcli.games.zazz.deck import CardKind
from yakcli.games.zazz.position import die_step
from yakcli.games.zazz.ruleset import ZazzRuleset
from yakcli.games.zazz.throw import faces_from_bits


class Grid:
    def __init__(self, game: ZazzRuleset, progress: Progress) -> None:
        self._game, rules = game, game.rules
        self._faces = [faces_of(die) for die in rules.dice.values()]

        def build() -> bytes:
            first, *others = self._faces
            rests, points = [sum(rest, ()) for rest in product(*others)], []
            for done, faces in enumerate(first, 1):
                points += [game.throws.points(faces + rest) for rest in rests]
                progress("Scoring every throw", done, len(first))
            return np.array(points, np.int32).tobytes()

        table = cached("throws", (rules.dice, rules.high, rules.blast_off, rules.sets), build)
        self.points = np.frombuffer(table, np.int32).reshape([len(each) for each in self._faces])

    def throw_chances(self) -> Array:
        """The chance of each score for one's own throw, with any drawn card played best."""
        cards, kinds = self._game.rules.cards, self._game.kinds.values()
        weights = np.ones(self.points.shape)
        if cards.mode == "draw":
            drawn, deck = cards.die_marked / cards.die_sides, sum(kind.copies for kind in kinds)
            weights *= 1 - drawn
            for kind in kinds:
                weights += drawn * kind.copies / deck * self._after_card(kind)
        return np.bincount(self.points.ravel(), weights.ravel()) / self.points.size

    def _after_card(self, kind: CardKind) -> Array:
        """How often each throw is the final one, for every one time that it is the first."""
        order = self._game.rules.order
        options = [tuple(map(order.index, play.reroll or ())) for play in kind.plays]
        options += [()] * kind.may
        means = [self.points.mean(axis=axes, keepdims=True) for axes in options]
        best = np.zeros(self.points.shape)
        for mean in means:
            np.maximum(best, mean, out=best)
        undecided, weights = np.ones(best.shape, bool), np.zeros(best.shape)
        for axes, mean in zip(options, means, strict=True):
            taken = undecided & (mean >= best - TIE)
            undecided &= ~taken
            weights += taken.mean(axis=axes, keepdims=True)
        return weights

    def race(self, seats: int, seeds: Array) -> tuple[Array, int]:
        """The totals by seat and game, and the first seat's turns, of games without cards."""
        rules, falls = self._game.rules, self._falls()
        keys, totals = keys_of(seeds), np.zeros((seats, len(seeds)), np.int64)
        playing, turns, number = np.arange(len(seeds)), 0, 0
        while len(playing):
            number, turns = number + 1, turns + len(playing)
            for seat in range(seats):
                where = generator.counter(1, seat, number, 0)
                totals[seat, playing] += self._throw(falls, keys[playing], where)
                if rules.finish == "first" or seat == seats - 1:
                    playing = playing[totals[:, playing].max(axis=0) < rules.target]
        return totals, turns

    def _falls(self) -> list[Array]:
        """For each die, the index of the faces that the engine makes of each remainder."""
        falls = []
        for die, faces in zip(self._game.rules.dice.values(), self._faces, strict=True):
            index = {shown: at for at, shown in enumerate(faces)}
            falls.append(
                np.array(
                    [index[faces_from_bits(die, n)] for n in range(perm(die.sides, die.shows))]
                )
            )
        return falls

    def _throw(self, falls: Sequence[Array], keys: Array, where: int) -> Array:
        shown = [
            each[remainder(words(keys, generator.DICE, where + die_step(at, False)), len(each))]
            for at, each in enumerate(falls)
        ]
        return np.asarray(self.points[tuple(shown)])
