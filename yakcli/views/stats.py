"""The report of `yak stats`."""

from collections.abc import Iterator
from itertools import groupby

from yakcli.analysis.ranking import KINDS
from yakcli.core.family import Rows
from yakcli.core.text import listed, points_lost, whole_percent
from yakcli.history.index import label_of
from yakcli.history.stats import Course, PlayerStats, Stats
from yakcli.views.losses import loss_words
from yakcli.views.report import Block, Report, TrendChart, Unwrapped, figure


def stats_report(stats: Stats) -> Report:
    columns = PlayerStats.__struct_fields__[:-3]  # The last three are tables of losses.
    heading = [*columns, *(f"loss_{kind.replace('-', '_')}" for kind in KINDS)]
    rows = [
        [
            *(getattr(each, key) for key in columns),
            *(each.loss_by_kind.get(kind, 0.0) if each.graded else None for kind in KINDS),
        ]
        for each in stats.players
    ]
    json = {"players": stats.players, "head_to_head": stats.head_to_head, "records": stats.records}
    return Report(json, [heading, *rows], list(_text(stats)))


def trend_charts(stats: Stats) -> Iterator[tuple[str, list[TrendChart]]]:
    """Yield each ruleset's label with its charts: of totals, and of losses where there are any."""
    for rules, pairs in groupby(zip(stats.players, stats.courses, strict=True), _rules_of):
        courses = {player.name: course for player, course in pairs}
        totals = {name: each.totals for name, each in courses.items() if each.totals}
        losses = {name: each.losses for name, each in courses.items() if any(each.losses)}
        charts = [TrendChart("total", totals), TrendChart("loss", losses)]
        yield label_of(*rules), [chart for chart in charts if chart.values]


def _rules_of(pair: tuple[PlayerStats, Course]) -> tuple[str, str]:
    return pair[0].rules, pair[0].variant


def _text(stats: Stats) -> Iterator[Block]:
    if not stats.players:
        yield "There are no finished games to count. See: yak history --help"
    for label, charts in trend_charts(stats):
        players = [each for each in stats.players if label_of(each.rules, each.variant) == label]
        yield from (Unwrapped(label, "bold"), _players(players))
        yield from (chart for chart in charts if max(map(len, chart.values.values())) > 1)
        yield from (rows for rows in (_meetings(stats, label), _records(stats, label)) if rows[1:])
        yield from filter(
            None, (loss_words(p.name, p.loss_by_kind, p.loss_by_given_up) for p in players)
        )
    if any(each.graded for each in stats.players):
        yield (
            "Loss is the points a game that decisions cost against best play, in the games whose "
            "every throw is known. Its trend is the change over ten games, and lower is better."
        )
    if stats.awaiting_grades:
        yield f"Games of {listed(stats.awaiting_grades)} are graded once yak solve has solved it."


def _players(players: list[PlayerStats]) -> Rows:
    rows: Rows = [("player", "games", "wins", "mean", "best", "bonus", "graded", "loss", "trend")]
    for each in players:
        bonus = "-" if each.bonus_rate is None else whole_percent(each.bonus_rate)
        scores = figure(each.mean, ".1f"), figure(each.best, "d"), bonus
        loss = "-" if each.loss is None else points_lost(each.loss, 1)
        trend = None if each.trend is None else 10 * each.trend
        grades = str(each.graded), loss, figure(trend, "+z.1f")
        rows.append((each.name, str(each.games), f"{round(each.wins, 2):.10g}", *scores, *grades))
    return rows


def _meetings(stats: Stats, label: str) -> Rows:
    rows: Rows = [("player", "against", "ahead", "level", "behind")]
    shown = set()
    for each in stats.head_to_head:
        if label_of(each.rules, each.variant) == label and (each.opponent, each.name) not in shown:
            shown.add((each.name, each.opponent))
            rows.append((each.name, each.opponent, *map(str, (each.wins, each.draws, each.losses))))
    return rows


def _records(stats: Stats, label: str) -> Rows:
    rows: Rows = [("record", "", "by", "in")]
    for each in stats.records:
        if label_of(each.rules, each.variant) == label:
            where = ", ".join(filter(None, (each.game, each.date)))
            rows.append((each.record, f"{round(each.value, 1):g}", each.name, where))
    return rows
