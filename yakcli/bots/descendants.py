"""This program kills all that a bot has started.

Usage: python -m yakcli.bots.descendants RULES_FILE [PID]
"""

import os
import signal
import sys
from collections.abc import Set
from contextlib import suppress

import psutil

from yakcli.bots import RULES_VARIABLE


def kill_descendants(
    leader: int | None, rules_file: str, strangers: Set[int] = frozenset()
) -> None:
    """Kill the bot's session, whatever inherited its own rules file, and the children of both.

    `strangers` ran before the bot did, and passing over them saves most of the search.
    """
    tried: set[int] = set()
    # A process may start another between being found and being killed.
    while found := _descendants(leader, rules_file, strangers) - tried:
        tried |= found
        for pid in found:
            with suppress(ProcessLookupError, PermissionError):
                os.kill(pid, signal.SIGKILL)


def _descendants(leader: int | None, rules_file: str, strangers: Set[int]) -> set[int]:
    descendants: set[int] = set()
    parents: dict[int, int] = {}
    for pid in filter(None, psutil.pids()):  # To getsid and kill, 0 means the caller.
        with suppress(psutil.Error, ProcessLookupError, PermissionError):
            if os.getsid(pid) == leader:
                descendants.add(pid)
            elif pid not in strangers:
                process = psutil.Process(pid)
                parents[pid] = process.ppid()
                if process.environ().get(RULES_VARIABLE) == rules_file:
                    descendants.add(pid)
    while (
        children := {pid for pid, parent in parents.items() if parent in descendants} - descendants
    ):
        descendants |= children
    return descendants


if __name__ == "__main__":
    kill_descendants(int(sys.argv[2]) if sys.argv[2:] else None, sys.argv[1])
