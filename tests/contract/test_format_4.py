"""Files of format 4, which every later version must open. They are never regenerated.

`answers/` holds version 2.0.0's output for each file. `tables/` has the seating files of
`yak serve`, each under the name of its game. The paths in the files are those of /srv/class.
"""

import json
import os
import shutil
from hashlib import sha256
from pathlib import Path

import msgspec
import pytest

from tests.bots.helpers import log_of
from tests.contract import stored_files
from tests.contract.comparing import contains
from tests.contract.stored_files import answer, read_json
from tests.helpers import ROOT
from tests.web.served import served
from yakcli.tournament.folder import Folder
from yakcli.web.seating import SeatingFile

FIXTURES = ROOT / "tests/fixtures/format-4"
YAMS = "-r rules/yams.toml"
OPENING_PLAYERS = "Ann", "Bob", "bot:easy"
OPENING_OPTIONS = {
    "rules": "rules/yams.toml",
    "settings": ["rounds=2"],
    "seed": 0,
    "force": True,
}


@pytest.fixture(autouse=True)
def copy_fixtures(tmp_path):
    shutil.copytree(FIXTURES, tmp_path, dirs_exist_ok=True)


@pytest.mark.parametrize("name", stored_files.stems(FIXTURES, "games/*.json"))
def test_a_game_loads_unchanged_and_can_be_continued(yak, name):
    stored_files.check_game(yak, name, format_=4)


@pytest.mark.parametrize("name", stored_files.stems(FIXTURES, "rules/*.toml"))
def test_a_rules_file_means_the_same(yak, name):
    stored_files.check_rules(yak, name)


def test_a_game_keeps_its_titles_and_aliases(yak):
    shutil.copy("games/served.json", "g.json")
    assert "in Brelan" in yak("score trio 21").out


@pytest.mark.parametrize("has_index", [True, False])
def test_a_history_is_complete_and_recognizes_its_games(yak, has_index):
    stored_files.check_history(yak, has_index, "--boxes")


def test_a_game_that_is_finished_again_replaces_its_earlier_ending(yak):
    (earlier,) = Path("history/removed").glob("2026-03-03*.json")
    shutil.copy("games/reopened.json", "g.json")
    yak(["history", "add", str(earlier)], "auto --bot optimal --to-end", "history add g.json")
    assert len(yak("history --json").json["games"]) == 1
    assert "earlier_endings" in yak("history show 1").json


def test_practice_resumes_from_its_saved_progress(yak):
    stored_files.check_practice(yak, f"--player Ann {YAMS}", f"--player Bob {YAMS} --set throws=2")


@pytest.fixture
def history(monkeypatch):
    """Use the stored history, with its records as if the sheets had been imported from here."""
    monkeypatch.setenv("YAK_HISTORY", "history")
    for file in list(Path("history/sheets").iterdir()):
        record = read_json(file)
        assert file.stem == sha256(record["path"].encode()).hexdigest()[:24]
        file.unlink()
        path = os.path.normcase(os.path.realpath(record["path"].removeprefix("/srv/class/")))
        name = sha256(path.encode()).hexdigest()[:24]
        file.with_stem(name).write_text(json.dumps(record | {"path": path}))


def import_counts(yak, arguments):
    result = yak(f"history import {arguments} {YAMS} --json").json
    return result["added"], result["already_kept"], result["removed_earlier"]


@pytest.mark.parametrize(
    ("arguments", "counts"),
    [
        ("sheets/club.xlsx", (0, 3, 0)),
        ("sheets/club.xlsx --sheet Sommer", (0, 1, 0)),  # The other sheet's games have not gone.
        ("sheets/borrowed.csv", (0, 2, 1)),
        ("sheets/beside.csv", (0, 1, 0)),  # It does not ask again about the game that has gone.
        ("sheets/replaced.csv", (0, 1, 0)),
        ("sheets/forgotten.csv", (1, 0, 0)),
    ],
)
def test_a_history_recognizes_the_sheets_that_it_imported(yak, history, arguments, counts):
    assert import_counts(yak, arguments) == counts


def test_a_history_recognizes_its_sheets_at_another_path(yak, monkeypatch):
    monkeypatch.setenv("YAK_HISTORY", "history")
    sheets = "sheets/club.xlsx sheets/borrowed.csv sheets/beside.csv sheets/replaced.csv"
    assert import_counts(yak, sheets) == (0, 7, 1)


@pytest.mark.parametrize(
    ("command", "dates"),
    [
        ("remove --imported sheets/club.xlsx", {"2025-01-10", "2025-01-17", "2025-07-04"}),
        ("remove --imported sheets/borrowed.csv", {"2025-02-01"}),
        (f"import sheets/beside.csv {YAMS} --replace", {"2025-03-01"}),
    ],
)
def test_a_history_knows_which_games_each_sheet_brought_in(yak, history, command, dates):
    def kept():
        return {game["date"] for game in yak("history --json").json["games"]}

    before = kept()
    yak(f"history {command}")
    assert before - kept() == dates


@pytest.mark.parametrize("name", ["unseeded", "reseeded", "knockout", "unlisted", "watched"])
def test_a_tournament_with_random_seeds_reports_and_replays(yak, name):
    assert contains(yak(f"tournament report {name} --json").json, answer(f"report-{name}"))
    for record in map(json.loads, log_of(name).splitlines()):
        players = yak(f"tournament game {name} {record['game']}").json["players"]
        assert [player["total"] for player in players] == record["totals"]
    assert f"{Folder(name).last_played()}\n" == Path(name, "last-played").read_text()
    stored_files.check_rewriting(yak, name)


@pytest.mark.parametrize("name", ["unseeded", "reseeded"])
def test_a_tournament_with_random_seeds_goes_on(yak, name):
    assert yak(f"tournament resume {name} --games 8 --json").json["games"] == 8


def test_a_knockout_goes_on_with_the_winners_of_its_tosses(yak):
    before_the_final = log_of("knockout").splitlines(True)[:-2]
    Path("knockout/results.jsonl").write_bytes(b"".join(before_the_final))
    *matches, final = yak("tournament resume knockout --jobs 1 --json").json["knockout"]
    *stored_matches, stored_final = answer("report-knockout")["knockout"]
    assert contains(matches, stored_matches)
    assert final["players"] == stored_final["players"]


def test_a_tournament_in_which_both_bots_forfeit_reports_replays_and_resumes(yak):
    stored_files.check_tournament(yak, "forfeits", replay_every=1)


def test_a_killed_run_still_tells_a_bots_writing_from_a_change(yak):
    resume = "tournament resume watched --directory bots --jobs 1"
    assert yak(f"{resume} --games 4").err == ""
    Path("bots/ann/pick.txt").write_text("-1")
    assert "pick.txt of Ann has changed" in yak(resume).err


def test_a_file_whose_path_is_too_long_to_list_is_still_watched(yak):
    resume = "tournament resume unlisted --directory bots --jobs 1"
    unlisted = Path("bots/eve", "x" * 121)  # A clone on Windows might not be able to hold it.
    unlisted.write_text("0")
    assert yak(resume).err == ""
    unlisted.write_text("1")
    assert "of Eve has changed" in yak(resume).err


def restore_seating(name):
    """Make a stored seating that of g.json, as if its table had just been used, and return it."""
    digest = sha256(os.fsencode(os.path.realpath("g.json"))).hexdigest()[:32]
    path = Path(os.environ["YAK_TABLES"], digest)
    path.parent.mkdir()
    shutil.copyfile(f"tables/{name}.json", path)
    return read_json(path)


def check_seats(table, name):
    """Check that each stored token has its seat, and sees what it saw at a later version."""
    stored = read_json(f"tables/{name}.json")
    assert table.url.endswith(f"/{stored['link']}")
    assert table.host_token == stored["host_token"]
    # The link that yak prints may be a proxy's.
    table.url = f"http://127.0.0.1:{SeatingFile('g.json').load().port}/{stored['link']}"
    table.tokens = stored["tokens"]
    for player, old in answer(f"state-{name}").items():
        state = table.state(player)
        assert state["version"] > old.pop("version")
        assert contains(state, old)


@pytest.mark.parametrize(("players", "options"), [((), {}), (OPENING_PLAYERS, OPENING_OPTIONS)])
def test_a_table_goes_on_with_its_link_and_seats(players, options):
    shutil.copy("games/served.json", "g.json")
    stored = restore_seating("served")
    loaded = json.loads(msgspec.json.encode(SeatingFile("g.json").load(), order="sorted"))
    assert contains(loaded, stored)
    with served(*players, **options) as table:
        assert table.url == f"https://example.org/games/{stored['link']}"
        check_seats(table, "served")
        assert table.send("seats", {"name": "Bob"}).status == 409
        table.join("Cy")
        table.move("Bob", "score Brelan 21")  # On the pad, any seat can enter a turn.
    assert SeatingFile("g.json").load().allows_hints


def test_a_lobby_goes_on_with_its_link_and_seats():
    restore_seating("lobby")
    with served() as table:
        check_seats(table, "lobby")
        table.host("start", name="crag")
        players = table.move("Ann", "roll")["players"]
    assert [player["name"] for player in players] == ["Ann", "Zoë", "easy"]
