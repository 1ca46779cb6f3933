"""The reason that a hint gives is worked out from the numbers."""

import re

import pytest


def why(yak, position):
    return yak(f"hint --json {position}").json["why"]


def test_a_hold_names_its_aim_and_how_often_it_comes(yak):
    # One die has two throws to show a 6, which is 11 in 36.
    assert why(yak, "--dice 66661 --open yakzee") == (
        "Holding 6 6 6 6 goes for yakzee, which comes 31% of the time; or else a cross (69%)."
    )
    ends = why(yak, "-r yahtzee --dice 23455 --rolls-left 1 --open small-straight,large-straight")
    assert "small-straight, which comes 67% of the time; or else large-straight (33%)" in ends


def test_a_box_costs_what_it_would_still_have_brought(yak):
    def to_come(open_):
        return yak(f"hint --json --open {open_}").json["moves"][0]["to_come"]

    text = why(yak, "--dice 66665 --rolls-left 0 --open chance,yakzee")
    cost = re.fullmatch(r"Scoring chance gives 29 now and costs (\S+) later\.", text)[1]
    assert float(cost) == pytest.approx(to_come("chance,yakzee") - to_come("yakzee"), abs=0.05)
    assert "the next best box" in why(yak, "--dice 66665 --rolls-left 0")


def test_the_goal_changes_the_reason(yak):
    position = "--dice 66655 --rolls-left 1 --open chance,yakzee"
    assert why(yak, position).startswith("Scoring chance")
    assert why(yak, f"{position} --goal 70").startswith("Holding 6 6 6")


def test_a_card_says_what_it_does_to_the_throw(yak):
    text = why(yak, "-r zazz-cards --dice '134 6 3 8 14' --card must-2")
    best = yak("hint --json -r zazz-cards --dice '134 6 3 8 14' --card must-2").json["moves"][0]
    assert f"to {best['to_come']:.1f} on average, and raises it" in text
