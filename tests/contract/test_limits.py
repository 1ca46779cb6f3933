"""Each limit, just under and just over. The limit on a bot's answer is tested in tests/bots."""

import json
from pathlib import Path

import pytest

SAVED = Path("g.json")


@pytest.mark.parametrize(
    ("template", "limit", "cause"),
    [
        (lambda n: " ".join(f"P{seat}" for seat in range(n)), 16, "1 to 16 players"),
        (lambda n: f"--rounds {n}", 20, "from 1 to 20"),
        (lambda n: f"-r zazz --set target={n}", 10_000, "from 1 to 10000"),
        (lambda n: "é" * n, 40, "1 to 40 characters"),
        (lambda n: f"--seed {n}", 2**53 - 1, "2^53 - 1"),
        (lambda n: f"--set dice={n}", 8, "from 1 to 8"),
        (lambda n: f"--set sides={n}", 20, "from 2 to 20"),
        (
            lambda n: "".join(f" --set 'tricks.t{t}={{any=true,points=1}}'" for t in range(12, n)),
            32,
            "1 to 32",
        ),
        (lambda n: f"-r zazz-cards --set cards.deck.may-1={n - 45}", 500, "at most 500"),
    ],
)
def test_setups(yak, template, limit, cause):
    yak.refuses(f"new {template(limit + 1)}", 2, cause)
    assert yak(f"new {template(limit)}", "roll --json").json["log"]


def test_the_shortest_name(yak):
    yak.refuses("new ''", 2, "1 to 40 characters")
    assert yak("new A --json").json["turn"]["player"] == "A"


def test_a_game_file(yak):
    game = yak("new --json").out.encode()
    SAVED.write_bytes(game.ljust(16 * 2**20 + 1))
    yak.refuses("show", 4, "16 MiB")
    SAVED.write_bytes(game.ljust(16 * 2**20))
    assert yak("show --json").out.encode() == game
    SAVED.write_text(json.dumps({**yak.game, "note": "x" * (16 * 2**20 - len(game) - 20)}))
    yak.refuses("roll", 4, "would pass the limit")


def test_a_rules_file(yak):
    Path("r.toml").write_text('extends = "zazz"\n#'.ljust(2**20 + 1))
    yak.refuses("new -r r.toml", 2, "1 MiB")
    Path("r.toml").write_text('extends = "zazz"\n#'.ljust(2**20))
    assert yak("new -r r.toml --json").json["rules"]["target"] == 250


@pytest.mark.parametrize("header", ["", "dice,note\n"])
def test_a_line_of_rolls(yak, header):
    lines = [f"{digit * 5},".ljust(size) for digit, size in (("1", 2**16), ("2", 2**16 + 1))]
    rolls = header + "\n".join([*lines, "3" * 10**6, "44444,"])
    result = yak.attempt("eval -i - --trick chance", stdin=rolls.encode())
    assert (result.code, result.out, result.err.count("64 KiB")) == (2, "5\n20\n", 2)


@pytest.mark.parametrize("depth", [40, 20_000])
def test_nesting(yak, depth):
    nest = "[" * depth + "]" * depth
    SAVED.write_text(yak("new --json").out.replace("{", f'{{"note": {nest},', 1))
    yak.refuses("roll", 4, "nested too deeply")
    for text in (f"a = {nest}", "a." * depth + "a = 1", f"[{'a.' * depth}a]"):
        Path("r.toml").write_text(text)
        yak.refuses("rules r.toml", 2, "nested too deeply")
    line = f'{{"dice": "11111", "note": {nest}}}'
    assert "nested too deeply" in yak.attempt("eval -i -", stdin=line.encode()).err
