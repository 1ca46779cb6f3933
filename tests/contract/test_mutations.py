"""Fuzz tests: any input gets a result or a documented error, and never a traceback.

Most examples go straight to the parsers. A few go through the CLI, to check its exit codes and
its output.
"""

import io
import json
import random
import shutil
from contextlib import contextmanager
from functools import cache
from itertools import islice
from pathlib import Path

import pytest
import tomlkit
from hypothesis import strategies as st

from tests.helpers import FIRST_RULESETS, ROOT, RULESETS, Yak, play, play_out, property_test, start
from yakcli.bots.answers import BotError
from yakcli.bots.entrants import Entrant
from yakcli.bots.process import process_driver
from yakcli.core.errors import BadInput, YakError
from yakcli.engine.document import read_game, write_game
from yakcli.games.grammar import parse_request
from yakcli.games.rules_file import load_ruleset, rules_toml
from yakcli.sheets.rolls import read_rolls

FIXTURES = ROOT / "tests/fixtures/format-1"
WORDS = [
    *("roll", "hold", "release", "score", "pass", "card", "--hold", "--dice", "--at", "-d"),
    *("none", "all", "chance", "6s", "fh", "must-2", "may-d4", "d4", "d6=", "d20", "card="),
    *("left", "sum", "draw", "", "\x1b[2J", "\x00", "²", "٣"),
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
rngs = st.integers().map(random.Random)
rulesets = st.sampled_from(RULESETS)

GAME_FILES = {"rules": st.sampled_from(FIRST_RULESETS), "rng": rngs, "value": values | st.none()}
RULES_FILES = {"rules": rulesets, "rng": rngs, "value": values}
TYPED_TEXT = {"rules": rulesets, "text": texts, "other": texts}
TYPED_MOVES = {
    "rules": rulesets,
    "rng": rngs,
    "words": st.lists(st.sampled_from(WORDS), max_size=4),
    "text": texts,
}


def mutate(tree, rng, value):
    """Replace, remove, repeat or rename one entry of nested dicts and lists, at any depth."""
    while True:
        key = rng.choice(list(tree) if isinstance(tree, dict) else range(len(tree)))
        if not (tree[key] and isinstance(tree[key], dict | list) and rng.random() < 0.85):
            break
        tree = tree[key]
    kind = rng.randrange(5)
    if kind > 1:
        tree[key] = value
    elif kind == 0:
        del tree[key]
    elif isinstance(tree, list):
        tree.insert(key, rng.choice(tree))
    else:
        tree[str(value)] = tree.pop(key)


def corrupt(data, rng):
    """Replace a run of bytes with up to two random ones."""
    begin = rng.randrange(len(data))
    inserted = rng.randbytes(rng.randrange(3))
    end = begin + rng.choice([0, 1, 9, 10**6])
    return data[:begin] + inserted + data[end:]


def mutated_game(rules, rng, value):
    game = json.loads((FIXTURES / f"{rules}.json").read_text())
    del game["log"][rng.randrange(1, len(game["log"])) :]
    mutate(game, rng, value)
    data = json.dumps(game).encode()
    return corrupt(data, rng) if rng.random() < 0.2 else data


@cache
def rules_as_json(rules):
    return json.dumps(tomlkit.parse(rules_toml(rules)).unwrap())


def mutated_rules(rules, rng, value):
    data = json.loads(rules_as_json(rules))
    mutate(data, rng, value)
    text = tomlkit.dumps(data).encode()
    return corrupt(text, rng) if rng.random() < 0.2 else text


def file_of_rolls(text, other):
    return f"{text}\n{other}\na,1,1,5,3,1\n{other},{text}".encode()


def check_message(message):
    """Check that a message says something, and holds no terminal escape."""
    assert message
    assert "\x1b" not in message


@contextmanager
def may_fail_with(*codes):
    """Allow only a `YakError` with one of these exit codes and a safe message."""
    try:
        yield
    except YakError as error:
        assert error.exit_code in codes, error
        check_message(str(error))


def attempt(codes, *arguments, stdin=b""):
    """Run a command, which must exit with one of these codes and print no terminal escape."""
    result = Yak().attempt(list(arguments), stdin)
    assert result.code in codes, result
    assert "\x1b" not in result.out + result.err
    assert result.err or result.code < 2
    return result


@property_test(quick=60, slow=400, **GAME_FILES)
def test_game_files(rules, rng, value):
    with may_fail_with(4):
        game = read_game(mutated_game(rules, rng, value), check_message)
        with may_fail_with(3):
            game = play(game, "roll")
        assert json.loads(write_game(game))["players"]


@property_test(quick=10, slow=100, **GAME_FILES)
def test_game_files_through_the_cli(rules, rng, value):
    data = mutated_game(rules, rng, value)
    for command in ("show", "log", "roll"):
        attempt({0, 3, 4}, command, "-f", "-", stdin=data)


@property_test(quick=40, slow=400, **RULES_FILES)
def test_rules_files(rules, rng, value):
    Path("r.toml").write_bytes(mutated_rules(rules, rng, value))
    ruleset = None
    with may_fail_with(2):
        ruleset = load_ruleset("r.toml", warn=check_message)
    if ruleset is not None:  # Rules that load must also play and be saved.
        assert rules_toml("r.toml")
        *_, game = islice(play_out(start("r.toml"), rng), 10)
        saved = write_game(game)
        assert write_game(read_game(saved, pytest.fail)) == saved


@property_test(quick=10, slow=100, **RULES_FILES)
def test_rules_files_through_the_cli(rules, rng, value):
    Path("r.toml").write_bytes(mutated_rules(rules, rng, value))
    if attempt({0, 2}, "rules", "r.toml").code == 0:
        attempt({0}, "rules", "r.toml", "--toml")
        game = attempt({0}, "new", "-r", "r.toml", "-f", "-").out.encode()
        game = attempt({0}, "auto", "--bot", "random", "-f", "-", stdin=game).out.encode()
        attempt({0}, "show", "-f", "-", stdin=game)


@property_test(quick=60, slow=400, **TYPED_TEXT)
def test_typed_dice_and_settings(rules, text, other):
    ruleset = load_ruleset(rules)
    with may_fail_with(2):
        ruleset.score_roll(ruleset.read_roll(text))
    with may_fail_with(2):
        load_ruleset(rules, [f"{other}={text}"], warn=check_message)
    for columns in ([], other.split(",")):
        source = io.BytesIO(file_of_rolls(text, other))
        with may_fail_with(2):
            for _, roll, _ in read_rolls(source, ruleset, columns=columns, warn=check_message):
                with may_fail_with(2):
                    if isinstance(roll, BadInput):
                        raise roll
                    ruleset.read_roll(roll)


@property_test(quick=10, slow=100, **TYPED_TEXT)
def test_typed_dice_and_settings_through_the_cli(rules, text, other):
    attempt({0, 2}, "eval", "-r", rules, "--", text)
    attempt({0, 2}, "eval", "-r", rules, f"--set={other}={text}", "11111")
    rolls = file_of_rolls(text, other)
    for options in ([], ["--csv"], [f"--columns={other}"]):
        attempt({0, 2}, "eval", "-r", rules, "-i", "-", *options, stdin=rolls)


@property_test(quick=20, slow=400, dice=texts, card=texts)
def test_typed_positions(dice, card):
    attempt({0, 2}, "odds", f"--dice={dice}", f"--card={card}")


@property_test(quick=60, slow=400, **TYPED_MOVES)
def test_typed_moves(rules, rng, words, text):
    game = play(start(rules, seed=rng.randrange(99)), "roll")
    verb = rng.choice(["roll", "hold", "release", "score", "pass", "card", "amend"])
    for move in (text, " ".join([verb, *words])):
        with may_fail_with(2, 3):
            game.play(parse_request(move))


@property_test(quick=30, slow=400, **TYPED_MOVES)
def test_bot_answers(rules, rng, words, text):
    class Bot:
        entrant = Entrant("bot", "command", ())

        def ask(self, line):
            return rng.choice([text, f"{rng.choice(moves).verb} {' '.join(words)}"])

        def stop(self):
            pass

    history = play_out(start(rules, players="AB", seed=rng.randrange(99)), rng)
    for game, _ in zip(history, range(30), strict=False):
        if len(moves := game.position.legal_moves()) > 1:
            try:
                assert 0 <= process_driver(Bot())(game, moves) < len(moves)
            except BotError as error:
                assert (error.cause, "\x1b" in str(error)) == ("illegal-move", False)


@pytest.mark.parametrize("name", ["tournament.json", "results.jsonl"])
@property_test(quick=12, slow=150, rng=rngs, value=values | st.none())
def test_tournament_folders(name, rng, value):
    shutil.copytree(FIXTURES / "league", "league", dirs_exist_ok=True)
    path = Path("league", name)
    text = path.read_text()
    first, *rest = text.splitlines(keepends=True) if path.suffix == ".jsonl" else [text]
    mutate(tree := json.loads(first), rng, value)
    path.write_text("".join([json.dumps(tree), "\n", *rest]))
    attempt({0, 4}, "tournament", "report", "league")
    attempt({0, 2, 4}, "tournament", "game", "league", "1")
