"""The reports of `yak bot`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import msgspec

from yakcli.core.family import Rows
from yakcli.core.text import points_lost, printable, shell_quoted
from yakcli.views.report import Report, wrap

if TYPE_CHECKING:
    from yakcli.api.bots import BuiltInBot
    from yakcli.bots.check import BotCheck


def list_report(bots: Sequence[BuiltInBot]) -> Report:
    table: Rows = [("name", "plays"), *((bot.name, bot.plays) for bot in bots)]
    return Report(bots, table, [table])


def _loss_lines(check: BotCheck) -> list[str]:
    from yakcli.views.review import loss_interval, loss_words, move_lines

    if (bot := check.against_best_play) is None:
        return [f"Its moves are not graded, since {check.rules} is not solved. See: yak solve"]
    loss = points_lost(bot.loss, 1)
    words = f"Against best play, it loses {loss} points a game ({loss_interval(bot)})."
    if not (where := loss_words(bot.name, bot.loss_by_kind, bot.loss_by_given_up)):
        return ["", words]
    return ["", *wrap(f"{words} {where} Its costliest moves:", 80), "", *move_lines(bot)]


def check_report(check: BotCheck) -> Report:
    if check.ok and not check.decisions:
        lines = [f"ok: {check.name} starts, but {check.rules} gave it nothing to decide"]
    elif check.ok:
        lines = [
            f"ok: {check.name} made {check.decisions} legal moves in {check.games} games of "
            f"{check.rules}; the slowest took {check.slowest * 1000:.1f} ms"
        ]
        lines += _loss_lines(check)
    else:
        lines = [f"failed ({check.cause}): {check.problem}"]
        if check.stderr:
            lines += ["", "Its stderr ends:", *map(printable, check.stderr.splitlines()[-15:])]
        if check.stderr_log:
            lines += ["", f"Its standard error is in {shell_quoted(check.stderr_log)}"]
        if check.position:
            lines += ["", "It was last sent:", msgspec.json.encode(check.position).decode()]
    return Report(check, [], "".join(f"{line}\n" for line in lines))
