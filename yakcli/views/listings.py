"""The reports of `yak rules` and `yak cache`."""

from __future__ import annotations

import time
from collections.abc import Sequence

from yakcli.analysis.cache import StoredTable
from yakcli.core.family import Rows, Ruleset
from yakcli.core.text import counted, printable
from yakcli.games.rules_file import Listing
from yakcli.views.report import Block, Report

# The reports of `yak rules`.


def catalogue_report(listings: Sequence[Listing]) -> Report:
    rows = [(each.name, each.summary, each.file or "") for each in listings]
    table: Rows = [("name", "summary", "file"), *rows]
    shown = table if any(each.file for each in listings) else [row[:2] for row in table]
    return Report(listings, table, [shown, "To read one: yak rules NAME"])


def ruleset_report(ruleset: Ruleset) -> Report:
    blocks = ruleset.explain()
    first_table = next(block for block in blocks if not isinstance(block, str))
    return Report(ruleset.rules, first_table, [ruleset.rules.name, *blocks])


# The reports of `yak cache`.


def cache_report(
    tables: Sequence[StoredTable], folder: str, limit: int, is_cleared: bool
) -> Report:
    """Report the tables that the cache holds or, if it was cleared, held."""
    keys = "rules", "kind", "bytes", "last_used"
    rows = [(each.rules, each.kind, each.bytes, _when(each.last_used)) for each in tables]
    size = sum(each.bytes for each in tables)
    json = {
        "folder": printable(folder),
        "bytes": 0 if is_cleared else size,
        "limit": limit,
        "tables": [] if is_cleared else [dict(zip(keys, row, strict=True)) for row in rows],
    }
    amount = f"{counted(len(tables), 'table')}, {_megabytes(size)} MB"
    if is_cleared:
        return Report(json, [keys], f"Removed {amount}, from {printable(folder)}.\n")
    table: Rows = [("rules", "table", "MB", "last used")]
    for rules, kind, its_size, when in rows:
        table.append((printable(rules or "(unusable)"), kind, _megabytes(its_size), when[:10]))
    text: list[Block] = [table] if tables else []
    text.append(f"{printable(folder)} holds {amount}. Its limit is {limit // 10**6:,} MB.")
    return Report(json, [keys, *rows], text)


def _megabytes(size: int) -> str:
    return f"{size / 10**6:,.2f}"


def _when(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S%z", time.localtime(seconds))
