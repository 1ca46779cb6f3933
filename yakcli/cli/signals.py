"""Some signals end a long command as Ctrl-C does, so that it cleans up on its way out."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

from yakcli.core.errors import Signalled


@contextmanager
def ending_cleanly() -> Iterator[None]:
    def stop(number: int, frame: object) -> None:
        raise Signalled(number)

    # One that is ignored stays so, as under nohup.
    numbers = signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT
    before = {n: signal.signal(n, stop) for n in numbers if signal.getsignal(n) != signal.SIG_IGN}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
