"""The scorecard's fast player of functions, against the referee."""

import json
import random

import pytest

from tests.helpers import POKER, RULESETS
from yakcli.bots.scorecard import ScorecardPlayer
from yakcli.bots.solitaire import Failure, FunctionPlayer
from yakcli.games.rules_file import load_ruleset

VARIANTS = [(name, []) for name in RULESETS if "zazz" not in name] + [
    ("yakzee", POKER),
    ("yakzee", ["rounds=3", "throws=5"]),
    ("yakzee", ["throws=1", "cross=choose"]),
    ("yakzee", ["tricks.full-house.first_throw=5"]),
    ("yahtzee", ["fill=in-order"]),
    ("yahtzee", ["joker=free", "rounds=2"]),
]


def wreck(value):
    """Empty every list and dict within a value."""
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            wreck(part)
        value.clear()


def record(player_class, ruleset, games):
    """Return all that happens in games of a bot that wrecks its dicts and respells some moves."""
    events, chooser = [], random.Random(1)

    def choose(position):
        text = json.dumps(position)
        assert position == json.loads(text)  # It holds no tuple.
        moves, dice = position["moves"], position["turn"]["dice"]
        face = max(dice, key=dice.count)
        alike = [move for move in moves if move.get("hold") == [face] * dice.count(face)]
        move = chooser.choice(alike if alike and chooser.random() < 0.8 else moves)["move"]
        events.append(text)
        wreck(position)
        return chooser.choices(
            [move, f" {move}\n", move.replace(" ", "  "), None], [500, 50, 50, 1]
        )[0]

    player = player_class(ruleset, "bot", choose, events.append)
    for seed in range(games):
        events.append(player.play(seed))
    return events


@pytest.mark.parametrize(("rules", "settings"), VARIANTS)
@pytest.mark.parametrize("games", [25, pytest.param(400, marks=pytest.mark.slow)])
def test_it_sends_and_plays_exactly_what_the_referee_does(rules, settings, games):
    ruleset = load_ruleset(rules, settings)
    wanted = record(FunctionPlayer, ruleset, games)
    assert record(ScorecardPlayer, ruleset, games) == wanted
    assert games < 400 or any(isinstance(event, Failure) for event in wanted)
