"""The reports of `yak rules`."""

from collections.abc import Mapping

from yakcli.core.protocol import Rows, Ruleset
from yakcli.views.report import Report


def catalogue_report(summaries: Mapping[str, str]) -> Report:
    table: Rows = [("name", "summary"), *summaries.items()]
    json = [{"name": name, "summary": summary} for name, summary in summaries.items()]
    return Report(json, table, [table, "To read one: yak rules NAME"])


def ruleset_report(ruleset: Ruleset) -> Report:
    blocks = ruleset.explain()
    first_table = next(block for block in blocks if not isinstance(block, str))
    return Report(ruleset.rules, first_table, [ruleset.rules.name, *blocks])
