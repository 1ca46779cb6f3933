"""Files of format 2, which every later version must open. They are never regenerated.

`answers/` holds version 1.1.0's output for each file.
"""

import json
import shutil
from pathlib import Path

import pytest

from tests.bots.helpers import log_of
from tests.contract.comparing import contains
from tests.helpers import ROOT

FIXTURES = ROOT / "tests/fixtures/format-2"


@pytest.fixture(autouse=True)
def copy_fixtures(tmp_path):
    shutil.copytree(FIXTURES, tmp_path, dirs_exist_ok=True)


def answer(name):
    return json.loads(Path(f"answers/{name}.json").read_text())


@pytest.mark.parametrize("name", sorted(path.stem for path in FIXTURES.glob("games/*.json")))
def test_a_game_loads_unchanged_and_can_be_continued(yak, name):
    stored = json.loads(Path(shutil.copy(f"games/{name}.json", "g.json")).read_text())
    undone = stored.pop("undone_moves", None)
    result = yak("show --json")
    assert (stored["format"], contains(result.json, stored), result.err) == (2, True, "")
    assert contains(yak("log --json").json, answer(f"log-{name}"))
    if undone:
        assert yak("redo 2 --json").json["log"] == stored["log"] + undone["log"]
    assert yak("undo", "auto --bot random --to-end --json").json["over"]


@pytest.mark.parametrize("name", ["house", "forced", "short"])
def test_a_rules_file_means_the_same(yak, name):
    assert contains(yak(f"rules rules/{name}.toml --json").json, answer(f"rules-{name}"))


@pytest.mark.parametrize("has_index", [True, False])
def test_a_history_is_complete_and_recognizes_its_games(yak, monkeypatch, has_index):
    monkeypatch.setenv("YAK_HISTORY", "history")
    if not has_index:
        Path("history/.index").unlink()
    for path in sorted(Path("history").glob("*.json")):
        yak(f"history add {shutil.copy(path, 'again.json')}")
    assert contains(yak("history --json").json["games"], answer("history")["games"])
    assert contains(yak("stats --json").json, answer("stats"))


def test_practice_resumes_from_its_saved_progress(yak, monkeypatch):
    def first_drill(options):
        return yak(f"practice --count 1 {options}", stdin=b"quit\n").out

    monkeypatch.setenv("YAK_HISTORY", "history")
    selections = "--player Ann -r rules/house.toml", "--player Ann -r yakzee"
    uncorrected, missed = map(first_drill, selections)
    assert first_drill(selections[1]) == missed  # Any other drill would come from a fresh seed.
    Path("history/.practice").unlink()
    assert first_drill(selections[0]) != uncorrected


@pytest.mark.parametrize(
    "name", [pytest.param("league", marks=pytest.mark.slow), "timeouts", "gauntlet", "sprt"]
)
def test_a_tournament_reports_replays_and_resumes(yak, name):
    stored, log = answer(f"report-{name}"), log_of(name)
    assert contains(yak(f"tournament report {name} --json").json, stored)
    for record in map(json.loads, log.splitlines()[::17]):
        players = yak(f"tournament game {name} {record['game']}").json["players"]
        assert [player["total"] for player in players] == record["totals"]
    kept = log.splitlines(True)[: log.count(b"\n") // 2]
    Path(name, "results.jsonl").write_bytes(b"".join(kept))
    resumed = yak(f"tournament resume {name} --directory bots --jobs 1 --json")
    assert contains(resumed.json, stored)


def test_a_roster_means_the_same(yak):
    add = "tournament add league --roster bots/roster.toml --directory bots --jobs 1 --json"
    added = yak(add)
    assert "replacing Ben, whose" in added.err  # The league has another Ben, and the same Ann.
    assert len(added.json["standings"]) == 4
