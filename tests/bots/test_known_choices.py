"""Seats whose choices are known beforehand are played faster, with the same result."""

import random

import pytest

from yakcli.bots.referee import play_refereed, scripted_driver
from yakcli.core.family import Seat
from yakcli.engine.game import new_game
from yakcli.games.rules_file import load_ruleset

SEATS = [Seat("Ann"), Seat("Bob")]


def random_game(ruleset, seed):
    pick = random.Random(seed).randrange
    opening = new_game(ruleset, SEATS, seed)
    return opening, *play_refereed(opening, [lambda game, moves: pick(len(moves))] * 2)[:2]


@pytest.mark.parametrize("known_seat", [0, 1])
@pytest.mark.parametrize(
    ("preset", "settings"),
    [
        ("yakzee", []),
        ("yakzee", ["throws=1", "rounds=3"]),
        ("yakzee", ["fill=in-order"]),
        ("yahtzee", ["faces=[6,6,6,6,5,4,3,2,1]", "sides=9"]),  # This makes many jokers.
        ("zazz", ["cards.mode=combat"]),
    ],
)
def test_known_choices_give_the_same_game(preset, settings, known_seat):
    ruleset = load_ruleset(preset, settings)
    for seed in range(15):
        opening, expected, choices = random_game(ruleset, seed)
        drivers = [scripted_driver(own) for own in choices]
        drivers[known_seat] = None
        game, used, forfeits = play_refereed(opening, drivers, {known_seat: choices[known_seat]})
        assert (game.position, used, forfeits) == (expected.position, choices, [])


def test_a_forfeit_leaves_later_known_choices_unused():
    opening, _, (ann, bob) = random_game(load_ruleset("yakzee"), 1)
    slow = play_refereed(opening, [scripted_driver(ann), scripted_driver(bob[:5])])
    fast = play_refereed(opening, [None, scripted_driver(bob[:5])], {0: ann})
    assert 0 < len(fast[1][0]) < len(ann)
    assert (fast[0].position, *fast[1:]) == (slow[0].position, *slow[1:])
