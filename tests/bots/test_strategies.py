import json
from pathlib import Path

import pytest

from tests.helpers import RULESETS, play, posix_only, start
from yakcli.bots.entrants import read_entrants, read_roster
from yakcli.bots.seated import choose, play_seated
from yakcli.bots.strategies import _STRATEGIES, BotStrategy
from yakcli.core.errors import BadInput


def test_an_unknown_strategy_is_an_error_even_with_one_legal_move():
    with pytest.raises(BadInput, match="no built-in bot 'wizard'"):
        choose("wizard", start())


def test_a_registered_strategy_plays_everywhere_without_a_batch(yak, monkeypatch):
    last = BotStrategy(summary="the last", choose=lambda game, _: game.position.legal_moves()[-1])
    monkeypatch.setitem(_STRATEGIES, "latest", last)
    assert {"name": "latest", "plays": "the last"} in yak("bot list --json").json
    assert "latest\tthe last" in yak(["__complete", "zsh", "auto", "--bot", "la"]).out
    log = yak("new", "auto --bot latest --json").json["log"]
    assert [entry["move"] for entry in log[:3]] == ["roll", *["roll --hold none"] * 2]
    assert yak("simulate --bot latest --games 20 --seed 1 --jobs 1 --json").json["mean"] < 100
    run = yak("tournament run latest optimal --games 10 --jobs 1 --seed 1 --out t --json").json
    assert [each["name"] for each in run["standings"]] == ["optimal", "latest"]


@pytest.mark.parametrize(
    "rules",
    [
        *([name] for name in RULESETS),
        ["yakzee", "throws=1"],
        ["zazz-cards", "dice.d20.sides=100", "dice.d12.sides=100"],  # Too large for the coach.
    ],
    ids=" ".join,
)
def test_easy_plays_any_rules_and_repeats_for_a_seed(rules):
    def moves(seed):
        game = play_seated(start(*rules, players="AB", seed=seed), stand_in="easy")
        return [(step.move, step.chance) for _, step in game.plays()]

    assert moves(1) == moves(1) != moves(2)


def test_easy_scores_clearly_between_random_and_greedy(yak):
    assert 90 < yak("simulate --bot easy --games 200 --seed 1 --jobs 1 --json").json["mean"] < 125


@pytest.mark.parametrize(
    ("dice", "moves"),
    [
        ("23456", {"score large-straight"}),
        ("44444", {"score yahtzee"}),
        ("25556", {"roll --hold 5,5,5", "roll --hold 5,5", "score twos"}),
    ],
)
def test_easy_is_careless_but_sees_a_big_trick(dice, moves):
    games = (play(start("yahtzee", seed=seed), f"roll -d {dice}") for seed in range(30))
    assert {choose("easy", game).text for game in games} == moves


def own_program(folder):
    """Write a program called easy, and return its folder."""
    program = Path(folder, "easy")
    program.parent.mkdir()
    program.write_text("#!/bin/sh\nwhile read -r line; do echo pass; done\n")
    program.chmod(0o755)
    return str(program.parent.absolute())


@posix_only("a script without an extension")
def test_a_users_own_easy_is_not_hidden(yak, monkeypatch):
    assert read_entrants(["easy"])[0].built_in == "easy"
    folder = own_program("bin")
    Path("class.toml").write_text(
        f'bots.a = {{ command = "easy", environment = {{ PATH = "{folder}" }} }}\n'
        'bots.b = { command = "easy", folder = "bin" }\n'
        'bots.easy = { command = "greedy" }\n'
    )
    assert [bot.built_in for bot in read_roster("class.toml").bots] == [None, None, "greedy"]
    monkeypatch.setenv("PATH", folder, prepend=":")
    assert [bot.built_in for bot in read_entrants(["easy", "bot:easy"])] == [None, "easy"]


@pytest.mark.parametrize("name", ["easy", "Easy"])
def test_an_entrant_called_easy_stays_itself_when_it_is_entered_again(yak, name):
    yak(f"tournament run {name}=greedy random --games 2 --jobs 1 --seed 1 --out t")
    yak.attempt("tournament add t easy --jobs 1")
    stored = json.loads(Path("t/tournament.json").read_text())
    assert {bot["command"][0] for bot in stored["bots"]} == {"greedy", "random"}
