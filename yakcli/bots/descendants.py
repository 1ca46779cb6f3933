"""Killing every process that a bot has started.

The watchdog of launch.py runs this as: python -m yakcli.bots.descendants RULES_FILE [PID]
"""

import os
import signal
import sys
from collections.abc import Set
from contextlib import suppress

import psutil

from yakcli.bots import RULES_VARIABLE


def kill_descendants(
    leader: int | None, rules_file: str, older_pids: Set[int] = frozenset()
) -> None:
    """Kill the bot's session, every process with its $YAK_RULES, and the children of both.

    `leader` is the bot's pid. `older_pids` existed before it, so skipping them saves time.
    """
    tried: set[int] = set()
    # A process may start another between being found and being killed.
    while found := _descendants(leader, rules_file, older_pids) - tried:
        tried |= found
        for pid in found:
            with suppress(ProcessLookupError, PermissionError):
                os.kill(pid, signal.SIGKILL)


def _descendants(leader: int | None, rules_file: str, older_pids: Set[int]) -> set[int]:
    descendants: set[int] = set()
    parents: dict[int, int] = {}
    for pid in filter(None, psutil.pids()):  # To getsid and kill, 0 means the caller.
        # On macOS, `environ` can raise any OSError, or SystemError, for someone else's process.
        with suppress(psutil.Error, OSError, SystemError):
            if os.getsid(pid) == leader:
                descendants.add(pid)
            elif pid not in older_pids:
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
