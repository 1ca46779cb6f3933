from collections import Counter
from itertools import product

import pytest

from yakcli.games.rules_file import load_ruleset

THREE, FOUR = "three-of-a-kind", "four-of-a-kind"


@pytest.mark.parametrize(
    ("dice", "scores"),
    [
        ("11531", {"ones": 3, "chance": 11, THREE: 11}),
        ("11151", {"ones": 4, "chance": 9, THREE: 9, FOUR: 9}),
        ("66666", {"sixes": 30, "chance": 30, THREE: 30, FOUR: 30, "yakzee": 50}),
        ("11112", {"ones": 4, "chance": 6, THREE: 6, FOUR: 6}),
        ("11222", {"twos": 6, "chance": 8, THREE: 8, "full-house": 25}),
        ("12222", {"twos": 8, "chance": 9, THREE: 9, FOUR: 9}),
        ("13456", {"chance": 19}),
        ("23453", {"chance": 17}),
        ("54326", {"chance": 20, "run": 40}),
    ],
)
def test_yakzee_rolls(yak, dice, scores):
    found = yak(f"eval --json {dice}").json["scores"]
    assert found == scores
    assert list(found.values()) == sorted(scores.values(), reverse=True)


def test_yakzee_over_all_rolls():
    rules = load_ruleset("yakzee")
    rolls = product(range(1, 7), repeat=5)
    counts = Counter(trick for roll in rolls for trick, _ in rules.score_roll(roll).parts)
    expected = {"ones": 276, THREE: 1656, FOUR: 156, "full-house": 300, "run": 240, "yakzee": 6}
    assert {trick: counts[trick] for trick in expected} == expected


@pytest.mark.parametrize(
    ("rules", "dice", "trick", "points"),
    [
        ("yakzee --set tricks.yakzee.points=sum", "66666", "yakzee", 30),
        ("yahtzee", "11531", "fives", 5),
        ("yahtzee", "34536", "small-straight", 30),
        ("yahtzee", "12356", "small-straight", 0),
        ("yacht", "55556", "four-of-a-kind", 26),
        ("yacht", "55555", "full-house", 0),
        ("yacht", "13456", "small-straight", 15),
        ("maxi-yatzy", "333555", "full-house", 21),
        ("maxi-yatzy", "333555", "castle", 24),
        ("maxi-yatzy", "333355", "three-pairs", 0),
        ("maxi-yatzy", "333355", "tower", 22),
        ("maxi-yatzy", "113355", "two-pairs", 16),
        ("maxi-yatzy", "123456", "small-straight", 15),
        ("yatzy", "33551", "one-pair", 10),
        ("yatzy", "33355", "two-pairs", 16),
        ("yatzy", "33335", "two-pairs", 0),
        ("yatzy", "33335", THREE, 9),
        ("yatzy", "33355", "full-house", 19),
        ("yatzy", "23456", "small-straight", 0),
        ("yatzy", "23456", "large-straight", 20),
    ],
)
def test_single_tricks(yak, rules, dice, trick, points):
    assert yak(f"eval -r {rules} --trick {trick} {dice}").out == f"{points}\n"
