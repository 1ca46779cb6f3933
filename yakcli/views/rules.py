"""The reports of `yak rules`."""

from collections.abc import Sequence

from yakcli.core.family import Rows, Ruleset
from yakcli.games.rules_file import Listing
from yakcli.views.report import Report


def catalogue_report(listings: Sequence[Listing]) -> Report:
    rows = [(each.name, each.summary, each.file or "") for each in listings]
    table: Rows = [("name", "summary", "file"), *rows]
    shown = table if any(each.file for each in listings) else [row[:2] for row in table]
    return Report(listings, table, [shown, "To read one: yak rules NAME"])


def ruleset_report(ruleset: Ruleset) -> Report:
    blocks = ruleset.explain()
    first_table = next(block for block in blocks if not isinstance(block, str))
    return Report(ruleset.rules, first_table, [ruleset.rules.name, *blocks])
