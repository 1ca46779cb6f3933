"""A fault of the machine stops a run, and is never a forfeit."""

import errno
import itertools
import os
import tempfile
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.bots.helpers import command, is_running, log_of, pids
from tests.helpers import shell
from yakcli.bots import launch, machine_faults

RUN = "tournament run --seed 1 --jobs 1 --json"
FIRST_MOVE = "choose = lambda position: position['moves'][0]['move']"
# It needs its folder and its rules at every move, and has the damage done once a chunk is logged.
NEEDY = """\
import os, shutil
def choose(position):
    home, rules = os.environ["SCENE"], os.environ["YAK_RULES"]
    if os.path.exists(f"{{home}}/armed") and os.path.getsize(f"{{home}}/t/results.jsonl"):
        os.remove(f"{{home}}/armed")
        {damage}
    open(rules).close(), open("mine.py").close()
    return position["moves"][0]["move"]
"""


@pytest.mark.parametrize(
    ("damage", "jobs", "why"),
    [
        ("os.remove(rules)", 1, "copy of the rules"),
        ("shutil.rmtree(f'{home}/temp')", 2, "/temp/yak-"),
        ("shutil.rmtree(f'{home}/work')", 1, "the bots' folder"),
        ("shutil.rmtree(f'{home}/work')", 2, "/work"),
        ("os.rename(f'{home}/work', f'{home}/moved')", 1, "the bots' folder"),
        ("os.remove('mine.py')", 1, "mine.py was removed"),
    ],
)
def test_what_is_removed_in_mid_run(monkeypatch, tmp_path, damage, jobs, why):
    def set_the_scene():
        for folder in ("work", "temp"):
            Path(folder).mkdir(exist_ok=True)
        Path("work/mine.py").write_text(NEEDY.format(damage=damage))

    monkeypatch.setenv("SCENE", str(tmp_path))
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temp"))
    set_the_scene()
    Path("armed").touch()
    line = f"yak {RUN} mine.py random --games 170 --fresh-dice --out {tmp_path}/t --jobs {jobs}"
    result = shell(line, cwd="work")
    advice, said = result.err.splitlines()
    assert (result.code, "resume" in advice, why in said) == (5, True, True), said
    assert 0 < len(log_of("t").splitlines()) < 170
    set_the_scene()
    report = shell("yak tournament resume t --json --jobs 1").json
    assert [(each["games"], each["forfeits"]) for each in report["standings"]] == [(170, 0)] * 2


@pytest.mark.parametrize(("limit", "jobs"), [(9, 1), (13, 1), (16, 1), (17, 1), (17, 2), (19, 2)])
def test_too_few_open_files(limit, jobs):
    Path("a.py").write_text(FIRST_MOVE)
    result = shell(f"ulimit -n {limit}; yak {RUN} a.py a.py --games 2 --out t --jobs {jobs}")
    assert b'"cause"' not in log_of("t")
    if result.code:
        assert (result.code, "ran short of open files" in result.err) == (5, True), result.err


@pytest.mark.parametrize("line", [f"{RUN} a.py random --games 2 --out t", "bot check a.py"])
@pytest.mark.parametrize("lacking", ["process", "thread"])
def test_each_process_and_thread_that_cannot_start(yak, monkeypatch, line, lacking):
    Path("a.py").write_text(FIRST_MOVE)
    owner, name, error = {
        "process": (launch.subprocess, "Popen", OSError(errno.EAGAIN, os.strerror(errno.EAGAIN))),
        "thread": (threading.Thread, "start", RuntimeError("can't start new thread")),
    }[lacking]
    real = getattr(owner, name)

    def scarce(*arguments, **options):
        if next(left) <= 0:
            raise error
        return real(*arguments, **options)

    monkeypatch.setattr(owner, name, scarce)
    for supply in range(4 if lacking == "process" else 2):
        left = itertools.count(supply, -1)
        yak.refuses(line.replace("--out t", f"--out t{supply}"), 5, f"short of {lacking}")
        assert log_of(f"t{supply}") == b""


@pytest.mark.parametrize("line", [f"{RUN} a.py random --games 2 --out t", "bot check a.py"])
def test_a_host_that_dies_before_it_loads_the_bot(yak, monkeypatch, tmp_path, line):
    Path("a.py").write_text(FIRST_MOVE)
    Path("msgspec.py").write_text("raise MemoryError")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    yak.refuses(line, 5, "could not start the bot a", "MemoryError")


@pytest.mark.parametrize(
    ("limit", "turn", "lacking"),
    [
        ("ulimit -v 8000000", "bytes(2**60)", "memory"),
        ("ulimit -n 100", "[open(os.devnull) for _ in range(200)]", "open files"),
        ("true", "sys.exit('sh: fork: Resource temporarily unavailable')", "processes"),
        ("true", "raise OSError(122, 'Disk quota exceeded')", "disk space"),
    ],
)
def test_a_bot_that_the_machine_starves(limit, turn, lacking):
    for line in (f"{RUN} {command(turn)} random --games 2 --out t", f"bot check {command(turn)}"):
        result = shell(f"{limit}; yak {line}")
        assert (result.code, result.out, log_of("t")) == (5, "", b"")
        assert f"the machine ran short of {lacking}" in result.err
    assert not any(map(is_running, pids()))


@pytest.mark.parametrize("turn", ["bytes(2**60)", "raise OSError(24, os.strerror(24))"])
def test_a_greedy_bot_on_a_sound_machine_still_forfeits(yak, monkeypatch, turn):
    monkeypatch.setattr(machine_faults, "_is_limited", lambda *_: False)
    report = yak(f"{RUN} {command(turn)} random --games 2 --out t").json
    assert report["standings"][1]["forfeits_by_cause"] == {"crash": 2}


def set_free_space(monkeypatch, folder=None, **short):
    """Give every disk plenty of room, but for what is short on that of one folder."""
    roomy = dict.fromkeys(["f_blocks", "f_bavail", "f_files", "f_favail"], 10**6)

    def statvfs(path):
        is_short = folder and os.path.samefile(path, folder)
        return SimpleNamespace(f_frsize=4096, **roomy | (short if is_short else {}))

    monkeypatch.setattr(os, "statvfs", statvfs)


EMPTY_PIPE = "out, _ = os.pipe(); os.set_blocking(out, False); os.read(out, 1)"
NO_SPACE = "raise OSError(28, os.strerror(28))"


@pytest.mark.parametrize("turn", [EMPTY_PIPE, NO_SPACE])
def test_a_bug_that_only_sounds_like_a_shortage_forfeits(yak, monkeypatch, turn):
    set_free_space(monkeypatch)
    report = yak(f"{RUN} {command(turn)} random --games 2 --out t").json
    assert report["standings"][1]["forfeits_by_cause"] == {"crash": 2}


@pytest.mark.parametrize("folder", [os.curdir, tempfile.gettempdir()], ids=["work", "temp"])
@pytest.mark.parametrize("short", ["f_bavail", "f_favail"])
def test_a_bot_on_a_full_disk_does_not_forfeit(yak, monkeypatch, folder, short):
    set_free_space(monkeypatch, folder, **{short: 3})
    bot = command(NO_SPACE)
    for line in (f"{RUN} {bot} random --games 2 --out t", f"bot check {bot}"):
        yak.refuses(line, 5, "the machine ran short of disk space")
    assert log_of("t") == b""


@pytest.mark.parametrize(
    ("before", "is_fork"),
    [
        ("    pid = os.fork()", True),
        ("    self.pid = _fork_exec(", True),
        ("    self.pid = os.posix_spawn(executable, args, env, **kwargs)", True),
        ("fork/exec /bin/sh:", True),
        ("    os.read(out, 1)", False),
        ('  File "/home/ann/fork/forklift.py", line 3', False),
        ('  File "spawn.py", line 3', False),
    ],
)
def test_try_again_is_a_shortage_only_after_a_fork(before, is_fork):
    stderr = f"{before}\nBlockingIOError: [Errno 11] Resource temporarily unavailable"
    found = machine_faults.shortage_in_stderr(stderr, None) or ""
    assert ("short of processes" in found) == is_fork


def test_a_bot_that_is_killed_for_want_of_memory(yak, monkeypatch):
    monkeypatch.setattr(machine_faults, "kills_for_memory", itertools.count().__next__)
    line = f"{RUN} {command('os.kill(os.getpid(), 9)')} random --games 2 --out t"
    yak.refuses(line, 5, "killed it for want of memory")


def test_a_program_that_is_removed_after_the_start_check(yak):
    Path("bot.sh").write_text('#!/bin/sh\nread -r _ && rm "$0"')
    Path("bot.sh").chmod(0o755)
    yak.refuses(f"{RUN} ./bot.sh random --games 2 --out t", 5, "bot.sh was removed")


@pytest.mark.parametrize("bot", ["mine.py", "./mine"])
def test_the_check_does_not_blame_a_bot_for_a_deleted_folder(bot):
    result = shell(f"mkdir gone; cd gone; rmdir ../gone; yak bot check {bot}")
    assert (result.code, result.out) == (5, "")
    assert result.err == "yak: the working folder has been deleted. Change to another\n"
