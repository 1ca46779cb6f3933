"""Files of format 2, which every later version must open. They are never regenerated.

`answers/` holds version 1.1.0's output for each file.
"""

import json
import shutil
from pathlib import Path

import pytest

from tests.contract import stored_files
from tests.helpers import ROOT

FIXTURES = ROOT / "tests/fixtures/format-2"


@pytest.fixture(autouse=True)
def copy_fixtures(tmp_path):
    shutil.copytree(FIXTURES, tmp_path, dirs_exist_ok=True)


@pytest.mark.parametrize("name", stored_files.stems(FIXTURES, "games/*.json"))
def test_a_game_loads_unchanged_and_can_be_continued(yak, name):
    stored_files.check_game(yak, name, format_=2)


@pytest.mark.parametrize(
    ("name", "left_out"),
    [("rolled", "one move"), ("played-on", "five moves"), ("all-left", "two moves")],
)
def test_a_turn_that_went_to_a_full_card_is_left_out(yak, name, left_out):
    """Ann rolled with a full card. In `played-on` she left, and a later turn was amended."""
    stored = stored_files.read_json(shutil.copy(f"full-card/{name}.json", "g.json"))
    shown = yak("show --json")
    assert f"leaving out that turn's {left_out}" in shown.err
    cards = {player["name"]: player["card"] for player in shown.json["players"]}
    assert all(cards[player["name"]] == player["card"] for player in stored["players"])
    if not stored["over"]:
        yak("auto --bot greedy --to-end")
        saved = yak("show --json")
        assert (saved.json["over"], saved.err) == (True, "")
    assert shown.json["over"] == stored["over"]


def test_any_other_throw_out_of_turn_is_still_damage(yak):
    stored = stored_files.read_json("full-card/rolled.json")
    stored["log"][-1]["player"] = "Bob"
    Path("g.json").write_text(json.dumps(stored))
    yak.refuses("show", 4, "its log breaks the rules", "not that of 'Bob'")


@pytest.mark.parametrize("name", ["house", "forced", "short"])
def test_a_rules_file_means_the_same(yak, name):
    stored_files.check_rules(yak, name)


@pytest.mark.parametrize("has_index", [True, False])
def test_a_history_is_complete_and_recognizes_its_games(yak, has_index):
    stored_files.check_history(yak, has_index)


def test_practice_resumes_from_its_saved_progress(yak):
    stored_files.check_practice(yak, "--player Ann -r rules/house.toml", "--player Ann -r yakzee")


@pytest.mark.parametrize(
    "name", [pytest.param("league", marks=pytest.mark.slow), "timeouts", "gauntlet", "sprt"]
)
def test_a_tournament_reports_replays_and_resumes(yak, name):
    stored_files.check_tournament(yak, name, replay_every=17)


def test_a_roster_means_the_same(yak):
    add = "tournament add league --roster bots/roster.toml --directory bots --jobs 1 --json"
    added = yak(add)
    assert "replacing Ben, whose" in added.err  # The league has another Ben, and the same Ann.
    assert len(added.json["standings"]) == 4
