"""Ctrl-Z and then fg."""

import os
import signal
import time
from pathlib import Path

import pytest

from tests.bots.helpers import finished, log_of, slow, started
from tests.helpers import posix_only, wait_for

pytestmark = posix_only("job control")

RUN = "yak tournament run mine.py random --games 2 --out t"
# It waits for the test, and then writes more than a pipe holds, which only a waking yak reads.
BOT = """\
import os, time
def pause():
    if not os.path.exists("asked"):
        open("asked", "w")
        while not os.path.exists("suspended"):
            time.sleep(0.01)
        os.write(2, b"x" * 300_000)
        time.sleep(0.1)
def choose(position):
    pause()
    return position["moves"][0]["move"]
"""


@pytest.mark.parametrize(
    ("line", "on_loading"),
    [
        (f"{RUN} --jobs 1", ""),
        slow(f"{RUN} --jobs 2", ""),
        slow(f"{RUN} --jobs 1", "pause()"),
        slow("yak bot check mine.py", ""),
    ],
)
def test_the_time_that_yak_is_suspended_is_not_the_bots(line, on_loading):
    Path("mine.py").write_text(BOT + on_loading)
    with started(f"{line} --timeout 1.5 --startup 0 --json") as runner:
        wait_for(Path("asked").exists)
        os.killpg(runner.pid, signal.SIGSTOP)
        Path("suspended").touch()
        time.sleep(1.6)
        os.killpg(runner.pid, signal.SIGCONT)
        result = finished(runner)
    assert (result.code, result.err) == (0, "")
    assert not any(each["forfeits"] for each in result.json.get("standings", []))


@pytest.mark.slow
def test_ctrl_z_stops_yak_even_while_it_starts_a_bot():
    # Each echo is an illegal move, so the bot is started over and over.
    with started("yak tournament run cat random --games 100000 --jobs 1 --out t") as runner:
        wait_for(lambda: log_of("t"))
        for _ in range(100):
            os.killpg(runner.pid, signal.SIGTSTP)
            wait_for(lambda: os.waitpid(runner.pid, os.WUNTRACED | os.WNOHANG)[0], seconds=20)
            os.killpg(runner.pid, signal.SIGCONT)
            time.sleep(0.003)
