"""The reports of `yak bot`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

import msgspec

from yakcli.core.family import Rows
from yakcli.core.text import pastable, points_lost, printable
from yakcli.views.report import Report, wrap

if TYPE_CHECKING:
    from yakcli.bots.check import Verdict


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
