"""The reports of `yak bot`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

import msgspec

from yakcli.core.protocol import Rows
from yakcli.core.text import printable
from yakcli.views.report import Report

if TYPE_CHECKING:
    from yakcli.bots.check import Verdict


def list_report(summaries: Mapping[str, str]) -> Report:
    table: Rows = [("name", "plays"), *summaries.items()]
    json = [{"name": name, "plays": plays} for name, plays in summaries.items()]
    return Report(json, table, [table])


def check_report(verdict: Verdict, rules: str) -> Report:
    if verdict.ok and not verdict.decisions:
        lines = [f"ok: {verdict.name} starts, but {rules} gave it nothing to decide"]
    elif verdict.ok:
        lines = [
            f"ok: {verdict.name} made {verdict.decisions} legal moves in {verdict.games} games of "
            f"{rules}; the slowest took {verdict.slowest * 1000:.1f} ms"
        ]
    else:
        lines = [f"failed ({verdict.cause}): {verdict.problem}"]
        if verdict.stderr:
            lines += ["", "Its stderr ends:", *map(printable, verdict.stderr.splitlines()[-15:])]
        if verdict.position:
            lines += ["", "It was last sent:", msgspec.json.encode(verdict.position).decode()]
    return Report(verdict, [], "".join(f"{line}\n" for line in lines))
