"""Timeouts, signals and exit statuses of child processes."""

import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

# Patience is a time limit that stands still while yak is suspended, as by Ctrl-Z.

_STEP = 0.05  # Seconds. A suspension of any length counts as one step at most.


class Patience:
    """Patience is a number of seconds, which one wait or several may use up."""

    def __init__(self, seconds: float) -> None:
        self.seconds, self.used = seconds, 0.0

    def wait(self, happens_within: Callable[[float], object]) -> bool:
        """Say whether something happens in time. It is looked for even if no time is left."""
        while True:
            step, started = min(_STEP, max(0, self.seconds - self.used)), time.monotonic()
            happened = happens_within(step)
            self.used += min(_STEP, time.monotonic() - started)
            if happened or not step:
                return bool(happened)


# Bots, their guards and the pool's workers are all child processes, and share this code.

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
