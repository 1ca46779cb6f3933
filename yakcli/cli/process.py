"""Setting up the `yak` process: its streams and signals."""

import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from yakcli.core.errors import Signalled

OUTPUT = "standard output"
_MIN_SIZE, _MAX_SIZE = 10, 9999  # Of a terminal, in columns or lines.


class _Output(io.FileIO):
    """Standard output whose errors have a `filename`, to tell them from other OSErrors."""

    def write(self, data: Any) -> int:
        try:
            while (written := super().write(data)) is None:  # The descriptor is non-blocking.
                import select

                select.select([], [self], [])
        except OSError as error:
            error.filename = OUTPUT
            raise
        return written


def prepare_process() -> None:
    """Set up the standard streams, and ignore an impossible terminal size.

    Closed streams become /dev/null, and text that cannot be encoded is printed as "?".
    """
    for name in ("COLUMNS", "LINES"):
        size = os.environ.get(name, "")
        if not (size.isascii() and size.isdigit() and _MIN_SIZE <= int(size[:9]) <= _MAX_SIZE):
            os.environ.pop(name, None)  # Rich would draw nothing at all in 0 columns.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            devnull = os.open(os.devnull, os.O_RDWR)
            setattr(sys, name, open(devnull, mode, closefd=False))  # noqa: SIM115
    raw = _Output(sys.stdout.fileno(), "w", closefd=False)
    by_line = raw.isatty() or bool(os.environ.get("PYTHONUNBUFFERED"))
    sys.stdout = io.TextIOWrapper(
        io.BufferedWriter(raw), sys.stdout.encoding, "replace", line_buffering=by_line
    )


@contextmanager
def ending_cleanly() -> Iterator[None]:
    """Raise Signalled on a terminating signal, so that a long command cleans up as on Ctrl-C."""

    def stop(number: int, frame: object) -> None:
        raise Signalled(number)

    # An ignored signal stays ignored, as under nohup.
    numbers = signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT
    before = {
        number: signal.signal(number, stop)
        for number in numbers
        if signal.getsignal(number) != signal.SIG_IGN
    }
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
