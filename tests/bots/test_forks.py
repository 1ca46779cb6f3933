"""A FILE.py's hosts, which on Linux are copies of a fork server, must be like new processes."""

import json
import os
import sys
from pathlib import Path

import psutil
import pytest

import yakcli
from tests.bots.helpers import is_running, pids, started
from tests.helpers import wait_for
from yakcli.core.errors import BadInput
from yakcli.runner import games, move_by_move

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")

RUN = "tournament run --out t --seed 1 --jobs 1 --games 40 --json"  # Two chunks.
BOT = """\
import json, os, random, sys, time
{top}
is_first = True
def choose(position):
    global is_first
    if is_first:
        is_first = False
        {first_answer}
    return position["moves"][0]
"""
DAEMON = """
def start_daemon():
    if not os.fork():
        os.setsid()
        if not os.fork():
            os.closerange(0, 100)
            print(os.getpid(), file=open("pids", "a"), flush=True)
            time.sleep(99)
        os._exit(0)
    os.wait()
    while not os.path.exists("pids"):
        time.sleep(0.01)
"""


def write_bot(first_answer, top="", path="bot.py"):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(BOT.format(top=top, first_answer=first_answer))


def noted(yak, expression, entrants="bot.py greedy", top="", path="bot.py"):
    """Return what an expression was in each of a bot's four hosts, in a tournament."""
    notes = os.path.abspath("notes")
    write_bot(f"print(json.dumps({expression}), file=open({notes!r}, 'a'), flush=True)", top, path)
    report = yak(f"{RUN} {entrants}").json
    assert not any(bot["forfeits"] for bot in report["standings"])
    values = list(map(json.loads, Path(notes).read_text().splitlines()))
    assert len(values) == 4
    return values


def test_the_hosts_of_a_run_are_copies_of_one_server(yak):
    hosts = noted(yak, "[os.getpid(), psutil.Process().parent().ppid()]", top="import psutil")
    (server,) = {server for _, server in hosts}
    assert len({host for host, _ in hosts}) == 4 and server not in (os.getpid(), os.getppid())
    assert not is_running(server)


def test_no_host_has_anything_from_an_earlier_one(yak):
    top = "was_marked, os.mark = hasattr(os, 'mark'), 1"
    hosts = noted(yak, "[was_marked, random.random(), os.environ['YAK_RULES']]", top=top)
    marks, numbers, rules_files = map(set, zip(*hosts, strict=True))
    assert marks == {False} and len(numbers) == len(rules_files) == 4


def test_a_host_holds_no_socket_of_the_server_and_leads_its_own_session(yak):
    top = "from glob import glob\nopened = [os.path.realpath(fd) for fd in glob('/proc/self/fd/*')]"
    for opened, is_leader in noted(yak, "[opened, os.getsid(0) == os.getpid()]", top=top):
        assert "pipe:" in str(opened) and "socket:" not in str(opened) and is_leader


@pytest.mark.parametrize(
    "top",
    [
        "sys.stdout.reconfigure(encoding='utf-8')",
        "import io\nsys.stdout = io.TextIOWrapper(sys.__stdout__.buffer, encoding='utf-8')",
    ],
)
def test_a_bot_may_set_the_encoding_of_its_output(yak, top):
    assert noted(yak, "sys.stdout.encoding", top=top) == ["utf-8"] * 4


@pytest.mark.parametrize("module", ["selectors", "socket"])
def test_a_bots_own_file_is_not_hidden_by_a_module_of_the_server(yak, module):
    Path(f"{module}.py").write_text("BEST = 6")
    assert noted(yak, "BEST", top=f"from {module} import BEST") == [6] * 4
    assert yak("simulate --bot bot.py --games 5 --json").json["games"] == 5


def test_a_host_runs_in_its_bots_folder(yak):
    Path("r.toml").write_text('[[bot]]\nname = "Ann"\nfolder = "ann"\ncommand = "bot.py"\n')
    hosts = noted(yak, "[os.getcwd(), sys.argv]", "--roster r.toml greedy", path="ann/bot.py")
    assert hosts == [[os.path.realpath("ann"), ["bot.py"]]] * 4


def test_a_bots_own_variables_reach_the_start_of_python(yak):
    entry = 'name = "Ann"\ncommand = "bot.py"\nenvironment = { PYTHONOPTIMIZE = 2 }'
    Path("r.toml").write_text(f"[[bot]]\n{entry}\n")
    assert noted(yak, "sys.flags.optimize", "--roster r.toml greedy") == [2] * 4


def test_a_relative_search_path_is_taken_from_the_bots_folder(yak, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", "lib")
    Path("lib").mkdir()
    Path("lib/tips.py").write_text("BEST = 6")
    assert noted(yak, "tips.BEST", top="import tips") == [6] * 4


def test_the_games_go_on_if_the_server_is_killed(yak):
    kill = "if 'yakcli.bots.host' in server.cmdline(): server.kill()"
    top = f"import psutil\nserver = psutil.Process().parent().parent()\n{kill}"
    assert len(set(noted(yak, "server.pid", top=top))) > 1


@pytest.mark.parametrize(
    ("end", "words"), [("os._exit(7)", "exited with 7"), ("os.abort()", "killed by signal 6")]
)
def test_a_crash_has_its_status_and_leaves_no_process(end, words):
    write_bot(end)
    before = set(psutil.Process().children())
    with pytest.raises(BadInput, match=words) as held:
        yakcli.simulate("bot.py", games=5)
    assert held and set(psutil.Process().children()) <= before


def test_a_chunk_that_starts_after_its_run_was_cancelled_leaves_no_server(monkeypatch):
    def cancel_and_play(run, *arguments):
        move_by_move.cancel_run(run)
        move_by_move.play_in_engine(run, *arguments)

    monkeypatch.setattr(games, "play_in_engine", cancel_and_play)
    monkeypatch.setattr(games, "end_run", lambda run: None)  # A cluster's worker never calls it.
    write_bot("pass")
    before = set(psutil.Process().children())
    yakcli.simulate("bot.py", games=5, jobs=1)
    assert set(psutil.Process().children()) <= before


def test_a_daemon_that_a_host_forks_ends_with_its_chunk(yak):
    write_bot("start_daemon()", DAEMON)
    yak(f"{RUN} bot.py greedy")
    assert pids()
    wait_for(lambda: not any(map(is_running, pids())), seconds=10)


def test_the_server_the_hosts_and_their_daemons_end_with_a_killed_yak():
    write_bot("start_daemon(); time.sleep(99)", DAEMON)
    with started(f"yak {RUN} bot.py greedy --timeout 99") as runner:
        wait_for(pids)
        others = [child.pid for child in psutil.Process(runner.pid).children(recursive=True)]
    wait_for(lambda: not any(map(is_running, others + pids())), seconds=20)
