"""A results log is taken only by the tournament that made it."""

import json
import shutil
from pathlib import Path

import pytest

from tests.bots.helpers import log_of
from tests.helpers import ROOT
from tests.tournament.helpers import slow

RUN = "tournament run --seed 1 --jobs 1 --games 4"
LOG = Path("t/results.jsonl")


def assert_refused(yak, cause):
    LOG.write_bytes(log := LOG.read_bytes() + b'{"torn')
    for asked in ("report t", "resume t", "game t 1"):
        yak.refuses(f"tournament {asked}", 4, "from another run", cause, "move this one away")
        assert log_of("t") == log


@pytest.mark.parametrize(
    ("ours", "theirs", "cause"),
    [
        ("", "--seed 2", "line 1 shows: its dice do not come from the seed 1"),
        ("", "--set throws=2", "rules"),
        *slow(
            ("", "-r zazz-cards", "rules"),
            ("-r zazz", "-r zazz --set target=30", "rules"),
            ("", "--fresh-dice", "line 2 shows: it should be of match 1, deal 1"),
            ("--fresh-dice", "", "line 2 shows: it should be of match 1, deal 2"),
            ("", "--games 6", "line 5 shows: it comes after the tournament's last game"),
            ("random", "random --games 2", "line 3 shows: it should be a game of greedy, random"),
            ("random", "random --games 6", "line 5 shows"),
            ("random", "random --seats 3", "line 1 shows"),
            ("random", "random --pairing knockout", "line 1 shows"),
        ),
    ],
)
def test_the_log_of_another_run_is_refused(yak, ours, theirs, cause):
    yak(f"{RUN} greedy random {ours} --out t", f"{RUN} greedy random {theirs} --out other")
    own = log_of("t")
    LOG.write_bytes(log_of("other"))
    assert_refused(yak, cause)
    LOG.rename("away.jsonl")
    yak("tournament resume t --jobs 1")
    assert log_of("t") == own


@pytest.mark.parametrize(("key", "value"), [("seed", 2), ("games", 2), ("fresh_dice", True)])
def test_a_folder_of_the_first_release_is_checked_too(yak, key, value):
    shutil.copytree(ROOT / "tests/fixtures/format-1/league", "t")
    settings = Path("t/tournament.json")
    settings.write_text(json.dumps({**json.loads(settings.read_text()), key: value}))
    assert_refused(yak, "line")


@pytest.mark.slow
def test_a_rule_that_seldom_counts_shows_in_the_highest_totals(yak):
    run = f"{RUN} random random --games 200 --seed 3"
    yak(f"{run} --out t", f"{run} --set tricks.yakzee.points=500 --out other")
    assert log_of("t").splitlines()[:90] == log_of("other").splitlines()[:90]
    LOG.write_bytes(log_of("other"))
    assert_refused(yak, "rules")


def test_a_shorter_run_that_begins_alike_is_finished(yak):
    yak(f"{RUN} greedy random --out t", f"{RUN} greedy random --games 2 --out other")
    own = log_of("t")
    LOG.write_bytes(log_of("other"))
    yak("tournament resume t --jobs 1")
    assert log_of("t") == own


def test_damage_spoils_no_game_before_it(yak):
    game = yak(f"{RUN} greedy random --out t", "tournament game t 1").out
    LOG.write_bytes(log_of("t").replace(b'{"game":3', b""))
    assert yak("tournament game t 1").out == game
    yak.refuses("tournament game t 4", 4, "damaged at line 3", "Remove that line")
