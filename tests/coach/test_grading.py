"""Grading in batches against a review of each game, and the test of luck."""

import random
from collections import Counter
from itertools import chain

import numpy as np
import pytest
from pytest import approx

from tests.generated import mixed_games, small_rulesets
from tests.helpers import property_test
from yakcli.bots.referee import play_refereed, scripted_driver
from yakcli.bots.seated import built_in_driver
from yakcli.coach.base import SeatPlay, coach_of, evaluator_for, grader_for, simulator_for
from yakcli.coach.losses import LossTotals, grade_games, review_play
from yakcli.coach.luck import LuckTest
from yakcli.coach.review import review_game
from yakcli.core.family import Seat
from yakcli.core.moves import NO_CHANCE
from yakcli.core.rng_arrays import nth_seeds
from yakcli.engine.game import new_game
from yakcli.games.rules_file import load_ruleset
from yakcli.solver.batch import BatchSeat
from yakcli.solver.goals import Points, PointsThisTurn
from yakcli.solver.ranking import Luck, best_of
from yakcli.system.progress import silent


def played(ruleset, seed, driver):
    """Play the second seat of a game with this driver."""
    drivers = [built_in_driver("random", 0), driver]
    game, choices, _ = play_refereed(new_game(ruleset, [Seat("A"), Seat("B")], seed), drivers)
    total = game.position.totals[1] if game.over else None
    return SeatPlay(seed, seed, 1, choices[1], total, lambda: game)


def assert_same_mistakes(found, expected):
    def summed(mistakes):
        sums = Counter()
        for loss, *rest in mistakes:
            sums[tuple(rest)] += loss
        return dict(sums)

    assert summed(found) == approx(summed(expected))


def assert_graded_as_by_a_review(ruleset, seeds):
    plays = [played(ruleset, seed, built_in_driver("random", 1)) for seed in seeds]
    rivals = [SeatPlay.from_game(play.replay(), 0) for play in plays]
    for play, graded in zip(plays, grade_games(ruleset, plays), strict=True):
        assert_same_mistakes(graded.mistakes, review_play(play).mistakes)
        luck = coach_of(ruleset).luck(play.replay())[1].luck
        assert graded.luck[0].points == approx(luck, abs=1e-9)
    assert_logs_are_graded_as_by_a_review(ruleset, rivals)


def assert_logs_are_graded_as_by_a_review(ruleset, plays):
    by_kernel = grader_for(ruleset).grade(plays, with_mistakes=True)
    for graded, reviewed in zip(by_kernel, map(review_play, plays), strict=True):
        assert_same_mistakes(graded.mistakes, reviewed.mistakes)
        assert graded.loss == approx(reviewed.loss)


@pytest.mark.parametrize("rules", ["yakzee", "yahtzee", "crag"])
def test_the_kernel_grades_as_a_review_does(rules):
    assert_graded_as_by_a_review(load_ruleset(rules), range(12))


@property_test(quick=12, slow=300, ruleset=small_rulesets(max_rounds=2))
def test_so_it_does_for_generated_rules(ruleset):
    assert_graded_as_by_a_review(ruleset, range(5))


@pytest.mark.parametrize("seed", range(4))
def test_so_it_does_with_the_pad_amendments_and_changes_of_players(seed):
    *_, game = mixed_games(["yahtzee"], seed, 150)
    plays = [SeatPlay.from_game(game, seat) for seat in range(len(game.names))]
    assert any(review_play(play).mistakes for play in plays)
    assert_logs_are_graded_as_by_a_review(game.ruleset, plays)


@pytest.mark.parametrize("rules", ["yakzee", "zazz-cards"])
@pytest.mark.parametrize("with_mistakes", [True, False])
def test_many_games_have_the_losses_of_their_reviews_in_each_family(rules, with_mistakes):
    ruleset = load_ruleset(rules)
    plays = [played(ruleset, seed, built_in_driver("random", 1)) for seed in range(3)]
    losses = [each.loss for each in grade_games(ruleset, plays, with_mistakes=with_mistakes)]
    assert losses == approx([review_game(play.replay(), silent)[1].loss for play in plays])
    assert any(losses)


@pytest.mark.parametrize("decisions", [0, 1, 7, 40])
def test_a_game_that_is_cut_short_has_the_luck_of_its_throws_so_far(decisions):
    ruleset = load_ruleset("yakzee", ["rounds=2"])
    whole = played(ruleset, 3, built_in_driver("random", 1))
    cut = played(ruleset, 3, scripted_driver(whole.choices[:decisions]))
    (graded,) = grade_games(ruleset, [cut])
    assert cut.total is None
    assert graded.luck[0].points == approx(coach_of(ruleset).luck(cut.replay())[1].luck)


def greedy_plays(ruleset, games):
    seeds = nth_seeds(1, range(games))
    seat = simulator_for(ruleset).play([BatchSeat(PointsThisTurn())], seeds, True, silent).seats[0]
    rows = zip(seeds.tolist(), seat.choices, seat.totals.tolist(), strict=True)
    return [SeatPlay(0, seed, 0, choices, total, None) for seed, choices, total in rows]


def test_an_honest_bots_luck_has_a_mean_of_0_and_a_floor():
    ruleset = load_ruleset()
    graded = grade_games(ruleset, greedy_plays(ruleset, 20_000), with_mistakes=False)
    luck, limits = np.array([each.luck[0] for each in graded]).T
    assert abs(luck.mean()) < 3 * luck.std() / len(luck) ** 0.5 < 1
    assert (luck > -limits).all()


def test_the_luck_of_each_chosen_throw_has_a_mean_of_0_and_reaches_its_floor():
    ruleset = load_ruleset("yakzee", ["rounds=2", "tricks.run.first_throw=5"])
    by_play = grader_for(ruleset).luck_by_throw(greedy_plays(ruleset, 3000))
    luck, limits = np.array([luck for throws in by_play for luck in throws]).T
    assert abs(luck.mean()) < 3 * luck.std() / len(luck) ** 0.5 < 0.1
    assert (luck + limits).min() == approx(0, abs=1e-9)


def is_flagged(lucks):
    test = LuckTest()
    for luck in lucks:
        test.add(luck)
    return test.is_too_lucky


def test_even_very_skewed_fair_luck_is_flagged_no_more_often_than_the_odds_say(monkeypatch):
    monkeypatch.setattr("yakcli.coach.luck.ODDS", 20)
    dice = random.Random(1)
    flagged = sum(
        is_flagged(Luck(19 if dice.random() < 0.05 else -1, 1) for _ in range(40))
        for _ in range(3000)
    )
    assert 0 < flagged < 3000 / 20


def test_an_honest_bots_throws_are_flagged_no_more_often_than_the_odds_say(monkeypatch):
    monkeypatch.setattr("yakcli.coach.luck.ODDS", 20)
    ruleset = load_ruleset()
    games = grader_for(ruleset).luck_by_throw(greedy_plays(ruleset, 6000))
    flagged = sum(is_flagged(chain(*games[start : start + 4])) for start in range(0, 6000, 4))
    assert 0 < flagged < 1500 / 20


def foreseeing_driver(game, moves):
    """Choose the move that turns out best with the seed's dice."""
    position, evaluator = game.position, evaluator_for(game.ruleset, Points())

    def result(option):
        chance = position.resolve_chance(option.move, NO_CHANCE, game.setup.seed)
        if chance.dice is None:
            return option.value
        after = position.after(option.move, chance)
        return best_of(evaluator.rank(after)).value if after.dice else after.last.points

    sign = -1 if getattr(position, "combat", False) else 1
    return moves.index(max(evaluator.rank(position), key=lambda each: sign * result(each)).move)


@pytest.mark.parametrize(
    ("rules", "games"), [("yakzee", 10), ("zazz-cards", 30), ("zazz-combat", 80)]
)
def test_a_bot_that_knows_the_dice_is_flagged_and_an_honest_one_is_not(rules, games):
    ruleset, results = load_ruleset(rules), []
    for driver in foreseeing_driver, built_in_driver("greedy", 1):
        totals = LossTotals("bot", ruleset, silent)
        totals.add([played(ruleset, seed, driver) for seed in range(games)])
        results.append(totals.result(lambda *_: ""))
    assert [each.too_lucky for each in results] == [True, False]
    assert results[0].to_dict()["too_lucky"] is True
    assert results[0].luck > results[1].luck


def test_a_races_dice_count_once_however_often_they_are_dealt():
    ruleset = load_ruleset("zazz-combat")
    totals = LossTotals("bot", ruleset, silent)
    totals.add_luck([played(ruleset, 1, foreseeing_driver)] * 100)
    totals.add([played(ruleset, 2, foreseeing_driver)])
    result = totals.result(lambda *_: "")
    assert (result.graded, result.luck_games, result.too_lucky) == (1, 2, False)


def test_the_costliest_moves_are_those_of_all_the_games():
    ruleset = load_ruleset()
    plays = [played(ruleset, seed, built_in_driver("random", 1)) for seed in range(15)]
    totals = LossTotals("bot", ruleset, silent)
    totals.add(plays[:6]), totals.add(plays[6:])
    result = totals.result(lambda *_: "")
    mistakes = sorted(m for play in plays for m in review_play(play).mistakes)
    assert [move.loss for move in result.costliest] == approx([m.loss for m in mistakes[:-4:-1]])
    by_kind = {move.kind: move.loss for move in result.costliest_by_kind}
    assert by_kind == approx({mistake.kind: mistake.loss for mistake in mistakes})
