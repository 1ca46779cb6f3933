"""The reports of `yak rules`, `yak cache` and `yak bot`."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import msgspec

from yakcli.analysis.cache import StoredTable
from yakcli.core.family import Rows, Ruleset
from yakcli.core.text import counted, pastable, points_lost, printable
from yakcli.games.rules_file import Listing
from yakcli.views.report import Block, Report, wrap

if TYPE_CHECKING:
    from yakcli.bots.check import Verdict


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


# The reports of `yak bot`.


def list_report(summaries: Mapping[str, str]) -> Report:
    table: Rows = [("name", "plays"), *summaries.items()]
    json = [{"name": name, "plays": plays} for name, plays in summaries.items()]
    return Report(json, table, [table])


def _loss_lines(verdict: Verdict, rules: str) -> list[str]:
    from yakcli.views.review import loss_interval, loss_words, move_lines

    if (bot := verdict.against_best_play) is None:
        return [f"Its moves are not graded, because {rules} has not been solved. See: yak solve"]
    loss = points_lost(bot.loss, 1)
    words = f"Against best play, it loses {loss} points a game ({loss_interval(bot)})."
    if not (where := loss_words(bot.name, bot.loss_by_kind, bot.loss_by_given_up)):
        return ["", words]
    return ["", *wrap(f"{words} {where} Its costliest moves:", 80), "", *move_lines(bot)]


def check_report(verdict: Verdict, rules: str) -> Report:
    if verdict.ok and not verdict.decisions:
        lines = [f"ok: {verdict.name} starts, but {rules} gave it nothing to decide"]
    elif verdict.ok:
        lines = [
            f"ok: {verdict.name} made {verdict.decisions} legal moves in {verdict.games} games of "
            f"{rules}; the slowest took {verdict.slowest * 1000:.1f} ms"
        ]
        lines += _loss_lines(verdict, rules)
    else:
        lines = [f"failed ({verdict.cause}): {verdict.problem}"]
        if verdict.stderr:
            lines += ["", "Its stderr ends:", *map(printable, verdict.stderr.splitlines()[-15:])]
        if verdict.stderr_log:
            lines += ["", f"Its standard error is in {pastable(verdict.stderr_log)}"]
        if verdict.position:
            lines += ["", "It was last sent:", msgspec.json.encode(verdict.position).decode()]
    return Report(verdict, [], "".join(f"{line}\n" for line in lines))
