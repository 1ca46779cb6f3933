"""How a bot's program is found and started, and what is left of it afterwards."""

import gc
import json
import os
import shlex
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from tests.bots.helpers import PYTHON, SLEEPER, command, is_running, pids
from tests.helpers import posix_only, wait_for, windows_only
from yakcli.bots.answers import BotError
from yakcli.bots.entrants import read_entrants
from yakcli.bots.process import BotConditions, BotProcess
from yakcli.core.errors import SystemFailure
from yakcli.system.children import Deadline, describe_exit
from yakcli.system.platforms import IS_WINDOWS

RUN = "tournament run --games 2 --seed 1 --jobs 1 --out t --json"


def write_script(path):
    """Write a shell script or a batch file that runs a bot, which notes its arguments."""
    command(start="json.dump(sys.argv[1:], open('arguments', 'w'))")
    words = f'"{PYTHON}" -S "{os.path.abspath("bad_bot")}"'
    Path(path).parent.mkdir(parents=True)
    Path(path).write_text(f"@{words} %*\n" if IS_WINDOWS else f'#!/bin/sh\n{words} "$@"\n')
    Path(path).chmod(0o755)


def write_roster(**entry):
    lines = [f"{key} = {json.dumps(value)}" for key, value in entry.items()]
    Path("r.toml").write_text("\n".join(["[bots.house]", 'command = "random"', "[bots.a]", *lines]))


def plays(yak, bots):
    standings = yak(f"{RUN} {bots}").json["standings"]
    return [(each["games"], each["forfeits"]) for each in standings] == [(2, 0)] * 2


@pytest.mark.parametrize(
    ("folder", "file", "given", "arguments"),
    [
        ("Ann Lee", "bot.bat", "./bot.bat 'a b' c", ["a b", "c"]),
        pytest.param("ann", "bot.cmd", "bot", [], marks=windows_only),
        pytest.param("ann&ben", "bot.bat", r".\bot", [], marks=windows_only),
        pytest.param(
            "ann", "my bin/bot.cmd", [r"my bin\bot", r"a\b"], [r"a\b"], marks=windows_only
        ),
    ],
)
def test_a_relative_program_is_run_in_the_bots_folder(yak, folder, file, given, arguments):
    write_script(f"{folder}/{file}")
    write_roster(command=given, folder=folder)
    assert plays(yak, "--roster r.toml")
    assert json.loads(Path(folder, "arguments").read_text()) == arguments


@pytest.mark.parametrize("form", ["{}", '"{}" --fast'])
def test_a_full_path_with_spaces(yak, form):
    write_script(path := os.path.abspath("my bots/new bot.cmd"))
    assert plays(yak, f"{shlex.quote(form.format(path))} random")
    wait_for(lambda: not any(map(is_running, pids())), seconds=10)


@windows_only
def test_a_change_is_noticed_in_a_program_that_is_named_without_its_extension(yak):
    write_script("bin/mine.cmd")
    assert plays(yak, "bin/mine random")
    Path("bin/mine.cmd").write_text("@exit")
    yak.refuses("tournament resume t --games 4", 4, "of mine has changed")


def test_a_program_is_found_on_the_bots_own_path(yak):
    write_script("bin/tool.cmd" if IS_WINDOWS else "bin/tool")
    write_roster(command="tool")
    path = json.dumps(os.path.abspath("bin") + os.pathsep + os.environ["PATH"])
    with open("r.toml", "a", encoding="utf-8") as roster:
        roster.write(f"\nenvironment.{'Path' if IS_WINDOWS else 'PATH'} = {path}")
    assert plays(yak, "--roster r.toml")


def test_restarts_leak_no_handle_and_no_thread():
    def held_after(restarts):
        for _ in range(restarts):
            with BotProcess(entrant, BotConditions(b"{}", 0.01, 0)) as bot:
                with pytest.raises(BotError):
                    bot.ask(b"x" * 10**6)
                bot.stop()
        gc.collect()
        files = psutil.Process().num_handles() if IS_WINDOWS else psutil.Process().num_fds()
        return files + threading.active_count()

    (entrant,) = read_entrants([SLEEPER])
    before = held_after(2)
    assert held_after(10) < before + 10


@posix_only("sched_yield")
@pytest.mark.parametrize(("cores", "stays_awake"), [(1, False), (2, True)])
def test_yak_stays_awake_for_an_answer_only_with_a_core_to_spare(monkeypatch, cores, stays_awake):
    yields = []
    monkeypatch.setattr("yakcli.system.posix.usable_cores", lambda: cores)
    monkeypatch.setattr(os, "sched_yield", lambda: yields.append(True))
    with closing(BotProcess(*read_entrants([SLEEPER]), BotConditions(b"{}", 1, 0))) as bot:
        assert bot.start().program.receive(Deadline(0.01)) is None
    assert bool(yields) == stays_awake


@windows_only
def test_a_program_that_cannot_be_resumed_is_ended_and_is_not_to_blame(monkeypatch):
    def refuse(process):
        suspended.append(process.pid)
        raise psutil.AccessDenied(process.pid)

    suspended = []
    monkeypatch.setattr(psutil.Process, "resume", refuse)
    (entrant,) = read_entrants([SLEEPER])
    with pytest.raises(SystemFailure, match="job object"):
        BotProcess(entrant, BotConditions(b"{}", 1, 0)).start()
    assert [is_running(pid) for pid in suspended] == [False]


def test_python_can_exit_while_a_bot_is_running():
    script = f"""
from yakcli.bots.entrants import read_entrants
from yakcli.bots.process import BotConditions, BotProcess
bot = BotProcess(*read_entrants([{SLEEPER!r}]), BotConditions(b"", 1, 0))
print(bot.start().program.process.pid)
"""
    pid = int(subprocess.check_output([sys.executable, "-c", script], timeout=60))
    wait_for(lambda: not is_running(pid), seconds=10)


@pytest.mark.parametrize("host", ["host", "solitaire_host"])
def test_a_host_does_not_import_what_only_yak_needs(host):
    script = f"import sys, yakcli.bots.{host}; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"psutil", "subprocess", "yakcli.coach"}.intersection(imported)


def test_an_access_violation_on_windows_has_its_usual_code():
    assert describe_exit(3221225477) == "crashed with code 0xC0000005"
