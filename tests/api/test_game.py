import pickle
from pathlib import Path

import numpy
import pytest

import yakcli


def test_the_public_names():
    assert [getattr(yakcli, name).__name__ for name in yakcli.__all__] == [
        *("BadFile", "BadInput", "Game", "Hint", "IllegalMove", "Roll", "YakError", "YakWarning"),
        *("hint", "load", "new_game", "score_roll"),
    ]
    assert not hasattr(yakcli, "nothing")


def test_it_plays_the_same_game_as_the_command(yak):
    game = yakcli.new_game(["Ann", "bot:greedy"], seed=5).apply("roll")
    yak("new Ann bot:greedy --seed 5", "roll")
    assert game.moves() == yak("moves").out.splitlines()
    assert [hint._asdict() for hint in game.hint()] == yak("hint --json").json["moves"]
    assert game.apply("score chance").to_dict() == yak("score chance --json").json
    game.save(Path("g.json"))
    assert yakcli.load("g.json").to_dict() == yak.game == game.to_dict()


def test_refusals():
    Path("notes.txt").write_text("keep me")
    with pytest.raises(yakcli.BadFile, match="not JSON"):
        yakcli.new_game().save("notes.txt")
    assert Path("notes.txt").read_text() == "keep me"
    with pytest.raises(yakcli.BadInput, match="must be a list"):
        yakcli.new_game("Ann")
    with pytest.raises(yakcli.BadInput, match="no 7"):
        yakcli.score_roll([1, 1, 7, 3, 1])


def test_a_game_takes_a_numpy_seed_and_can_go_to_another_process():
    game = yakcli.new_game(seed=numpy.int64(3)).apply("roll")
    assert (
        pickle.loads(pickle.dumps(game)).to_dict()
        == yakcli.new_game(seed=3).apply("roll").to_dict()
    )
