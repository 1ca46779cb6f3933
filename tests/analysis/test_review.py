import random

from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx, mark

from tests.generated import small_rulesets
from tests.helpers import play_out, start
from yakcli.analysis.progress import silent
from yakcli.analysis.review import review_game
from yakcli.core.protocol import Seat
from yakcli.engine.game import new_game


def assert_the_sums_hold(history):
    for game in (history[len(history) // 2], history[-1]):
        for player in review_game(game, silent):
            assert player.total + player.to_come == approx(
                player.expected + player.luck - player.loss
            )
            assert player.to_come == 0 or not game.over


@mark.parametrize("rules", ["yakzee", "yahtzee", "zazz-cards"])
def test_total_is_expected_plus_luck_less_loss(rules):
    for seed in range(3):
        game = start(rules, *["rounds=2"] * (rules == "yakzee"), players="AB", seed=seed)
        assert_the_sums_hold(list(play_out(game, random.Random(seed))))


@given(small_rulesets(most_rounds=3), st.integers(0, 99))
@settings(max_examples=40)
def test_so_it_is_under_made_up_rules(ruleset, seed):
    game = new_game(ruleset, [Seat("A"), Seat("B")], seed)
    assert_the_sums_hold(list(play_out(game, random.Random(seed))))


def test_real_dice_are_graded_costliest_first(yak):
    yak("new", "roll -d 11531", "hold 111", "roll -d 11", "score ones")
    (player,) = yak("review --json").json["players"]
    graded = [(each["move"], each["best"], each["grade"]) for each in player["decisions"]]
    assert graded == [
        ("score ones", "score yakzee", "blunder"),
        ("roll --hold 1,1,1", "roll --hold 1,1,1", "best"),
    ]
    assert player["luck"] > 20
    assert "blunder" in yak("review").out


def test_a_review_does_not_show_a_hand(yak):
    yak(
        "new -r zazz-combat A B",
        "roll -d 134 6 3 8 14 card=must-d20",
        "roll -d 123 5 6 7 11",
        "pass",
    )
    assert [(p["loss"], p["decisions"]) for p in yak("review --json").json["players"]] == [
        (0, [])
    ] * 2
    assert "card must-d20" in yak("auto --to-end", "review").out
