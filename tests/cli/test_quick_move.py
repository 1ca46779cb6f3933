"""The quick parser reads a move exactly as Typer does, or leaves it to Typer."""

from random import Random
from types import SimpleNamespace

import pytest

from tests.bots.helpers import slow
from yakcli.cli.quick_move import MoveCommand, parse_move_command
from yakcli.cli.registry import run_command
from yakcli.games.grammar import MOVE_VERBS

WORDS = ["6", "1", "6,6", "d8=3", "sixes", "full house", "g.json", "", "-", "-1", "--", "-h"]
FLAGS = ["-f", "--file", "--json", "-fg.json", "--dice=66612", "-d", "--hold", "--unknown"]


@pytest.mark.parametrize("count", [600, slow(5000)])
@pytest.mark.parametrize("verb", MOVE_VERBS)
def test_it_agrees_with_typer(verb, count, monkeypatch, capsys):
    by_typer = []

    def record(file, as_json, change):
        request = change(SimpleNamespace(play=lambda request: request))
        by_typer.append(MoveCommand(request, file, bool(as_json)))

    monkeypatch.setattr("yakcli.cli.commands.moves.change_game", record)
    tokens = WORDS + FLAGS + [option.flag for option in MOVE_VERBS[verb].options]
    random = Random(1)
    lines = {(verb, *random.choices(tokens, k=random.randrange(6))) for _ in range(count)}
    by_quick_parser = []
    for line in sorted(lines):
        if move := parse_move_command(list(line)):
            by_quick_parser.append(move)
            assert run_command(list(line)) == 0
    assert len(by_quick_parser) > 5
    assert by_quick_parser == by_typer
    assert capsys.readouterr() == ("", "")  # Typer had no help or warning to print.


@pytest.mark.parametrize(
    "line", ["roll", "roll --hold 6 6 -d 1 2 3 -f g.json --json", "score full house --extra"]
)
def test_ordinary_moves_are_taken(line):
    assert parse_move_command(line.split())
