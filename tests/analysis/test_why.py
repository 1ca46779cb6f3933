"""The reason that a hint gives is worked out from the numbers."""

import re
from itertools import combinations_with_replacement

import pytest
from msgspec.structs import replace

from yakcli.analysis.coach import coach_of
from yakcli.analysis.progress import silent
from yakcli.analysis.ranking import best_of
from yakcli.analysis.scorecard.points import PointsEvaluator
from yakcli.core.moves import Roll
from yakcli.core.text import whole_percent
from yakcli.games.rules_file import load_ruleset


def why(yak, position):
    return yak(f"hint --json {position}").json["why"]


@pytest.mark.parametrize(
    ("position", "reason"),
    [
        # One die has two throws to show a given face, which is 11 in 36.
        (
            "--dice 66661 --open yakzee",
            "Holding 6 6 6 6 goes for yakzee (31% if chased). "
            "The turn ends in a cross 69% of the time.",
        ),
        (
            "-r yahtzee --dice 12346 --rolls-left 2",
            "Holding 1 2 3 4 keeps small-straight and chance safe, "
            "and goes for large-straight (31% if chased).",
        ),
        (
            "-r yahtzee --dice 23455 --rolls-left 1 --open small-straight,large-straight",
            "Holding 2 3 4 5 keeps small-straight safe, "
            "and goes for large-straight (33% if chased).",
        ),
        # Four dice have two throws each to show a 1: 1 - (5/6)^8.
        (
            "-r yahtzee --dice 12346 --open ones",
            "Holding 1 keeps ones safe, and goes for more than 1 in ones (77% if chased).",
        ),
        ("--open chance", "Throwing all the dice keeps chance safe, and has no other aim."),
    ],
)
def test_a_hold_names_what_is_safe_its_aim_and_the_chance(yak, position, reason):
    assert why(yak, position) == reason


def test_a_chance_counts_hits_that_are_scored_in_another_box(yak):
    assert "goes for four-of-a-kind (52% if chased)" in why(yak, "--dice 66612")


AIM = re.compile(
    r"(?:more than (\d+) in )?([\w-]+) "
    r"\(([<>\d]+%)(?: if chased)?(?:; another hold gives (\S+%))?\)"
)


@pytest.mark.slow
@pytest.mark.parametrize("thrown", [1, 2])
@pytest.mark.parametrize("rules", ["yakzee", "yahtzee"])
def test_every_hold_is_explained_in_agreement_with_the_odds(rules, thrown):
    ruleset = load_ruleset(rules)
    evaluator = PointsEvaluator(ruleset)
    evaluator.prepare(silent)
    holds = 0
    for dice in combinations_with_replacement(range(1, 7), 5):
        position = replace(ruleset.start(1), dice=dice, thrown=thrown)
        move = best_of(evaluator.rank(position)).move
        if not isinstance(move, Roll):
            continue
        holds += 1
        text = evaluator.explain(position, move)
        made = {score.trick: score.points for score in position.scores()}
        by_odds = {each.trick: each for each in coach_of(ruleset).odds(position, silent).tricks}
        for trick in re.split(", | and ", re.search("keeps (.*) safe", text)[1]):
            assert made[trick] > 0, text
        assert AIM.search(text), text
        for above, trick, chance, by_another in AIM.findall(text):
            assert made.get(trick, 0) == int(above or 0), text
            if not above:
                assert (by_another or chance) == whole_percent(by_odds[trick].chance), text
                assert not (by_another and by_odds[trick].move == move.text), text
    assert holds > 200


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
