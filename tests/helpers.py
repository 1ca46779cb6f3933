import io
import json
import os
import shlex
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import pytest

from yakcli.cli.app import run
from yakcli.core.family import Seat
from yakcli.engine.game import new_game
from yakcli.games.grammar import parse_request
from yakcli.games.rules_file import load_ruleset

ROOT = Path(__file__).parent.parent
FIRST_RULESETS = ["yakzee", "yahtzee", "yatzy", "zazz", "zazz-1963", "zazz-cards", "zazz-combat"]
RULESETS = ["yakzee", "maxi-yatzy", "yacht", *FIRST_RULESETS[1:]]


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Yak:
    def attempt(self, command, stdin=b""):
        arguments = shlex.split(command) if isinstance(command, str) else command
        out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8") for _ in range(2))
        given = io.TextIOWrapper(io.BytesIO(stdin), "utf-8")
        with patch.multiple(sys, stdin=given, stdout=out, stderr=err):
            code = run(arguments)
        err.flush()
        return Result(code, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())

    def __call__(self, *commands, stdin=b""):
        """Run commands that must succeed, and return the last one's result."""
        for command in commands:
            result = self.attempt(command, stdin)
            assert result.code == 0, f"{command}: {result.err}"
        return result

    def refuses(self, command, code, *causes):
        """The command must fail with this code and these words, and change nothing."""
        saved = Path("g.json")
        before = saved.exists() and saved.read_bytes()
        result = self.attempt(command)
        assert (result.code, result.out) == (code, ""), result
        for cause in causes:
            assert cause in result.err
        assert 1 <= len(result.err.splitlines()) <= 2
        assert (saved.exists() and saved.read_bytes()) == before
        return result

    @property
    def game(self):
        return json.loads(Path("g.json").read_text())


def shell(script, **options):
    """Run a script in real processes, with no terminal."""
    done = subprocess.run(
        ["bash", "-c", script],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        **{"timeout": 240, **options},
    )
    return Result(done.returncode, done.stdout, done.stderr)


def start(rules="yakzee", *settings, players=("Ann",), seed=1):
    return new_game(load_ruleset(rules, settings), [Seat(name) for name in players], seed)


def play(game, *moves):
    for move in moves:
        game = game.play(parse_request(move))
    return game


def play_out(game, random):
    """Every position of a game of random legal moves."""
    yield game
    while not game.over:
        game = play(game, random.choice(game.position.legal_moves()).text)
        yield game


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value


def need(*programs):
    """Skip for want of a program, except in CI, where every test must run."""
    for program in programs:
        if not shutil.which(program):
            lacking = pytest.fail if os.environ.get("YAK_TESTS_MUST_RUN") else pytest.skip
            lacking(f"{program} is not installed")
