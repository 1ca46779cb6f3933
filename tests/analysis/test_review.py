import random
from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx, mark

from tests.generated import small_rulesets
from tests.helpers import play_out, start
from yakcli.analysis.progress import silent
from yakcli.analysis.review import review_game
from yakcli.core.protocol import Seat
from yakcli.engine.game import new_game
from yakcli.games.rules_file import load_ruleset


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


@mark.parametrize(
    ("moves", "total", "luck", "loss", "to_come"),
    [
        # The best is to keep the 6, for 9.5.
        (["roll -d 26"], 0, 9.5 - 8.5, 0, 9.5),
        # Keeping the 2 is worth 5.5, and the 5 that follows beats the mean by 1.5.
        (["roll -d 26", "roll --hold 2 -d 5", "score chance"], 7, 1 + 1.5, 9.5 - 5.5, 0),
        # Throwing both again is worth 7.
        (["roll -d 12", "score chance"], 3, 7 - 8.5, 7 - 3, 0),
    ],
)
def test_luck_and_loss_worked_by_hand(yak, moves, total, luck, loss, to_come):
    # Two dice are summed, after at most two throws. A die is kept from 4 up, so it is worth
    # (4 + 5 + 6) / 6 + 3.5 / 2 = 4.25.
    rules = """--set 'replace=["tricks"]' --set bonus=false --set throws=2 --set dice=2"""
    yak(f"""new {rules} --set 'tricks.chance={{any=true, points="sum"}}'""", *moves)
    (player,) = yak("review --json").json["players"]
    found = [player[key] for key in ("total", "expected", "luck", "loss", "to_come")]
    assert found == approx([total, 8.5, luck, loss, to_come])


def test_zazz_luck_is_the_throw_less_the_mean_of_all_throws(yak):
    mean = 1077558 / 46080  # The tests of ZAZZ's throws sum them all through the engine.
    (player,) = yak("new -r zazz", "roll -d 134 6 3 8 14", "review --json").json["players"]
    assert [player[key] for key in ("expected", "luck", "loss")] == approx([mean, 20 - mean, 0])


def test_the_loss_of_a_declined_card_by_brute_force(yak):
    rules, rest = load_ruleset("zazz-cards"), (4, 4, 4, 20)
    points = [rules.score_roll(d4 + rest).points for d4 in combinations(range(1, 5), 3)]
    loss = sum(points) / 4 - points[0]
    yak("new -r zazz-cards", "roll -d 123 4 4 4 20 card=may-d4", "pass")
    (player,) = yak("review --json").json["players"]
    assert player["loss"] == approx(loss) and loss > 0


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
