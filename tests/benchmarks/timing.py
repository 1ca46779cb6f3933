"""Interleaved runs and their medians."""

import os
import shutil
import statistics
import subprocess
import sys
import sysconfig
import time
from dataclasses import dataclass

YAK = os.path.join(sysconfig.get_path("scripts"), "yak")


@dataclass
class Cost:
    seconds: float
    megabytes: float = 0


def process(*command, before=None):
    """Work that runs a command and takes its time and peak memory."""

    def work():
        if before:
            before()
        started = time.perf_counter()
        child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - started
        child.returncode = os.waitstatus_to_exitcode(status)
        assert child.returncode == 0, command
        return Cost(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))

    return work


def yak(arguments, before=None):
    return process(YAK, *arguments.split(), before=before)


def empty_cache():
    shutil.rmtree("cache", ignore_errors=True)


def whole(cost):
    return f"{cost.seconds:.2f} s, {cost.megabytes:.0f} MB"


def ratio(cost, base):
    ms = f"{cost.seconds * 1000:.0f} ms to {base.seconds * 1000:.0f} ms"
    return f"{cost.seconds / base.seconds:.2f} ({ms})"


def inside(setup, statement, before=None):
    """Work that times one statement in a fresh Python."""
    script = f"import time\n{setup}\nt = time.perf_counter()\n{statement}\n"
    script += "print(time.perf_counter() - t)"

    def work():
        if before:
            before()
        return Cost(float(subprocess.check_output([sys.executable, "-c", script])))

    return work


def medians(runs, *works):
    """Each work's median cost. They take turns, so that noise falls on all alike."""
    rounds = [[work() for work in works] for _ in range(runs)]
    return [
        Cost(
            statistics.median(cost.seconds for cost in costs),
            statistics.median(cost.megabytes for cost in costs),
        )
        for costs in zip(*rounds, strict=True)
    ]
