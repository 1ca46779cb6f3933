"""The `order` key of a rules file lists its tricks or its dice, and is checked here."""

from yakcli.core.errors import BadInput
from yakcli.core.text import quoted, suggestion


def check_order(order: tuple[str, ...], names: list[str], table: str) -> tuple[str, ...]:
    """Return the checked order, with the names that it leaves out at its end.

    Rules keep their own order, since tools such as `jq -S` shuffle the keys of a table.
    """
    for name in order:
        if name not in names:
            raise BadInput(f"order: {quoted(name)} is not in {table}", suggestion(name, names))
    if len(set(order)) < len(order):
        raise BadInput(f"order: name each of the {table} at most once")
    return (*order, *(name for name in names if name not in order))
