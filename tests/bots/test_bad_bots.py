"""Real bot processes, for each way to go wrong."""

import json
import os
import shlex
import signal
from pathlib import Path

import pytest

from tests.bots.helpers import (
    FIRST,
    KILLED,
    SLEEPER,
    command,
    finished,
    is_running,
    log_of,
    on_posix,
    pids,
    press_ctrl_c,
    slow,
    started,
)
from tests.helpers import need, posix_only, wait_for
from tests.terminal import Terminal
from yakcli.bots.answers import BotError
from yakcli.bots.entrants import read_entrants
from yakcli.bots.process import BotConditions, BotProcess
from yakcli.system.platforms import IS_WINDOWS, split_command

RUN = "tournament run --out t --seed 1 --jobs 1 --json"
# Children in the bot's group, in a group or a session of their own, and orphans of both kinds.
BREED = """
def breed():
    child, orphan = "echo $$ >> pids; echo; exec sleep 99", "sleep 99 & echo $! >> pids; echo"
    def start(script, **how):
        subprocess.Popen(script, shell=True, stdout=subprocess.PIPE, **how).stdout.readline()
    start(child)
    start(child, process_group=0)
    start(child, start_new_session=True, env={})
    start(orphan, process_group=0, env={})
    start(orphan, start_new_session=True)
    open("bred", "w")
"""
if IS_WINDOWS:  # Children with a console or none, and grandchildren whose parent lives or has gone.
    BREED = """
def breed():
    child = "import os, time; print(os.getpid(), flush=True); time.sleep(99)"
    parent = f"import subprocess as s, sys; s.Popen([sys.executable, '-c', {child!r}], stdout=1)"
    def start(script, flags=0):
        how = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "creationflags": flags}
        pid = int(subprocess.Popen([sys.executable, "-c", script], **how).stdout.readline())
        with open("pids", "a") as pids:
            print(pid, file=pids)
    start(child)
    start(child, subprocess.DETACHED_PROCESS | subprocess.CREATE_NEW_PROCESS_GROUP)
    start(parent + ".wait()")
    start(parent, subprocess.CREATE_NO_WINDOW)
    open("bred", "w")
"""
ANSWER_OF = "move = move.ljust({})"


def standing(report, name="bad"):
    return next(row for row in report["standings"] if row["name"] == name)


@pytest.mark.parametrize(
    ("failure", "cause", "detail"),
    [
        ("time.sleep(99)", "timeout", "still busy"),
        slow("print(move); continue", "timeout", "flush its output"),
        ("1 / 0", "crash", "exited with 1: ZeroDivisionError"),
        slow("os.kill(os.getpid(), 9)", "crash", KILLED),
        slow("sys.exit()", "crash", "must keep running"),
        slow("os.close(1); time.sleep(99)", "closed-pipe", "closed its output"),
        slow(
            "os.close(0); print(move, flush=True); time.sleep(99)",
            "closed-pipe",
            "closed its input",
        ),
        ("print('x' * 10**7, end='', flush=True)", "flood", "64 KiB"),
        slow(ANSWER_OF.format(2**16 + 1), "flood", "64 KiB"),
        slow("move += '\\n' + move", "flood", "more than one line"),
        ("move = 'score everything'", "illegal-move", "no trick 'everything'"),
        slow("move = ''", "illegal-move", "no move"),
        slow("move = 'roll --dice 66666'", "illegal-move", "cannot choose its dice"),
        slow("move = 'hold --at 1'", "illegal-move", "roll --hold"),
        slow("os.write(1, b'\\xff\\x1b[2J\\n'); continue", "illegal-move", "\\x1b[2J"),
    ],
)
def test_a_failure_forfeits_one_game_and_the_bot_is_restarted(yak, failure, cause, detail):
    bot = command(f"if count == 3 and not os.path.exists('once'): open('once', 'w'); {failure}")
    bad = standing(yak(f"{RUN} {bot} random --games 4 --timeout 1.5").json)
    assert (bad["games"], bad["forfeits"], bad["forfeits_by_cause"]) == (4, 1, {cause: 1})
    assert detail in next(iter(bad["forfeit_details"].values()))
    assert json.loads(log_of("t").splitlines()[0])["winners"] == ["random"]
    replay = yak("tournament game t 1")
    assert (replay.json["turn"]["player"], detail in replay.err) == ("bad", True)
    assert not any(map(is_running, pids()))


@pytest.mark.parametrize(
    "turn",
    [
        slow(f"sys.stdout.reconfigure(newline=''); {ANSWER_OF.format(2**16)}"),
        slow("move = move.upper() + '\\r'"),
        slow("count or time.sleep(1.5)"),
        slow("count or os.write(2, b'score run\\n' * 300_000)"),
        "assert 'seed' not in line and json.load(open(os.environ['YAK_RULES']))['dice'] == 5",
    ],
)
def test_what_is_no_failure(yak, turn):
    assert (
        standing(yak(f"{RUN} {command(turn)} random --games 2 --timeout 1").json)["forfeits"] == 0
    )
    if "os.write" in turn:
        assert Path("t/stderr/1-bad.log").stat().st_size == 2**20


def test_a_bot_that_stops_reading_cannot_block_the_runner():
    (entrant,) = read_entrants([SLEEPER])
    with (
        BotProcess(entrant, BotConditions(b"{}", 0.2, 0)) as bot,
        pytest.raises(BotError) as failure,
    ):
        bot.ask(b"x" * 10**6 + b"\n")
    assert (failure.value.cause, "stopped reading" in str(failure.value)) == ("timeout", True)


@pytest.mark.parametrize(
    ("bot", "text", "cause"),
    [
        ("./gone", None, "No such file"),
        ("optimul", None, "did you mean optimal?"),
        on_posix("file modes", ("./bot.sh", "#!/bin/sh", "chmod +x")),
        ("bot.c", "int main() {}", "'bot.c' cannot be run; give the command"),
        slow("./bot.c", "int main() {}", "compile it"),
        on_posix(
            "sh", slow("'sh bot.sh'", "echo no database >&2; exit 3", "exited with 3: no database")
        ),
        slow("gone.py", None, "there is no file gone.py"),
        ("bot.py", "\ndef choose(", "SyntaxError: '(' was never closed (bot.py, line 2)"),
        slow("bot.py", "import sys; sys.exit()", "called exit"),
        slow("bot.py", "def chose(position): pass", "no function choose"),
    ],
)
def test_a_bot_that_cannot_start_fails_the_run_at_once(yak, bot, text, cause):
    if text:
        Path(bot.strip("'").split()[-1]).write_text(text)
    yak.refuses(f"{RUN} {bot} random --games 2", 2, "cannot start", cause)
    assert not Path("t").exists()
    check = yak.attempt(f"bot check {bot}")
    assert (check.code, cause in check.out) == (1, True)


@pytest.mark.slow
def test_a_syntax_error_in_javascript_is_named_and_logged(yak):
    need("node")
    Path("bot.js").write_text("\nlet = = 1;")
    output = yak.attempt("bot check 'node bot.js'").out
    assert "SyntaxError: Unexpected token '=' (bot.js, line 2)" in output
    assert "let = = 1;" in logged_at(output)


def logged_at(message):
    (path,) = split_command(message.partition("Its standard error is in ")[2].splitlines()[0])
    return Path(path).read_text()


@pytest.mark.slow
def test_every_crash_points_to_the_whole_log(yak):
    Path("late.py").write_text("print('hello')\ndef choose(position):\n    1 / 0")
    Path("early.py").write_text("print('hello')\n\n1 / 0")
    for bot in "late.py", "early.py":
        for line in f"bot check {bot}", f"tournament run {bot} random --games 2 --out {bot}.t":
            result = yak.attempt(line)
            output = result.out + result.err
            assert f"ZeroDivisionError: division by zero ({bot}, line 3)" in " ".join(
                output.split()
            )
            assert logged_at(output).startswith("hello\nTraceback")


@pytest.mark.slow
@posix_only("sh")
def test_bots_in_python_jq_and_shell(yak):
    need("jq")
    Path("noisy.py").write_text(
        "import os\nprint('loading')\ndef choose(position):\n"
        "    print('thinking'); os.write(1, b'hard'); return position['moves'][0]['move']"
    )
    Path("first.sh").write_text(
        """while read -r line; do rest=${line#*'"move":"'}; echo "${rest%%'"'*}"; done"""
    )
    report = yak(f"{RUN} noisy.py '{FIRST}' 'sh first.sh' --games 4").json
    assert [(s["name"], s["forfeits"], s["elo"]) for s in report["standings"]] == [
        (name, 0, 0) for name in ("noisy", "jq", "first")
    ]
    assert "thinking" in Path("t/stderr/1-noisy.log").read_text()


def test_the_others_play_on_after_a_forfeit_at_a_larger_table(yak):
    report = yak(f"{RUN} {command('move = 1')} random greedy --seats 3 --games 3").json
    assert (standing(report)["forfeits"], standing(report)["losses"]) == (3, 3)
    assert sum(row["wins"] for row in report["standings"]) == 3
    assert yak("tournament game t 2").json["over"]


def test_a_bot_is_sent_no_hidden_cards(yak):
    spy = command("print(line, end='', file=sys.stderr)")
    yak(f"{RUN} {spy} random -r zazz-combat --games 10")
    sent = [json.loads(line) for line in Path("t/stderr/1-bad.log").read_text().splitlines()]
    others = [p for position in sent for p in position["players"] if p["name"] == "random"]
    assert any(other["hand_size"] for other in others)
    assert not any("hand" in other for other in others)


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(
    "way",
    ["SIGINT", "SIGKILL", *(on_posix("signals", slow(name)) for name in ("SIGHUP", "SIGTERM"))],
)
def test_all_that_a_bot_started_ends_on_every_way_out(way, jobs, monkeypatch):
    Path("temp").mkdir()
    monkeypatch.setenv("TMPDIR", os.path.abspath("temp"))
    bot = command("signal.signal(15, signal.SIG_IGN); breed(); time.sleep(99)", BREED)
    line = f"yak {RUN} {bot} random --games 2 --timeout 99 --jobs {jobs}"
    with started(line) as runner:
        wait_for(Path("bred").exists)
        assert sum(map(is_running, pids())) >= 5
        assert os.listdir("temp")
        if way == "SIGINT":
            press_ctrl_c(runner)
        elif way == "SIGKILL":
            runner.kill()
        else:
            (os.killpg if way == "SIGHUP" else os.kill)(runner.pid, signal.Signals[way])
        output = finished(runner).err
    wait_for(lambda: not any(map(is_running, pids())), seconds=10)
    if not (IS_WINDOWS and way == "SIGKILL"):  # There, nothing is left to remove the rules file.
        wait_for(lambda: not os.listdir("temp"), seconds=10)
    if way != "SIGKILL":
        assert (runner.returncode, output) == (
            128 + signal.Signals[way],
            "yak: stopped. To go on: yak tournament resume t\n",
        )


@pytest.mark.parametrize("turn", ["count or breed()", "breed(); time.sleep(99)"])
def test_all_that_a_bot_started_ends_with_its_chunk_or_its_forfeit(yak, turn):
    # A bot that exits by itself leaves nothing by which to know its child that hid both ways.
    start = BREED if "sleep" in turn else BREED.replace(", start_new_session=True, env={}", "")
    limits = f"--timeout {5 if IS_WINDOWS else 1} --startup 0"
    with started(SLEEPER) as bystander:
        yak(f"{RUN} {command(turn, start)} random --games 1 --fresh-dice {limits}")
        assert Path("bred").exists()
        wait_for(lambda: not any(map(is_running, pids())), seconds=10)
        assert bystander.poll() is None


@pytest.mark.parametrize("rules", [slow("yakzee"), slow("yatzy"), "zazz-combat"])
def test_the_starter_bot_passes_the_check(yak, rules):
    yak("bot new mine.py")
    yak.refuses("bot new mine.py", 4, "exists")
    assert yak(f"bot check mine.py -r {rules}").out.startswith("ok: mine made")


@pytest.mark.slow
def test_the_check_passes_a_good_bot_and_tells_a_bad_one_why(yak):
    yak("bot new mine.py")
    assert yak("bot check ./mine.py --json").json["ok"]
    result = yak.attempt(f"bot check {command('print(move); continue')} --timeout 0.2 --startup 1")
    assert (result.code, "flush" in result.out, '"protocol":1' in result.out) == (1, True, True)


@pytest.mark.slow
def test_the_progress_bar_shows_while_a_bot_hangs():
    with Terminal(*shlex.split(f"yak {RUN} 'sleep 99' random --games 2 --timeout 99")) as terminal:
        terminal.expect("Playing", "0%")
