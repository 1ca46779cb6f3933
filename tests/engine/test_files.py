"""Real processes, for pipes, terminals, races and kills."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import need, shell
from tests.terminal import at_terminal

SAVED = Path("g.json")


def test_moves_are_filters():
    need("jq")
    pipeline = "yak new --seed 7 | yak roll | yak hold --at 1 2 | yak roll | jq -S . | yak show"
    assert "1 held" in shell(pipeline).out
    assert os.listdir() == []


def test_a_refused_filter_prints_nothing():
    result = shell("yak new | yak score chance")
    assert (result.code, result.out) == (3, "")


def test_at_a_terminal_the_game_is_in_yak_json():
    assert "Start one with: yak new" in at_terminal("yak roll").text
    assert "Ann threw" in at_terminal("yak new Ann >/dev/null && yak roll").text
    before = Path("yak.json").read_bytes()
    assert "Bob threw" in at_terminal("yak new Bob | yak roll").text
    empty = at_terminal("true | yak roll")
    assert (empty.code, "it is empty" in empty.text) == (4, True)
    cron = shell("yak roll")
    assert (cron.code, "-f FILE" in cron.err, "only at a terminal" in cron.err) == (4, True, True)
    assert Path("yak.json").read_bytes() == before


@pytest.mark.parametrize("lines", ["roll", "roll\\nroll"])
def test_a_forgotten_f_in_a_loop_is_named(lines):
    result = shell(f"printf '{lines}\\n' | while read -r move; do yak $move || exit; done")
    assert (result.code, "-f FILE" in result.err) == (4, True)


def test_f_dash_beats_the_environment(yak):
    yak("new Ann")
    assert "Bob" in shell("yak new Bob -f - | yak roll -f -").out
    assert yak.game["log"] == []


def test_new_replaces_only_a_finished_game_and_keeps_it(yak):
    yak("new -r zazz --set target=1 Ann")
    yak.refuses("new", 4, "unfinished game", "--force")
    yak("roll")
    for command in ("new Bob", "new Cy --force"):
        old = SAVED.read_bytes()
        yak(command)
        assert Path("g.json.bak").read_bytes() == old != SAVED.read_bytes()


def test_a_save_keeps_the_mode_and_follows_a_symlink(yak):
    Path("real").mkdir()
    SAVED.symlink_to("real/game.json")
    yak("new")
    SAVED.chmod(0o640)
    yak("roll")
    assert (SAVED.is_symlink(), SAVED.stat().st_mode & 0o777) == (True, 0o640)
    assert (os.listdir("real"), len(yak.game["log"])) == (["game.json"], 1)


def test_what_is_not_a_file_is_left_alone(yak):
    os.mkfifo("fifo")
    yak.refuses("new --force -f fifo", 4, "not an ordinary file")
    yak.refuses("new -f nowhere/g.json", 4, "No such file")
    yak.refuses("roll -f .", 4, "Is a directory")


def test_moves_made_at_once_are_all_kept(yak):
    yak("new -r zazz --set target=10000")
    Path("link.json").symlink_to(SAVED)
    names = "g.json link.json " * 12
    assert shell(f"echo {names} | xargs -n 1 -P 12 yak roll --json -f >/dev/null").code == 0
    assert (len(yak.game["log"]), sorted(os.listdir())) == (24, ["g.json", "link.json"])


def test_of_games_started_at_once_only_one_is_saved(yak):
    script = "for n in 1 2 3 4 5 6; do yak new P$n >/dev/null && echo P$n & done; wait"
    assert shell(script).out.split() == [yak.game["players"][0]["name"]]


@pytest.mark.parametrize(("call", "moves"), [("fchmod", 0), ("fsync", 0), ("close", 1)])
def test_a_kill_in_mid_save_leaves_the_old_game_or_the_new(yak, call, moves):
    yak("new")
    script = (
        f"import os, yakcli.cli; os.{call} = lambda *_: os.kill(os.getpid(), 9); yakcli.cli.main()"
    )
    assert subprocess.run([sys.executable, "-c", script, "roll"]).returncode == -signal.SIGKILL
    assert len(yak("roll --json").json["log"]) == moves + 1
    assert os.listdir() == ["g.json"]


def test_a_disk_that_fills_in_mid_save_leaves_the_old_game(yak):
    yak("new")
    before = SAVED.read_bytes()
    result = shell("ulimit -f 1; yak roll")
    assert (result.code, "cannot save g.json" in result.err) == (4, True)
    assert (SAVED.read_bytes(), os.listdir()) == (before, ["g.json"])


@pytest.mark.parametrize("command", ["show", "show --json", "log", "rules", "--help", "eval 11111"])
def test_a_closed_pipe_is_silent(yak, command):
    yak("new", "roll")
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(["yak", *command.split()], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


def test_rolls_are_scored_as_they_come_and_ctrl_c_is_silent():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(["yak", "eval", "--points"], **pipes, bufsize=0) as process:
        process.stdin.write(b"66666\n")
        assert process.stdout.readline() == b"50\n"
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read()) == (130, b"")


def test_a_move_that_prints_json_imports_nothing_heavy(yak):
    yak("new")
    imports = shell("PYTHONPROFILEIMPORTTIME=1 yak roll --json").err
    assert "yakcli.engine.store" in imports
    libraries = " rich", "numpy", "tomllib", " typer"
    for heavy in (*libraries, "analysis", "tournament", "yakcli.bots", "zazz."):
        assert heavy not in imports
