"""Setting up the `yak` process: its streams and signals."""

import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from yakcli.core.errors import Signalled

# The `yak` process sets itself up here, before any command runs.

OUTPUT = "standard output"
_NARROWEST, _WIDEST = 10, 9999


class _Output(io.FileIO):
    """Standard output names itself in its errors, so that no others are blamed on it."""

    def write(self, data: Any) -> int:
        try:
            while (written := super().write(data)) is None:  # Someone left it non-blocking.
                import select

                select.select([], [self], [])
        except OSError as error:
            error.filename = OUTPUT
            raise
        return written


def prepare_process() -> None:
    _prepare_streams()
    for name in ("COLUMNS", "LINES"):
        size = os.environ.get(name, "")
        if not (size.isascii() and size.isdigit() and _NARROWEST <= int(size[:9]) <= _WIDEST):
            os.environ.pop(name, None)  # Rich would draw nothing at all in 0 columns.


def _prepare_streams() -> None:
    """Stand in for closed streams, and let no name crash a terminal that cannot show it."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            nothing = os.open(os.devnull, os.O_RDWR)
            setattr(sys, name, open(nothing, mode, closefd=False))  # noqa: SIM115
    raw = _Output(sys.stdout.fileno(), "w", closefd=False)
    by_line = raw.isatty() or bool(os.environ.get("PYTHONUNBUFFERED"))
    sys.stdout = io.TextIOWrapper(
        io.BufferedWriter(raw), sys.stdout.encoding, "replace", line_buffering=by_line
    )


# Some signals end a long command as Ctrl-C does, so that it cleans up on its way out.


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
