"""Yahtzee's values were published by Tom Verhoeff (1999) and James Glenn; their further digits
and Yatzy's values are those of the yatzy-solver package. Yacht's was published by
hkurokawa/yacht-solver. The rest come from separate programs.
"""

import json
from pathlib import Path

import pytest
from pytest import approx

from tests.contract.comparing import contains
from tests.helpers import ROOT


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("yakzee", 172.9021724817),
        ("yakzee --set tricks.yakzee.points=sum", 163.5691803825),
        ("yakzee --set cross=choose", 185.699580464),
        ("yahtzee", 254.5877287345),
        pytest.param("yahtzee --set joker=free", 254.589609482, marks=pytest.mark.slow),
        ("yahtzee --set joker=none --set extra_bonus=0", 245.8707745141),
        pytest.param("yatzy", 248.4399893779, marks=pytest.mark.slow),
        ("yacht", 191.7608797522),
        ("zazz-1963", 1048428 / 46080),
        ("zazz", 1077558 / 46080),
    ],
)
def test_best_play(yak, rules, expected):
    assert round(yak(f"solve -r {rules} --json").json["expected"], 10) == round(expected, 10)


@pytest.mark.parametrize(
    ("rules", "expected"),
    [("crag", 149.8475932), pytest.param("kismet", 315.1799959, marks=pytest.mark.slow)],
)
def test_best_play_of_games_with_totals_and_suits(yak, rules, expected):
    assert round(yak(f"solve -r {rules} --json").json["expected"], 7) == expected


def test_the_highest_total_of_crag(yak):
    assert yak("solve -r crag --json").json["distribution"][-1]["score"] == 244


@pytest.mark.slow
def test_yatzy_where_four_alike_are_two_pairs(yak):
    either = "tricks.two-pairs={groups=false, either=[{groups=[2,2]}, {groups=[4]}]}"
    assert round(yak(f"solve -r yatzy --set '{either}' --json").json["expected"], 7) == 248.6440589


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["yahtzee", "yatzy"])
def test_the_slow_distributions_are_those_of_the_first_release(yak, rules):
    released = json.loads((ROOT / f"tests/fixtures/release-1.0.0/solve-{rules}.json").read_text())
    found = yak(f"solve -r {rules} --distribution --json").json
    assert contains(found, released)
    chances = [[each["chance"] for each in one["distribution"]] for one in (found, released)]
    assert chances[0] == approx(chances[1], rel=1e-9, abs=0)  # Down to the rarest score.


def test_the_distribution_of_yakzee(yak):
    found = yak("solve --json").json
    assert (round(found["sd"], 3), found["median"]) == (43.277, 171)
    assert round(found["bonus_chance"], 5) == 0.18084
    assert sum(each["chance"] for each in found["distribution"]) == approx(1, abs=1e-12)
    mean = sum(each["score"] * each["chance"] for each in found["distribution"])
    assert mean == approx(found["expected"], abs=1e-9)
    assert found["tricks"]["chance"] == approx(1)
    assert all(word in yak("solve").out for word in ("172.9022", "160-179", "bonus", "18.08%"))


def test_a_slow_distribution_waits_to_be_asked_for(yak):
    assert yak("solve -r yahtzee --json").json["sd"] is None
    assert "--distribution" in yak("solve -r yahtzee").out


@pytest.mark.parametrize(
    ("position", "move", "to_come"),
    [
        ("66661 --rolls-left 1 --open chance", "roll --hold 6,6,6,6", 27.5),
        ("11531 --rolls-left 2", "roll --hold 1,1,1", 175.405298),
        ("23455 --open all", "roll --hold 2,3,4,5", 172.747226),
        ("66622 --rolls-left 0", "score full-house", 176.542454),
        ("66612 --rolls-left 0 --open sixes", "score sixes", 18 + 35),
        ("66612 --rolls-left 0 --open sixes --no-bonus", "score sixes", 18),
        ("66612 --rolls-left 0 --open sixes --card ones=x", "score sixes", 18),
    ],
)
def test_positions(yak, position, move, to_come):
    best, *others = yak(f"hint --json --dice {position}").json["moves"]
    assert best == {"move": move, "to_come": approx(to_come, abs=5e-7), "loss": 0.0}
    losses = [each["loss"] for each in others]
    assert losses == sorted(losses) == approx([best["to_come"] - o["to_come"] for o in others])


def test_the_losses_of_a_last_throw_worked_by_hand(yak):
    moves = yak("hint --json --dice 66661 --rolls-left 1 --open chance").json["moves"]
    losses = {each["move"]: each["loss"] for each in moves}
    # A die that is thrown is worth 3.5, so each 6 thrown or 1 kept loses 2.5.
    expected = {
        "roll --hold 6,6,6,6": 0,
        "score chance": 2.5,
        "roll --hold 6,6,6": 2.5,
        "roll --hold 1,6,6": 7.5,
        "roll --hold none": 10,
    }
    assert {move: losses[move] for move in expected} == approx(expected)


@pytest.mark.parametrize(
    ("rules", "first_seat", "turns"),
    [("zazz-1963", 0.583163, 5.219056), ("zazz", 0.54944, 11.550161)],
)
def test_zazz_races(yak, rules, first_seat, turns):
    wins = [
        player["chance"] for player in yak(f"new -r {rules} A B", "odds --json").json["players"]
    ]
    assert (round(wins[0], 6), sum(wins)) == (first_seat, approx(1, abs=1e-12))
    throws, to_go = yak(f"solve -r {rules} --json").json["distribution"], {}
    zero = sum(each["chance"] for each in throws if not each["score"])
    for need in range(1, yak.game["rules"]["target"] + 1):
        later = sum(each["chance"] * to_go.get(need - each["score"], 0) for each in throws)
        to_go[need] = (1 + later) / (1 - zero)
    assert round(to_go[need], 6) == turns
    played = yak(f"simulate -r {rules} --games 200000 --seed 1 --json").json
    assert played["turns"] == approx(turns, abs=0.03)


def test_odds_of_tricks(yak):
    fresh = {each["trick"]: each["chance"] for each in yak("new", "odds --json").json["tricks"]}
    assert fresh["yakzee"] == approx(2783176 / 6**10)
    odds = {each.pop("trick"): each for each in yak("odds --dice 23455 --json").json["tricks"]}
    assert odds["run"] == {"chance": approx(1 - (2 / 3) ** 2), "move": "roll --hold 2,3,4,5"}
    assert odds["chance"] == {"chance": 1, "move": "score chance"}
    last = yak("odds --dice 23455 --rolls-left 0 --open run --json").json
    assert last == {"rules": "yakzee", "tricks": [{"trick": "run", "chance": 0, "move": None}]}


@pytest.mark.parametrize(("name", "start"), [("a.png", b"\x89PNG"), ("a.svg", b"<?xml")])
def test_plots(yak, name, start):
    yak(f"solve -r zazz --plot {name}")
    assert Path(name).read_bytes().startswith(start)
    yak.refuses("solve --plot a.gif", 2, ".png or .svg")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("solve --set dice=8 --set sides=20", "3,108,105 ways"),
        ("solve -r zazz --set dice.d6.sides=100 --set dice.d8.sides=100", "9,600,000"),
        ("new bot:optimal --set dice=8 --set sides=20", "too large to solve"),
        ("hint --dice 66661 --rolls-left 3", "from 0 to 2"),
        ("hint --no-bonus", "give its --dice"),
        ("hint --card ones=2", "no roll scores 2 in ones"),
        ("hint --card ones=3 --open ones", "both open and filled"),
        ("hint -r zazz-cards --dice '134 6 3 8 14'", "--card"),
        ("odds -r zazz --totals 250,0", "under 250"),
        ("simulate --games 0", "--games"),
        ("simulate --bot optimum", "did you mean optimal?"),
    ],
)
def test_refusals(yak, command, cause):
    yak.refuses(command, 2, cause)


def test_the_bonus_adds_little_and_a_chosen_cross_more(yak):
    def expected(options=""):
        return yak(f"solve --json {options}").json["expected"]

    assert expected() - expected("--set bonus.points=0") == pytest.approx(4.13, abs=0.005)
    assert expected("--set cross=choose") - expected() == pytest.approx(12.80, abs=0.005)
