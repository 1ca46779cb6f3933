"""The cache's folder has a limit on its size, and drops the tables that were used longest ago."""

import os
import re
from contextlib import suppress

from msgspec import Struct

from yakcli.analysis.table_file import Damaged, read_header
from yakcli.core.errors import BadInput
from yakcli.core.text import quoted

DEFAULT_MEGABYTES = 4000
CHECKPOINT = "duel-layer"  # A stopped solve goes on from these, so only clearing drops them.
_TABLE_NAME = r"([a-z-]+)-[0-9a-f]{24}\.table"  # The folder may hold other things, not ours.


class StoredTable(Struct):
    kind: str
    rules: str | None  # None for one that is damaged, or from an older yak.
    bytes: int
    last_used: float  # In seconds since 1970.
    path: str


def folder() -> str:
    if chosen := os.environ.get("YAK_CACHE"):
        return chosen
    from platformdirs import user_cache_dir

    return user_cache_dir("yakcli")


def limit_bytes() -> int:
    text = os.environ.get("YAK_CACHE_MB") or str(DEFAULT_MEGABYTES)
    if not re.fullmatch(r"[0-9]{1,9}", text):
        raise BadInput(f"YAK_CACHE_MB must be a whole number of megabytes, not {quoted(text)}")
    return int(text) * 10**6


def stored_tables() -> list[StoredTable]:
    """List the tables, the most recently used first."""
    tables = []
    for name in os.listdir(folder()) if os.path.isdir(folder()) else ():
        path = os.path.join(folder(), name)
        if (found := re.fullmatch(_TABLE_NAME, name)) and os.path.isfile(path):
            with suppress(FileNotFoundError):  # Another yak has just dropped it.
                status = os.stat(path)
                tables.append(
                    StoredTable(found[1], _rules_of(path), status.st_size, status.st_mtime, path)
                )
    return sorted(tables, key=lambda table: -table.last_used)


def _rules_of(path: str) -> str | None:
    with suppress(Damaged, PermissionError), open(path, "rb") as file:
        return read_header(file).rules
    return None


def shrink_to(most_bytes: int) -> list[StoredTable]:
    """Drop tables until the rest fit, and return those that were dropped."""
    tables, dropped = stored_tables(), []
    if most_bytes:
        tables = [table for table in tables if table.kind != CHECKPOINT]
    while tables and (not most_bytes or sum(table.bytes for table in tables) > most_bytes):
        dropped.append(tables.pop())
        with suppress(FileNotFoundError):
            os.unlink(dropped[-1].path)
    return dropped
