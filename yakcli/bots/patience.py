"""Patience is a time limit that stands still while yak is suspended, as by Ctrl-Z."""

import time
from collections.abc import Callable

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
