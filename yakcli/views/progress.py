"""A progress bar on standard error, which appears only once the work proves long."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from yakcli.analysis.coach import Progress

_PATIENCE = 0.4  # Seconds.


@contextmanager
def progress_bar() -> Iterator[Progress]:
    started, wanted = time.monotonic(), sys.stderr.isatty()
    bar: Any = None

    def report(label: str, done: int, total: int) -> None:
        nonlocal bar
        if bar is None:
            if not wanted or time.monotonic() - started < _PATIENCE:
                return
            bar = _new_bar()
            bar.add_task(label, completed=done, total=total)
            bar.start()
        bar.update(bar.task_ids[0], description=label, completed=done, total=total)

    try:
        yield report
    finally:
        if bar is not None:
            bar.stop()


def _new_bar() -> Any:
    from rich import progress

    from yakcli.views.terminal import look_of, open_console

    console = open_console(sys.stderr)
    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        *[progress.BarColumn()] * look_of(console).unicode,
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
    )
