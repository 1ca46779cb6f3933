"""The benchmarks judge the estimate over whole games. This is the part that needs no big table."""

from statistics import mean

import pytest
from pytest import approx

from tests.helpers import start
from yakcli.analysis.families import chance_evaluator_for, evaluator_for
from yakcli.analysis.goals import Points, Win
from yakcli.analysis.ranking import best_of
from yakcli.analysis.scorecard import win


def turns_of(game):
    """The position before each turn, in a game that is played for points."""
    while not game.over:
        if not game.position.dice:
            yield game.position
        game = game.apply(best_of(evaluator_for(game.ruleset, Points()).rank(game.position)).move)


def test_it_is_within_a_point_of_the_exact_chance(monkeypatch):
    ruleset = start().ruleset
    positions = [p for seed in range(20) for p in [*turns_of(start(players="AB", seed=seed))][-10:]]
    exact = [chance_evaluator_for(ruleset, Win()).chances(each)[0] for each in positions]
    monkeypatch.setattr(win, "is_small_duel", lambda *_: False)
    estimated = [win.WinEvaluator(ruleset, False).chances(each)[0] for each in positions]
    assert 0 < mean(abs(a - b) for a, b in zip(exact, estimated, strict=True)) < 0.01


@pytest.mark.parametrize(("rules", "turns"), [("yakzee", 5), ("yahtzee", 3)])
def test_the_last_turns_of_two_are_exact(rules, turns):
    game = start(rules, players="AB")
    exact = list(map(chance_evaluator_for(game.ruleset, Win()).is_exact, turns_of(game)))
    assert exact == [False] * (len(exact) - 2 * turns) + [True] * 2 * turns


def test_four_equal_players_over_two_rounds_start_equal():
    game = start("yakzee", "rounds=2", players="ABCD")
    chances = chance_evaluator_for(game.ruleset, Win()).chances(game.position)
    assert chances == approx([0.25] * 4, abs=0.005)
    assert sum(chances) == approx(1)
