"""Bots for the tests, good and bad."""

import shlex
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from tests.helpers import Result

FIRST = "jq -r --unbuffered .moves[0].move"
_LOOP = """\
import json, os, signal, subprocess, sys, time
with open("pids", "a") as pids:
    print(os.getpid(), file=pids)
{start}
for count, line in enumerate(sys.stdin):
    position = json.loads(line)
    move = position["moves"][0]["move"]
    {turn}
    print(move, flush=True)
"""


def command(turn="pass", start="", name="bad"):
    """Write a bot that takes the first move, after doing `turn`."""
    Path(f"{name}_bot").write_text(_LOOP.format(start=start, turn=turn))
    return shlex.quote(f"{name}={shlex.quote(sys.executable)} -S {name}_bot")


def slow(*values):
    """Mark one case of a parametrized test as slow."""
    return pytest.param(*values, marks=pytest.mark.slow)


def pids():
    return [int(pid) for pid in Path("pids").read_text().split()] if Path("pids").exists() else []


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def log_of(folder):
    path = Path(folder, "results.jsonl")
    return path.read_bytes() if path.exists() else b""


@contextmanager
def started(line, **options):
    """Run a command as a job of its own, and kill it if it outlasts the block."""
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    process = subprocess.Popen(shlex.split(line), text=True, process_group=0, **streams | options)
    try:
        yield process
    finally:
        process.kill()
        process.wait(60)


def finished(process):
    out, err = process.communicate(timeout=120)
    return Result(process.returncode, out, err)
