import pytest

from tests.helpers import start
from yakcli.bots.seated import choose
from yakcli.bots.strategies import _STRATEGIES, Strategy
from yakcli.core.errors import BadInput


def test_an_unknown_strategy_is_an_error_even_with_one_legal_move():
    with pytest.raises(BadInput, match="no built-in bot 'wizard'"):
        choose("wizard", start())


def test_a_registered_strategy_plays_everywhere_without_a_batch(yak, monkeypatch):
    last = Strategy(summary="the last", choose=lambda game, _: game.position.legal_moves()[-1])
    monkeypatch.setitem(_STRATEGIES, "last", last)
    assert {"name": "last", "plays": "the last"} in yak("bot list --json").json
    assert "last\tthe last" in yak(["__complete", "zsh", "auto", "--bot", "la"]).out
    log = yak("new", "auto --bot last --json").json["log"]
    assert [entry["move"] for entry in log[:3]] == ["roll", *["roll --hold none"] * 2]
    assert yak("simulate --bot last --games 20 --seed 1 --jobs 1 --json").json["mean"] < 100
    run = yak("tournament run last optimal --games 10 --jobs 1 --seed 1 --out t --json").json
    assert [each["name"] for each in run["standings"]] == ["optimal", "last"]
