"""The pad's search for possible points, checked against brute force."""

from itertools import combinations_with_replacement

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.generated import small_rulesets
from tests.helpers import play, start
from yakcli.core.dice import BLANK, Die, Suit
from yakcli.core.errors import IllegalMove
from yakcli.games.patterns import Pattern, Total, best_match
from yakcli.games.scorecard import pad
from yakcli.games.scorecard.roll_search import Rolls, can_miss, possible_totals
from yakcli.games.scorecard.scoring import is_cross_chosen, points_for


def every_roll(dice, die):
    return list(combinations_with_replacement(die.distinct, dice))


@given(small_rulesets())
def test_every_card_takes_the_points_that_brute_force_finds(ruleset):
    scoring = ruleset.scoring
    rolls = every_roll(scoring.rules.dice, scoring.die)
    ordinary = [dice for dice in rolls if not scoring.joker.face_of(dice)]
    for open_ in range(1, scoring.blank_state.open + 1):
        can_pass = any(not scoring.options(dice, open_, False) for dice in rolls)
        assert pad.can_pass(scoring, open_) == (can_pass and not is_cross_chosen(scoring.rules))
        for index, trick in enumerate(scoring.tricks):
            expected = {
                points_for(trick, scoring.die, dice, False, is_first)
                for dice in ordinary
                for is_first in scoring.throw_kinds
                if index in scoring.crossable(open_)
            }
            assert pad.ordinary_points(scoring, open_, index) == expected


@st.composite
def searches(draw):
    dice, faces = draw(st.integers(1, 8)), draw(st.sets(st.integers(0, 6), min_size=2))
    suits = Suit("odd", frozenset({1, 3, 5})), Suit("even", frozenset({2, 6}))
    face, count, sums = st.integers(1, 6), st.integers(1, dice), st.integers(0, 6 * dice)
    groups = st.lists(st.integers(2, 4), min_size=1, max_size=3).map(tuple)
    ranges = st.builds(Total, min=sums) | st.builds(Total, max=sums) | sums
    total, flag = st.none() | ranges, st.booleans()
    run = count | st.lists(face, min_size=1, unique=True).map(tuple)
    pattern = st.one_of(
        st.builds(Pattern, face=face, count=count, exactly=flag, total=total),
        st.builds(Pattern, groups=groups, exactly=flag, same_suit=flag, total=total),
        st.builds(Pattern, run=run, total=total),
        st.builds(Pattern, any=st.just(True), same_suit=flag, total=total),
        st.builds(Pattern, total=ranges),
    )
    patterns = draw(st.lists(pattern, min_size=1, max_size=4))
    die = Die(tuple(faces), suits=suits)
    return tuple(patterns), Rolls(dice, die, dice - draw(st.integers(0, 1)))


@pytest.mark.slow
@settings(max_examples=600)
@given(searches())
def test_any_patterns_have_the_totals_that_brute_force_finds(search):
    patterns, rolls = search
    matched = {
        dice: best_match(patterns, dice, rolls.die.suits)
        for dice in every_roll(rolls.dice, rolls.die)
        if all(dice.count(face) <= rolls.max_alike for face in dice if face != BLANK)
    }
    hits = {dice: total for dice, total in matched.items() if total is not None}
    assert possible_totals(patterns, rolls, matching=True) == set(hits.values())
    assert possible_totals(patterns, rolls, matching=False) == set(map(sum, hits))
    assert can_miss(patterns, rolls) == (hits != matched)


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
