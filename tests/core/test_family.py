"""A family that overrides nothing optional plays by commands, in a pipe and in a tournament."""

import sys
from pathlib import Path

import pytest

from tests.helpers import shell

# Each player takes 1 or 2 points, and the first to have 3 wins. This runs as a yak of its own.
FAMILY = """\
from yakcli.cli import main
from yakcli.core.family import Position, Ruleset
from yakcli.core.moves import NO_CHANCE, Move, Verb
from yakcli.games.families import FAMILIES, Family

class Take(Move, frozen=True):
    verb = "take"
    points: int
    arguments = property(lambda self: (str(self.points),))

class Taking(Position, frozen=True):
    totals: tuple
    turns: int = 0
    seat = property(lambda self: None if max(self.totals) >= 3 else self.turns % 2)
    turn = property(lambda self: (1, self.turns % 2, self.turns // 2 + 1))
    legal_moves = lambda self: [] if self.seat is None else [Take(1), Take(2)]
    resolve_chance = lambda self, move, given, seed: NO_CHANCE

    def after(self, move, chance):
        totals = list(self.totals)
        totals[self.seat] += move.points
        return Taking(tuple(totals), self.turns + 1)

class TakingRuleset(Ruleset):
    start = lambda self, players: Taking((0,) * players)

FAMILIES["taking"] = Family((Verb("take", "Take.", arguments="N"),), "__main__:TakingRuleset")
main()
"""


@pytest.fixture
def run():
    Path("family.py").write_text(FAMILY)
    Path("taking.toml").write_text('family = "taking"')
    return lambda script: shell(f'yak() {{ "{sys.executable}" family.py "$@"; }}; {script}')


def test_it_plays_with_its_own_verb(run):
    result = run("yak new Ann bot:random -r taking -f g.json; yak take 2 -f g.json")
    assert ("Ann chose take 2" in result.out, "Next: yak take" in result.out) == (True, True)
    game = run("yak new A B -r taking | yak take 2 | yak take 2 | yak take 1").json
    assert (game["winners"], [player["total"] for player in game["players"]]) == (["A"], [3, 2])


def test_it_plays_a_tournament(run):
    report = run("yak tournament run random random -r taking --games 6 -j 1 --out t --json").json
    assert [(player["games"], player["forfeits"]) for player in report["standings"]] == [(6, 0)] * 2


@pytest.mark.slow
def test_what_it_lacks_is_refused_by_name(run):
    run("yak new A B -r taking -f g.json")
    for command, code, cause in (
        ("take 5", 3, "give take 1 or take 2"),
        ("roll", 3, "taking has no move roll"),
        ("hint", 2, "the coach cannot rank moves for taking"),
        ("amend A 1 2", 3, "has no score pad"),
        ("player add C", 3, "nobody can join"),
    ):
        result = run(f"yak {command} -f g.json")
        assert (result.code, cause in result.err) == (code, True), result.err


def test_it_gets_a_balance_report_from_random_play(run):
    report = run("yak balance -r taking --games 40 --seed 1 --json").json
    assert (report["bot"], sum(report["seats"])) == ("random", pytest.approx(1))
