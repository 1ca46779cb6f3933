"""The reports of `yak history` and `yak stats`."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from yakcli.analysis.ranking import KINDS
from yakcli.api.history import HistoryListing, ListedGame
from yakcli.core.family import Rows
from yakcli.core.text import listed, points_lost, whole_percent
from yakcli.history.index import ruleset_label
from yakcli.history.stats import HeadToHead, PlayerStats, Record, Series, Stats
from yakcli.views.report import Block, Report, TrendChart, Unwrapped, figure
from yakcli.views.review import loss_words


def history_report(listing: HistoryListing, latest: int | None) -> Report:
    """Report a history. The text has only the `latest` games, if that is given."""
    heading = "number", "date", "rules", "variant", "player", "total", "won"
    rows: list[Sequence[object]] = [heading]
    for game in listing.games:
        shared = game.number, game.date, game.rules, game.variant
        for player in game.players:
            rows.append((*shared, player.name, player.total, int(player.name in game.winners)))
    text = _history_text(listing.games, latest or len(listing.games))
    return Report(listing, rows, text)


def _history_text(games: Sequence[ListedGame], latest: int) -> list[Block]:
    if not games:
        return [
            "No game is kept yet. A game is kept when you finish it at a terminal, or with: "
            "yak history add FILE"
        ]
    rows: Rows = [("#", "date", "rules", "players, the winner first")]
    for game in games[-latest:]:
        ranked = sorted(game.players, key=lambda player: -(player.total or 0))
        players = ", ".join(f"{player.name} {player.total}" for player in ranked)
        rows.append((str(game.number), game.date[:16].replace("T", " "), _label(game), players))
    note = f"These are the last {latest} of {len(games):,} games. For all of them, add --all."
    return [rows, note] if latest < len(games) else [rows]


def stats_report(stats: Stats) -> Report:
    columns = [name for name in PlayerStats.__struct_fields__ if not name.startswith("loss_by_")]
    heading = [*columns, *(f"loss_{kind.replace('-', '_')}" for kind in KINDS)]
    rows = [
        [
            *(getattr(player, column) for column in columns),
            *(player.loss_by_kind.get(kind, 0.0) if player.graded else None for kind in KINDS),
        ]
        for player in stats.players
    ]
    return Report(stats, [heading, *rows], list(_stats_text(stats)))


def trend_charts(stats: Stats) -> Iterator[tuple[str, list[TrendChart]]]:
    """Yield each ruleset's label with its charts: of totals, and of losses where there are any."""
    for label, group in groupby(stats.series, _label):
        players = list(group)
        totals = {player.name: player.totals for player in players if player.totals}
        losses = {player.name: player.losses for player in players if any(player.losses)}
        charts = [TrendChart("total", totals), TrendChart("loss", losses)]
        yield label, [chart for chart in charts if chart.values]


def _label(row: ListedGame | PlayerStats | HeadToHead | Record | Series) -> str:
    return ruleset_label(row.rules, row.variant)


def _stats_text(stats: Stats) -> Iterator[Block]:
    if not stats.players:
        yield "There are no finished games to count. See: yak history --help"
    for label, charts in trend_charts(stats):
        players = [player for player in stats.players if _label(player) == label]
        yield Unwrapped(label, "bold")
        yield _player_rows(players)
        yield from (chart for chart in charts if max(map(len, chart.values.values())) > 1)
        if pairs := [pair for pair in stats.head_to_head if _label(pair) == label]:
            yield _head_to_head_rows(pairs)
        if records := [record for record in stats.records if _label(record) == label]:
            yield _record_rows(records)
        for player in players:
            if words := loss_words(player.name, player.loss_by_kind, player.loss_by_given_up):
                yield words
    if any(player.graded for player in stats.players):
        yield (
            "Loss is the points per game that decisions cost against best play, in the games whose "
            "every throw is known. Its trend is the change over ten games, and lower is better."
        )
    if stats.ungraded_rules:
        yield f"Games of {listed(stats.ungraded_rules)} are graded once yak solve has solved it."


def _player_rows(players: Sequence[PlayerStats]) -> Rows:
    rows: Rows = [("player", "games", "wins", "mean", "best", "bonus", "graded", "loss", "trend")]
    for player in players:
        row = (
            player.name,
            str(player.games),
            f"{round(player.wins, 2):.10g}",
            figure(player.mean, ".1f"),
            figure(player.best, "d"),
            "-" if player.bonus_rate is None else whole_percent(player.bonus_rate),
            str(player.graded),
            "-" if player.loss is None else points_lost(player.loss, 1),
            "-" if player.trend is None else f"{10 * player.trend:+z.1f}",
        )
        rows.append(row)
    return rows


def _head_to_head_rows(pairs: Sequence[HeadToHead]) -> Rows:
    """Show each pair of players once, although the result has it both ways round."""
    rows: Rows = [("player", "against", "ahead", "level", "behind")]
    shown = set()
    for pair in pairs:
        if (pair.opponent, pair.name) not in shown:
            shown.add((pair.name, pair.opponent))
            rows.append((pair.name, pair.opponent, *map(str, (pair.wins, pair.draws, pair.losses))))
    return rows


def _record_rows(records: Sequence[Record]) -> Rows:
    rows: Rows = [("record", "", "by", "in")]
    for record in records:
        where = f"{record.game}, {record.date}" if record.date else record.game
        rows.append((record.record, f"{round(record.value, 1):g}", record.name, where))
    return rows
