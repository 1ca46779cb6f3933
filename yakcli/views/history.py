"""The reports of `yak history` and `yak stats`."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec import Struct

from yakcli.analysis.ranking import KINDS
from yakcli.core.family import Rows
from yakcli.core.text import listed, points_lost, printable, whole_percent
from yakcli.history.index import KeptGame, label_of
from yakcli.history.stats import Course, PlayerStats, Stats
from yakcli.views.report import Block, Report, TrendChart, Unwrapped, figure
from yakcli.views.review import loss_words

# The report of `yak history`.


class _Player(Struct):
    name: str
    total: int | None


class _Listed(Struct):
    number: int
    date: str
    rules: str
    variant: str
    players: list[_Player]
    winners: list[str]
    file: str


def history_report(games: Sequence[KeptGame], folder: str, most: int | None) -> Report:
    """`most` limits the text to the latest games."""
    listed = [_listed(number, kept) for number, kept in enumerate(games, 1)]
    csv = [
        (e.number, e.date, e.rules, e.variant, p.name, p.total, int(p.name in e.winners))
        for e in listed
        for p in e.players
    ]
    heading = "number", "date", "rules", "variant", "player", "total", "won"
    json = {"folder": printable(folder), "games": listed}
    return Report(json, [heading, *csv], _history_text(listed, games, most or len(games)))


def _listed(number: int, kept: KeptGame) -> _Listed:
    summary, date = kept.summary, kept.local_date.isoformat(timespec="seconds")
    players = [_Player(each.name, each.total) for each in summary.players]
    winners = [each.name for each in summary.players if each.win_share]
    return _Listed(
        number, date, summary.rules, summary.variant, players, winners, printable(kept.name)
    )


def _history_text(listed: list[_Listed], games: Sequence[KeptGame], most: int) -> list[Block]:
    if not games:
        return [
            "No game is kept yet. A game is kept when you finish it at a terminal, or with: "
            "yak history add FILE"
        ]
    rows: Rows = [("#", "date", "rules", "players, the winner first")]
    for each in listed[-most:]:
        ranked = sorted(each.players, key=lambda player: -(player.total or 0))
        players = ", ".join(f"{player.name} {player.total}" for player in ranked)
        rows.append(
            (
                str(each.number),
                each.date[:16].replace("T", " "),
                label_of(each.rules, each.variant),
                players,
            )
        )
    rest = f"These are the last {most} of {len(games):,} games. For all of them, add --all."
    return [rows, *[rest] * (most < len(games))]


# The report of `yak stats`.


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
    return Report(json, [heading, *rows], list(_stats_text(stats)))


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


def _stats_text(stats: Stats) -> Iterator[Block]:
    if not stats.players:
        yield "There are no finished games to count. See: yak history --help"
    for label, charts in trend_charts(stats):
        players = [each for each in stats.players if label_of(each.rules, each.variant) == label]
        yield from (Unwrapped(label, "bold"), _player_rows(players))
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


def _player_rows(players: list[PlayerStats]) -> Rows:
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
