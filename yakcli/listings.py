"""The rulesets, the coach's cache, and the JSON Schemas, with their reports."""

import time
from collections.abc import Sequence
from typing import Any, get_args

import msgspec

from yakcli.balancing.results import Balance, Comparison
from yakcli.core.arguments import as_flag, as_string
from yakcli.core.errors import BadInput
from yakcli.core.family import Rows
from yakcli.core.result import Result
from yakcli.core.text import counted, printable, quoted, suggestion
from yakcli.engine.schema import Subject, json_schema, schema_document
from yakcli.games import rules_file
from yakcli.games.arguments import Rules, Settings, as_rules_source, as_ruleset, as_settings
from yakcli.games.rules_file import RulesetSummary
from yakcli.report.output import Block, Report
from yakcli.solver.cache import StoredTable, cache_folder, limit_bytes, shrink_to, stored_tables


class RulesetDescription(Result, frozen=True):
    """A ruleset as data and in words."""

    name: str
    keys: dict[str, Any]  # The whole ruleset, which can be changed and passed as `rules`.
    explanation: tuple[str | Rows, ...]  # Paragraphs, and tables with a heading row.

    def to_dict(self) -> dict[str, Any]:
        """Return a copy of `keys`, which is what `yak rules NAME --json` prints."""
        return msgspec.json.decode(msgspec.json.encode(self.keys), type=dict[str, Any])


class CacheEntry(Result, frozen=True):
    """One of the coach's tables on disk."""

    rules: str | None  # None if the table is damaged, or from an older version.
    kind: str
    bytes: int
    last_used: str  # In ISO 8601.


class CacheContents(Result, frozen=True, omit_defaults=True):
    folder: str
    bytes: int
    limit: int  # In bytes.
    tables: tuple[CacheEntry, ...]  # The most recently used first.
    removed: tuple[CacheEntry, ...] | None = None  # If the cache was cleared.


def list_rules() -> tuple[RulesetSummary, ...]:
    """List the rulesets that can be named, as `yak rules` does."""
    return tuple(rules_file.list_rulesets())


def describe_rules(rules: Rules | None = None, *, settings: Settings = ()) -> RulesetDescription:
    """Describe one ruleset, as `yak rules NAME` does.

    Args:
        rules, settings: As for `new_game`.

    Raises:
        BadInput: The rules cannot be found, or are not valid.

    Example:
        describe_rules("yatzy").keys["bonus"]
    """
    ruleset = as_ruleset(rules, settings)
    keys = msgspec.json.decode(msgspec.json.encode(ruleset.worded_rules))
    return RulesetDescription(ruleset.rules.name, keys, tuple(ruleset.explain()))


def rules_toml(rules: Rules | None = None, *, settings: Settings = ()) -> str:
    """Return a whole rules file, as `yak rules NAME --toml` prints it.

    The arguments and errors are those of `describe_rules`.

    Example:
        Path("ours.toml").write_text(rules_toml("yatzy", settings=["rounds=2"]))
    """
    source = as_rules_source(rules)
    if source is not None and not isinstance(source, str):
        raise TypeError("rules must be a name or a path, since a dict has no file")
    return rules_file.rules_toml(source, as_settings(settings))


def cache(*, clear: bool = False) -> CacheContents:
    """List the coach's tables or, with `clear`, remove them, as `yak cache` does.

    Raises:
        BadInput: $YAK_CACHE_MB is not a whole number.

    Example:
        cache().bytes
    """
    folder, limit = printable(cache_folder()), limit_bytes()
    if as_flag("clear", clear):
        removed = tuple(map(_cache_entry, shrink_to(0)))
        return CacheContents(folder, bytes=0, limit=limit, tables=(), removed=removed)
    tables = tuple(map(_cache_entry, stored_tables()))
    return CacheContents(folder, sum(table.bytes for table in tables), limit, tables)


def _cache_entry(table: StoredTable) -> CacheEntry:
    last_used = time.strftime("%Y-%m-%dT%H:%M:%S%z", time.localtime(table.last_used))
    return CacheEntry(table.rules, table.kind, table.bytes, last_used)


def schema(subject: Subject) -> dict[str, Any]:
    """Return the JSON Schema of "game", "position", "rules" or "balance", as `yak schema` does.

    Raises:
        BadInput: The subject is none of those.

    Example:
        jsonschema.validate(game.position(), schema("position"))
    """
    if as_string("subject", subject) not in get_args(Subject):
        raise BadInput(
            f"{quoted(subject)} is not a subject", suggestion(subject, get_args(Subject))
        )
    if subject == "balance":
        description = "How a ruleset plays, or several variants, as yak balance --json prints it."
        document = schema_document(subject, description, [Balance, Comparison])
    else:
        document = json_schema(subject)
    # Its defaults can be tuples, where JSON has lists.
    return msgspec.json.decode(msgspec.json.encode(document), type=dict[str, Any])


def catalogue_report(rulesets: Sequence[RulesetSummary]) -> Report:
    table: Rows = [("name", "summary", "file")]
    table += [(ruleset.name, ruleset.summary, ruleset.file or "") for ruleset in rulesets]
    shown = table if any(ruleset.file for ruleset in rulesets) else [row[:2] for row in table]
    return Report(rulesets, table, [shown, "To read one: yak rules NAME"])


def ruleset_report(ruleset: RulesetDescription) -> Report:
    heading, *rows = next(block for block in ruleset.explanation if not isinstance(block, str))
    if tricks := ruleset.keys.get("tricks"):  # CSV has their names in place of their titles.
        rows = [(name, *row[1:]) for name, row in zip(tricks, rows, strict=True)]
    return Report(ruleset.to_dict(), [heading, *rows], [ruleset.name, *ruleset.explanation])


def cache_report(cache: CacheContents) -> Report:
    rows = [(table.rules, table.kind, table.bytes, table.last_used) for table in cache.tables]
    csv = [("rules", "kind", "bytes", "last_used"), *rows]
    if cache.removed is not None:
        return Report(cache, csv, f"Removed {_amount(cache.removed)}, from {cache.folder}.\n")
    shown: Rows = [("rules", "table", "MB", "last used")]
    for rules, kind, size, last_used in rows:
        shown.append((printable(rules or "(unusable)"), kind, _megabytes(size), last_used[:10]))
    text: list[Block] = [shown] if rows else []
    limit = f"Its limit is {cache.limit // 10**6:,} MB."
    return Report(cache, csv, [*text, f"{cache.folder} holds {_amount(cache.tables)}. {limit}"])


def _amount(tables: Sequence[CacheEntry]) -> str:
    size = sum(table.bytes for table in tables)
    return f"{counted(len(tables), 'table')}, {_megabytes(size)} MB"


def _megabytes(size: int) -> str:
    return f"{size / 10**6:,.2f}"
