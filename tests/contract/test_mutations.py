"""Whatever is thrown at a parser, the answer is a documented exit code and never a traceback."""

import json
import random
import shutil
from pathlib import Path

import pytest
import tomlkit
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.helpers import FIRST_RULESETS, ROOT, RULESETS, Yak, play_out, start
from yakcli.bots.process import BotFault
from yakcli.bots.referee import external
from yakcli.games.rules_file import rules_toml

FIXTURES = ROOT / "tests/fixtures/format-1"
WORDS = [
    *[
        "roll",
        "hold",
        "release",
        "score",
        "pass",
        "card",
        "--hold",
        "--dice",
        "--at",
        "-d",
        "none",
        "all",
        "chance",
        "6s",
        "fh",
        "must-2",
    ],
    *(
        "may-d4",
        "d4",
        "d6=",
        "d20",
        "card=",
        "left",
        "sum",
        "draw",
        "",
        "\x1b[2J",
        "\x00",
        "²",
        "٣",
    ),
    *("0", "1", "6", "66", "134", "20", "-1", "1e9", "9" * 5000, *",;-[](){}=:\"'⚀.\t"),
]
texts = st.text(max_size=12) | st.builds(
    str.join, st.sampled_from([" ", "", ","]), st.lists(st.sampled_from(WORDS), max_size=8)
)
scalars = st.integers(-1, 21) | st.sampled_from([True, False, 1.5, 2**63, 10**4, *WORDS]) | texts
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(texts, inner, max_size=2),
    max_leaves=4,
)
seeds = st.integers().map(random.Random)


def mutate(tree, dice, value):
    """Replace, remove, repeat or rename something, at any depth."""
    while True:
        key = dice.choice(list(tree) if isinstance(tree, dict) else range(len(tree)))
        if not (tree[key] and isinstance(tree[key], dict | list) and dice.random() < 0.85):
            break
        tree = tree[key]
    kind = dice.randrange(5)
    if kind > 1:
        tree[key] = value
    elif kind == 0:
        del tree[key]
    elif isinstance(tree, list):
        tree.insert(key, dice.choice(tree))
    else:
        tree[str(value)] = tree.pop(key)


def garble(data, dice):
    at = dice.randrange(len(data))
    return (
        data[:at] + dice.randbytes(dice.randrange(3)) + data[at + dice.choice([0, 1, 9, 10**6]) :]
    )


def attempt(codes, *arguments, stdin=b""):
    result = Yak().attempt(list(arguments), stdin)
    assert result.code in codes, result
    assert "\x1b" not in result.out + result.err
    assert result.err or result.code < 2
    return result


@given(st.sampled_from(FIRST_RULESETS), seeds, values | st.none())
@settings(max_examples=400)
def test_game_files(rules, dice, value):
    game = json.loads((FIXTURES / f"{rules}.json").read_text())
    del game["log"][dice.randrange(1, len(game["log"])) :]
    mutate(game, dice, value)
    data = json.dumps(game).encode()
    data = garble(data, dice) if dice.random() < 0.2 else data
    for command in ("show", "log", "roll"):
        attempt({0, 3, 4}, command, "-f", "-", stdin=data)


@given(st.sampled_from(RULESETS), seeds, values)
@settings(max_examples=400)
def test_rules_files(rules, dice, value):
    data = tomlkit.parse(rules_toml(rules)).unwrap()
    mutate(data, dice, value)
    text = tomlkit.dumps(data).encode()
    Path("r.toml").write_bytes(garble(text, dice) if dice.random() < 0.2 else text)
    if attempt({0, 2}, "rules", "r.toml").code == 0:
        attempt({0}, "rules", "r.toml", "--toml")
        game = attempt({0}, "new", "-r", "r.toml", "-f", "-").out.encode()
        game = attempt({0}, "auto", "--bot", "random", "-f", "-", stdin=game).out.encode()
        attempt({0}, "show", "-f", "-", stdin=game)


@given(st.sampled_from(RULESETS), texts, texts)
@settings(max_examples=400)
def test_typed_dice_and_settings(rules, text, other):
    attempt({0, 2}, "eval", "-r", rules, "--", text)
    attempt({0, 2}, "eval", "-r", rules, f"--set={other}={text}", "11111")
    attempt({0, 2}, "odds", f"--dice={text}", f"--card={other}")
    rolls = f"{text}\n{other}\na,1,1,5,3,1\n{other},{text}".encode()
    for options in ([], ["--csv"], [f"--columns={other}"]):
        attempt({0, 2}, "eval", "-r", rules, "-i", "-", *options, stdin=rolls)


@given(st.sampled_from(RULESETS), seeds, st.lists(st.sampled_from(WORDS), max_size=4), texts)
@settings(max_examples=400)
def test_bot_answers(rules, dice, words, text):
    class Bot:
        def ask(self, line):
            return dice.choice([text, f"{dice.choice(moves).verb} {' '.join(words)}"])

        def stop(self):
            pass

    history = play_out(start(rules, players="AB", seed=dice.randrange(99)), dice)
    for game, _ in zip(history, range(30), strict=False):
        if len(moves := game.position.legal_moves()) > 1:
            try:
                assert 0 <= external(Bot())(game, moves) < len(moves)
            except BotFault as fault:
                assert (fault.cause, "\x1b" in str(fault)) == ("illegal-move", False)


@pytest.mark.parametrize("name", ["tournament.json", "results.jsonl"])
@given(dice=seeds, value=values | st.none())
@settings(max_examples=150)
def test_tournament_folders(name, dice, value):
    shutil.copytree(FIXTURES / "league", "league", dirs_exist_ok=True)
    path = Path("league", name)
    first, *rest = path.read_text().splitlines(True) if name.endswith("l") else [path.read_text()]
    mutate(tree := json.loads(first), dice, value)
    path.write_text("".join([json.dumps(tree), "\n", *rest]))
    attempt({0, 4}, "tournament", "report", "league")
    attempt({0, 2, 4}, "tournament", "game", "league", "1")
