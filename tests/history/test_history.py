import json
import os
import shutil
from pathlib import Path

import pytest

from tests.helpers import shell
from tests.terminal import at_terminal

ALMOST = "yak new Ann Bob -r zazz --set target=30 --seed 1 >/dev/null; yak score 20; yak score 8;"


@pytest.fixture
def folder():
    return Path(os.environ["YAK_HISTORY"])


def kept(yak):
    games = yak("history --json").json["games"]
    return [[player["total"] for player in game["players"]] for game in games]


def finish(yak, seed, bot="greedy", options=""):
    yak(f"new Ann Bob --seed {seed} --force {options}", f"auto --to-end --bot {bot}")
    return [player["total"] for player in yak.game["players"]]


def test_a_persons_game_is_kept_and_replaces_itself(yak):
    assert "kept in the history" in at_terminal(f"{ALMOST} yak score 12").text
    assert kept(yak) == [[32, 8]]
    date = yak("history --json").json["games"][0]["date"]
    assert "now has this version" in at_terminal("yak undo 3; yak score 10; yak score 30").text
    yak("amend Ann 1 12", "player rename Bob Rob")  # Even a script's amendment is followed.
    (game,) = yak("history --json").json["games"]
    assert (kept(yak), game["winners"], game["date"]) == ([[12, 30]], ["Rob"], date)
    assert yak("history show 1").out == yak("show --json").out


@pytest.mark.parametrize(
    "ending",
    ["yak auto --to-end", "yak score 12 | cat", "yak score 12 <g.json", "yak play <<<'score 12'"],
)
def test_scripts_pipes_and_bots_keep_nothing(yak, folder, ending):
    assert "game over" in at_terminal(f"{ALMOST} {ending}").text
    assert not folder.exists()


def test_add_never_keeps_a_game_twice_but_a_seed_can_be_played_again(yak):
    first = finish(yak, 1)
    assert "is kept" in yak("history add g.json").out
    assert "already" in yak("history add").out
    second = finish(yak, 1, "optimal")
    yak("history add g.json")
    assert kept(yak) == [first, second]
    yak("undo 70", "auto --to-end --bot random", "history add g.json")
    assert kept(yak) == [first, [player["total"] for player in yak.game["players"]]]
    yak("undo")
    yak.refuses("history add g.json", 4, "not finished")
    yak.refuses("history show 3", 2, "has 2")


def test_a_removed_game_can_be_put_back(yak):
    games = [(finish(yak, seed), yak(f"history add --date 2020-01-0{seed}"))[0] for seed in (1, 2)]
    command = yak("history remove 1").out.partition("back: yak ")[2]
    assert kept(yak) == games[1:]
    yak(command)
    assert kept(yak) == games


def test_folders_merge_and_damage_is_named_and_skipped(yak, folder, monkeypatch):
    games = [finish(yak, 1), yak("history add"), finish(yak, 2), yak("history add")][::2]
    yak("stats")
    monkeypatch.setenv("YAK_HISTORY", "other")
    yak("history add")
    shutil.copy("g.json", "other/by hand.json")
    shutil.copytree(folder, "other", dirs_exist_ok=True)
    Path("other/torn.json").write_text(Path("g.json").read_text()[:200])
    for index in (Path("other/.index").read_bytes(), b"", Path("other/.index").read_bytes()[:-9]):
        Path("other/.index").write_bytes(index)
        assert kept(yak) == games
        assert "other/torn.json: it is cut short" in yak("stats").err
    assert all(json.loads(path.read_text())["over"] for path in folder.glob("*.json"))


def test_an_unwritable_history_warns_and_off_is_off(yak, monkeypatch):
    Path("file").touch()
    terminal = at_terminal(f"{ALMOST} yak score 12", YAK_HISTORY="file/history")
    assert (terminal.code, "warning: the history" in terminal.text) == (0, True)
    assert "history" not in at_terminal("yak undo; yak redo", YAK_HISTORY="off").text
    monkeypatch.setenv("YAK_HISTORY", "off")
    yak.refuses("history", 2, "off")
    assert not Path("off").exists()


def test_games_that_finish_at_once_are_all_kept_once(yak):
    for seed in range(4):
        finish(yak, seed)
        shutil.copy("g.json", f"{seed}.json")
    assert shell("for n in 0 1 2 3 0 1 2 3; do yak history add $n.json & done; wait").err == ""
    assert len(list(Path(os.environ["YAK_HISTORY"]).glob("*.json"))) == len(kept(yak)) == 4


def test_an_older_copy_undoes_no_amendment_and_no_version_is_lost(yak, folder):
    shell(f"{ALMOST} yak score 12; cp g.json old.json; cp g.json other.json")
    yak("history add", "amend Bob 1 10", "amend Bob 1 12 -f other.json")
    assert kept(yak) == [[32, 12]]
    assert "a later version" in yak("history add old.json").out
    assert "removed" in yak("history add g.json").out
    (aside,) = (folder / "removed").iterdir()
    assert (kept(yak), json.loads(aside.read_text())["players"][1]["total"]) == ([[32, 10]], 12)


def test_a_reopened_game_says_that_its_old_result_stands(yak):
    assert "old result" in at_terminal(f"{ALMOST} yak score 12; yak amend Ann 2 8").text
    assert [each["name"] for each in yak("stats --player ann --json").json["players"]] == ["Ann"]
