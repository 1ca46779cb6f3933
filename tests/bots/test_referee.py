"""The referee plays the same game whether or not it keeps the log."""

import pytest

from tests.helpers import RULESETS, start
from yakcli.bots.referee import play_refereed
from yakcli.bots.seated import built_in_driver


@pytest.mark.parametrize("rules", RULESETS)
@pytest.mark.parametrize("players", ["A", "AB"])
def test_a_game_without_its_log_is_the_same_game(rules, players):
    opening = start(rules, players=players, seed=7)
    drivers = [built_in_driver("random", seat) for seat in range(len(players))]
    logged, choices, _ = play_refereed(opening, drivers)
    unlogged, same_choices, _ = play_refereed(opening, drivers, keeps_log=False)
    assert (unlogged.position, same_choices, unlogged.last) == (logged.position, choices, None)
    if len(players) == 1:
        turns = {step.before.position.turn for step in logged.steps()}
        assert unlogged.position.solitaire_turns == len(turns)
