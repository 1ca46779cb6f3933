"""The pad's search for possible points, checked against brute force."""

from itertools import combinations_with_replacement

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.generated import small_rulesets
from tests.helpers import play, start
from yakcli.core.errors import IllegalMove
from yakcli.games.scorecard import pad
from yakcli.games.scorecard.pad import Rolls, can_miss, possible_totals
from yakcli.games.scorecard.rules import Pattern, Trick
from yakcli.games.scorecard.scoring import is_cross_chosen, points_for


def every_roll(dice, sides):
    return list(combinations_with_replacement(range(1, sides + 1), dice))


@given(small_rulesets())
def test_every_card_takes_the_points_that_brute_force_finds(ruleset):
    scoring = ruleset.scoring
    rolls = every_roll(scoring.rules.dice, scoring.rules.sides)
    ordinary = [dice for dice in rolls if not scoring.joker.face_of(dice)]
    for open_ in range(1, scoring.blank_state.open + 1):
        can_pass = any(not scoring.options(dice, open_, False) for dice in rolls)
        assert pad.can_pass(scoring, open_) == (can_pass and not is_cross_chosen(scoring.rules))
        for index, trick in enumerate(scoring.tricks):
            expected = {
                points_for(trick, dice, False, is_first)
                for dice in ordinary
                for is_first in scoring.throw_kinds
                if index in scoring.crossable(open_)
            }
            assert pad.ordinary_points(scoring, open_, index) == expected


@st.composite
def searches(draw):
    dice, sides = draw(st.integers(1, 8)), draw(st.integers(2, 6))
    face, count = st.integers(1, sides), st.integers(1, dice)
    groups = st.lists(st.integers(2, 4), min_size=1, max_size=3).map(tuple)
    pattern = st.one_of(
        st.builds(Pattern, face=face, count=count, exactly=st.booleans()),
        st.builds(Pattern, groups=groups, exactly=st.booleans()),
        st.builds(Pattern, run=count | st.lists(face, min_size=1, unique=True).map(tuple)),
    )
    patterns = draw(st.lists(pattern, min_size=1, max_size=4))
    if draw(st.integers(0, 9)) == 9:
        patterns.append(Pattern(any=True))
    return tuple(patterns), Rolls(dice, sides, dice - draw(st.integers(0, 1)))


@pytest.mark.slow
@settings(max_examples=300)
@given(searches())
def test_any_patterns_have_the_totals_that_brute_force_finds(search):
    patterns, rolls = search
    listed = every_roll(rolls.dice, rolls.sides)
    listed = [dice for dice in listed if max(map(dice.count, dice)) <= rolls.max_alike]
    for points in ("sum", "matching"):
        trick = Trick(either=patterns, points=points)
        expected = {points_for(trick, dice, False, False) for dice in listed}
        assert possible_totals(patterns, rolls, points == "matching") == expected - {0}
        assert can_miss(patterns, rolls) == (0 in expected)


def test_the_largest_dice():
    game = start("yatzy", "dice=8", "sides=20")
    assert play(game, "score chance 160", "score two-pairs 78").position.totals == (238,)
    for move, words in {
        "score chance 161": "the nearest is 160",
        "score two-pairs 77": "the nearest are 76 and 78",
        "score chance x": "every roll scores",
    }.items():
        with pytest.raises(IllegalMove, match=words):
            play(game, move)
    game = start("yakzee", "dice=8", "sides=20")
    with pytest.raises(IllegalMove, match="every roll achieves"):
        play(game, "score x")
    assert play(game, "score chance 8", "score x").position.totals == (8,)
