from itertools import product
from pathlib import Path

import pytest
from hypothesis import given, settings

from tests.analysis.scorecard.test_against_brute_force import search
from tests.generated import small_rulesets
from yakcli.games.scorecard.pad import unreachable_boxes

JOKER = "-r yatzy --set joker=free --card full-house=30"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-r yatzy --card chance=0", "cannot be crossed or hold 0"),
        ("-r yahtzee --card chance=x --open ones", "cannot be crossed or hold 0"),
        ("--card chance=x", "cannot be crossed or hold 0"),
        ("--card ones=3,1s=4", "both 3 and 4"),
        (JOKER, "no game scores 30 in full-house"),
        (f"{JOKER},yatzy=x", "no game scores 30 in full-house"),
    ],
)
@pytest.mark.parametrize("command", ["hint", "odds"])
def test_a_card_that_no_game_reaches_is_refused(yak, command, options, cause):
    yak.refuses(f"{command} --dice 12345 {options}", 2, cause)


def test_a_hand_has_no_more_copies_than_the_deck(yak):
    asked = "hint -r zazz-combat --dice '123 5 6 7 11' --card must-1,must-1,must-1"
    assert "must-1" in yak(asked).out
    yak.refuses(f"{asked},must-1", 2, "only 3 of must-1")


@pytest.mark.parametrize(
    "options",
    [
        f"{JOKER},yatzy=x,sixes=6",
        f"{JOKER} --open chance",
        "-r yahtzee --card yahtzee=50,chance=30",
        "--card run=x,chance=5",
    ],
)
def test_one_that_a_game_reaches_is_answered(yak, options):
    assert yak(f"odds --dice 12345 {options}").err == ""


def test_a_cross_beside_an_open_chance_is_answered_with_a_warning(yak):
    assert "no game crosses run" in yak("hint --dice 23455 --card ones=3,run=x").err


@pytest.mark.slow
@given(small_rulesets())
@settings(max_examples=30)
def test_the_verdict_is_that_of_playing_every_game(ruleset):
    seen, scoring, rules = {}, ruleset.scoring, ruleset.rules
    search(ruleset.start(1), seen)
    reached = {position.card.boxes for position in seen}
    rolls = sorted({position.dice for position in seen if position.dice})
    for boxes in product(*([None, *points] for points in scoring.possible_points(rolls))):
        if None in boxes:
            filled = {trick: points for trick, points in enumerate(boxes) if points is not None}
            stuck = unreachable_boxes(scoring, rolls, filled, scoring.state_of(boxes).open)
            assert (not stuck) == (boxes in reached), (rules, boxes)


def test_a_forced_joker_can_bring_a_cross_that_no_other_roll_would(yak):
    Path("forced.toml").write_text(
        """
        family = "scorecard"
        dice = 2
        sides = 2
        cross = "random"
        joker = "forced"
        tricks.a = { column = "left", run = 2, points = 1 }
        tricks.b = { column = "left", groups = [2], points = 7 }
        tricks.alike = { groups = [2], points = 7 }
        tricks.c = { total = { min = 3 }, points = "sum" }
        """
    )
    assert yak("hint -r forced.toml --dice 12 --card b=x,alike=7,c=3").err == ""
