"""Long work reports how far it has come."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]  # What is being done, how much of it, and of how much.


def silent(label: str, done: int, total: int) -> None:
    """Report to nobody."""
