"""Long work reports how far it has come."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]  # What is being done, how much of it, and of how much.


def silent(label: str, done: int, total: int) -> None:
    """Report to nobody."""


class WorkDone:
    """This adds up the parts of one piece of work, and reports each."""

    def __init__(self, progress: Progress, label: str, total: int, done: int = 0) -> None:
        self._progress, self._label, self._total, self._done = progress, label, total, done

    def advance(self, amount: int) -> None:
        self._done += amount
        self._progress(self._label, self._done, self._total)
