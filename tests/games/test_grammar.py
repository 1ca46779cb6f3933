"""One grammar serves the commands, the line mode and the library."""

import shlex

import pytest

import yakcli
from yakcli.core.moves import MoveRequest
from yakcli.games.grammar import parse_request

LINES = [
    *("roll --dice 66612", "hold --at 1 2", "release 6", "roll --hold 6,6 -d 123", "score chance"),
    *("score yahtzee 50", "score full house --dice 33322", "score fours 20 --extra"),
    *("amend 'Ann Lee' chance 20", "amend 'Ann Lee' full house --to three of a kind --round=1"),
    *("player add Cy", "player rename 'Ann Lee' Ann", "undo 2", "redo", "player drop Bob"),
]


def test_the_same_lines_play_the_same_game_everywhere(yak):
    game = yakcli.new_game(["Ann Lee", "Bob"], rules="yahtzee", seed=1)
    for file in ("g.json", "lines.json"):
        yak(f"new 'Ann Lee' Bob -r yahtzee --seed 1 -f {file}")
    for line in LINES:
        game = game.apply(line)
        yak(shlex.split(line.replace("three of a kind", "3k")))
    yak("play -f lines.json", stdin="\n".join(LINES).encode())
    assert game.totals == {"Ann Lee": 33, "Cy": 0}
    assert game.to_dict() == yak("show --json").json == yak("show --json -f lines.json").json


@pytest.mark.parametrize(
    ("text", "request_"),
    [
        ('"roll --hold 6,6"', MoveRequest("roll", (), {"--hold": "6,6"})),
        ("yak HOLD --at 1 3", MoveRequest("hold", ("1", "3"), {"--at": ""})),
        ("roll -d 1 2 --hold=6 6", MoveRequest("roll", (), {"--dice": "1 2", "--hold": "6 6"})),
        ("amend O'Neil ones 3", MoveRequest("amend", ("O'Neil", "ones", "3"))),
    ],
)
def test_a_line_is_a_verb_words_and_options(text, request_):
    assert parse_request(text) == request_
