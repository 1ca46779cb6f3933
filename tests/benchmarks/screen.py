"""The full screen: its start, and its answer to a key."""

import os
import select
import statistics
import sys
import time

from tests.benchmarks.timing import YAK, Cost, medians, ratio, yak
from tests.terminal import Terminal

EMPTY_APP = """from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self): yield Static("quit")
Empty().run()"""


def seconds_until(terminal, wanted):
    """Read the raw output, since emulating a screen would take longer than yak does."""
    started, output = time.perf_counter(), b""
    while wanted not in output:
        assert select.select([terminal.ours], [], [], 10)[0], output
        output += os.read(terminal.ours, 65536)
    return time.perf_counter() - started


def first_screen(*command):
    def task():
        with Terminal(*command) as terminal:
            return Cost(seconds_until(terminal, b"quit"))

    return task


def key_times(rules):
    """Hold and release a die, while the coach works out the chances from an empty cache."""
    yak(f"new Ann Bob -r {rules} --force -f keys.json")()
    yak("roll -f keys.json")()
    times = []
    with Terminal(YAK, "play", "-f", "keys.json", YAK_CACHE=f"cache-{rules}") as terminal:
        seconds_until(terminal, b"quit")
        for press in range(40):
            terminal.send("1")
            times.append(seconds_until(terminal, b"throw all" if press % 2 else b" and throw"))
            time.sleep(0.05)
    return times


def screen():
    yak("new Ann Bob --force -f screen.json")()
    empty, start, game = medians(
        15,
        first_screen(sys.executable, "-c", EMPTY_APP),
        first_screen(YAK, "play", "-f", "none.json"),
        first_screen(YAK, "play", "-f", "screen.json"),
    )
    yield "The start screen, to an empty Textual app", "at most 1.5", ratio(start, empty)
    yield "A saved game's screen, to an empty Textual app", "at most 1.5", ratio(game, empty)
    times = key_times("yahtzee")
    figures = f"{statistics.median(times) * 1000:.0f} ms; {max(times) * 1000:.0f} ms"
    yield "A key's answer while the coach solves Yahtzee: median; slowest", "50 ms", figures
