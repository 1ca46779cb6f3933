"""The runner gives the same games however it plays them."""

from pathlib import Path

import msgspec
import pytest

from yakcli.bots.entrants import read_entrants
from yakcli.bots.process import BotConditions
from yakcli.bots.seated import built_in_driver
from yakcli.games.rules_file import load_ruleset
from yakcli.runner.chunks import LocalBot, seeded_chunk, split
from yakcli.runner.games import play_games
from yakcli.system.pools import Pool
from yakcli.system.progress import WorkDone


def chunks(bots, rules="yakzee", settings=(), games=6, size=4):
    conditions = BotConditions(msgspec.json.encode(load_ruleset(rules, settings).rules), 30, 30)
    for numbers in split(range(games), size):
        yield seeded_chunk(conditions, bots, 1, numbers, recorded=size, stops_at_forfeit=True)


@pytest.mark.parametrize("seats", [1, 3])
@pytest.mark.parametrize(
    ("rules", "settings"), [("yakzee", []), ("zazz", []), ("zazz", ["finish=round"])]
)
def test_batches_are_the_engines_games(monkeypatch, rules, settings, seats):
    bots = read_entrants(["random", "greedy", "optimal"][:seats])
    batched = list(play_games(chunks(bots, rules, settings), Pool()))
    monkeypatch.setattr("yakcli.runner.games.simulator_for", lambda ruleset: None)
    stepped = play_games(chunks(bots, rules, settings), Pool())
    for ours, engines in zip(batched, stepped, strict=True):
        assert [*map(list, ours.totals)] == [*map(list, engines.totals)]
        assert ours.choices == engines.choices
        assert seats > 1 or ours.turns.tolist() == engines.turns.tolist()


def test_progress_counts_each_game_across_chunks():
    reports = []
    done = WorkDone(lambda *report: reports.append(report), "Trying", 6)
    list(play_games(chunks([LocalBot("mine", built_in_driver("easy", 0))]), Pool(), done))
    assert list(dict.fromkeys(reports)) == [("Trying", games, 6) for games in range(1, 7)]


def test_a_host_takes_more_seeds_than_a_pipe_holds_and_stops_at_a_forfeit():
    Path("tired.py").write_text(
        "answers = iter(range(30))\n"
        "def choose(position):\n"
        "    next(answers)\n"
        "    return position['moves'][0]['move']\n"
    )
    bots = read_entrants(["tired.py"])
    (played,) = play_games(chunks(bots, "yahtzee", games=10_000, size=10_000), Pool())
    assert [(game, each.cause) for game, (each,) in played.forfeits.items()] == [(2, "crash")]
    assert [len(choices) for choices in played.choices[0][:4]] == [13, 13, 4, 0]
