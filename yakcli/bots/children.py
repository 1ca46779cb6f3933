"""Bots, their guards and the pool's workers are all child processes, and share this code."""

import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from yakcli.bots.patience import Patience

SECONDS_TO_END = 5


@contextmanager
def signals_held(*numbers: int) -> Iterator[None]:
    """Block Ctrl-Z and these signals, here and in any process that is started meanwhile.

    A child that is stopped before it runs its program leaves its parent unable to stop or go on,
    and the shell would never give its prompt back.
    """
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTSTP, *numbers])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def exit_status(process: subprocess.Popen[bytes], patience: Patience) -> int | None:
    def exits_within(seconds: float) -> bool:
        with suppress(subprocess.TimeoutExpired):
            process.wait(seconds)
        return process.returncode is not None

    return process.returncode if patience.wait(exits_within) else None


def how_it_ended(status: int) -> str:
    return f"was killed by signal {-status}" if status < 0 else f"exited with {status}"
