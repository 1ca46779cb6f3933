"""The report of `yak stats`: a summary that fits one screen, and the detail."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from yakcli.coach.review_report import loss_words
from yakcli.core.errors import BadInput
from yakcli.core.family import Rows
from yakcli.core.text import counted, listed, noun_for, points_lost, whole_percent
from yakcli.engine.variants import ruleset_label
from yakcli.history.report import dates_in_words, similar_names_in_words
from yakcli.report.output import (
    Block,
    Report,
    Section,
    SideBySide,
    TrendChart,
    bucket_means,
    figure,
)
from yakcli.report.plots import COLOUR_COUNT, MAX_POINTS, open_charts
from yakcli.solver.ranking import KINDS
from yakcli.statistics.figures import (
    FORM_GAMES,
    PairStats,
    PlayerStats,
    Record,
    RulesetStats,
    Series,
    Stats,
)

_SCREEN_LINES = 20  # Of 24. The others hold the last sentence, the command and the next prompt.
_LINES_OF_A_PARAGRAPH = 5  # At most, as a rule, with the empty line below it.
_LINES_AROUND_STANDINGS = _LINES_OF_A_PARAGRAPH + 3
_POINTS_OF_A_TREND = 12  # With more games, each point of the line is the mean of several.
_FIELDS = PlayerStats.__struct_fields__
_FIRST_COLUMNS = _FIELDS[: _FIELDS.index("loss_by_kind")]
_LAST_COLUMNS = "rating", "rating_error", "form", "recent_mean"


def stats_report(stats: Stats, in_detail: bool) -> Report:
    by_kind = [f"loss_{kind.replace('-', '_')}" for kind in KINDS]
    rows = [
        [
            *(getattr(player, column) for column in _FIRST_COLUMNS),
            *(player.loss_by_kind.get(kind, 0.0) if player.graded else None for kind in KINDS),
            *(getattr(player, column) for column in _LAST_COLUMNS),
        ]
        for player in stats.players
    ]
    text: list[Block] = ["There are no finished games to count. See: yak history --help"]
    if stats.players:
        text = list(_detail(stats) if in_detail else _summary(stats))
    return Report(stats, [[*_FIRST_COLUMNS, *by_kind, *_LAST_COLUMNS], *rows], text)


def _trend_charts(stats: Stats) -> Iterator[tuple[str, list[TrendChart]]]:
    """Yield each ruleset's label with its charts: of totals, and of losses where there are any."""
    for label, group in groupby(stats.series, _label):
        players = list(group)
        totals = {player.name: player.totals for player in players if player.totals}
        losses = {player.name: player.losses for player in players if any(player.losses)}
        charts = [TrendChart("total", totals), TrendChart("loss", losses)]
        yield label, [chart for chart in charts if chart.values]


def _label(row: PlayerStats | PairStats | Record | RulesetStats | Series) -> str:
    return ruleset_label(row.rules, row.variant)


def _summary(stats: Stats) -> Iterator[Block]:
    """Show as many rulesets and players as fit one screen, the most played first."""
    room = _SCREEN_LINES - (_LINES_OF_A_PARAGRAPH if stats.similar_names else 0)
    left_out, others = [], []
    for place, ruleset in enumerate(sorted(stats.rulesets, key=lambda each: -each.games)):
        label = _label(ruleset)
        players = [player for player in stats.players if _label(player) == label]
        room -= _LINES_AROUND_STANDINGS + len(players)
        if place and room < 0:
            others.append(ruleset)
            continue
        yield Section(label, _overview(stats, ruleset, players))
        yield _standings(players if room >= 0 else players[:room])
        if room < 0:
            left_out.append(f"{-room} more {noun_for(-room, 'player')}")
    if others:
        games = sum(ruleset.games for ruleset in others)
        names = listed(map(_label, others)) if len(others) <= 3 else f"{len(others)} other rulesets"
        left_out.append(f"{games:,} {noun_for(games, 'game')} of {names}")
    yield from similar_names_in_words(stats.similar_names)
    missing = f"Not shown: {listed(left_out)}. " if left_out else ""
    yield f"{missing}For more, add --player NAME or --all."


def _overview(stats: Stats, ruleset: RulesetStats, players: Sequence[PlayerStats]) -> str:
    dates = dates_in_words(ruleset.first_date, ruleset.last_date)
    words = f"{ruleset.games:,} {noun_for(ruleset.games, 'game')}{dates}."
    if ruleset.anchor:
        words += f" Ratings are of the lead over {ruleset.anchor}."
    if players[1:] and players[0].wins > players[1].wins:
        words += f" {players[0].name} won{'' if ruleset.games == 1 else ' most'}."
    own = (_record_words(record) for record in stats.records if _label(record) == _label(ruleset))
    return f"{words} Records: {'; '.join(own) or 'none'}."


def _standings(players: Sequence[PlayerStats]) -> Rows:
    rows: Rows = [
        ("player", "games", "wins", "mean", "best", "rating", "form", f"last {FORM_GAMES}")
    ]
    for player in players:
        row = (
            player.name,
            f"{player.games:,}",
            f"{round(player.wins, 2):,.10g}",
            figure(player.mean, ".1f"),
            figure(player.best, "d"),
            figure(player.rating, "+z.0f"),
            player.form or "-",
            figure(player.recent_mean, ".1f"),
        )
        rows.append(row)
    return rows


def _record_words(record: Record) -> str:
    return f"{record.record} {round(record.value, 1):g} ({record.name})"


def _detail(stats: Stats) -> Iterator[Block]:
    for ruleset, (label, charts) in zip(stats.rulesets, _trend_charts(stats), strict=True):
        players = [player for player in stats.players if _label(player) == label]
        yield Section(label, _overview(stats, ruleset, players))
        yield _standings(players)
        yield _skill_rows(players)
        yield from (chart for chart in charts if max(map(len, chart.values.values())) > 1)
        if with_cards := [player for player in players if player.cards]:
            yield SideBySide(_box_rows(with_cards, ruleset.best_play))
        if pairs := [pair for pair in stats.head_to_head if _label(pair) == label]:
            yield _head_to_head_rows(pairs)
        for player in players:
            if words := loss_words(player.name, player.loss_by_kind, player.loss_by_given_up):
                yield words
            if line := player.broken_line:
                yield (
                    f"{player.name} most often breaks the strategy's {line.part}: "
                    f'"{line.text}." That was {counted(line.times, "time")} in '
                    f"{counted(line.games, 'game')}, and cost {line.loss:.1f} points a game."
                )
    yield (
        "A rating is in Elo, and a lead of 100 means finishing ahead about 64 times in 100. "
        "Form has the latest games, the newest last: W won, D shared, L lost."
    )
    if any(player.graded for player in stats.players):
        yield (
            "Loss is the points per game that decisions cost against best play, in the games whose "
            "every throw is known. Its trend is the change over ten games, and lower is better."
        )
    if stats.ungraded_rules:
        yield f"Games of {listed(stats.ungraded_rules)} are graded once yak solve has solved it."
    yield from similar_names_in_words(stats.similar_names)


def _skill_rows(players: Sequence[PlayerStats]) -> Rows:
    rows: Rows = [("player", "rating's 95%", "bonus", "graded", "loss", "trend")]
    for player in players:
        row = (
            player.name,
            "-" if player.rating_error is None else f"+/-{player.rating_error:.0f}",
            "-" if player.bonus_rate is None else whole_percent(player.bonus_rate),
            str(player.graded),
            "-" if player.loss is None else points_lost(player.loss, 1),
            "-" if player.trend is None else f"{10 * player.trend:+z.1f}",
        )
        rows.append(row)
    return rows


def _box_rows(players: Sequence[PlayerStats], best_play: dict[str, float]) -> Rows:
    columns = [(player.name, player.boxes) for player in players]
    columns += [("best play", best_play)] if best_play else []
    rows: Rows = [("mean in a box", *(name for name, _ in columns))]
    for line in players[0].boxes:
        means = [boxes.get(line) for _, boxes in columns]
        if "bonus" not in line or any(mean and mean > 1e-6 for mean in means):
            rows.append((line, *(figure(mean, "z.1f") for mean in means)))
    counts = [f"{player.cards:,}" for player in players]
    return [*rows, ("cards", *counts, *[""] * bool(best_play))]


def _head_to_head_rows(pairs: Sequence[PairStats]) -> Rows:
    """Show each pair of players once, although the result has it both ways round."""
    rows: Rows = [("player", "against", "ahead", "level", "behind")]
    shown = set()
    for pair in pairs:
        if (pair.opponent, pair.name) not in shown:
            shown.add((pair.name, pair.opponent))
            rows.append((pair.name, pair.opponent, *map(str, (pair.wins, pair.draws, pair.losses))))
    return rows


def plot_trends(path: str, stats: Stats) -> None:
    """Draw each chart under its ruleset's label. A player has one colour in all of them."""
    charts = [(label, chart) for label, group in _trend_charts(stats) for chart in group]
    if not charts:
        raise BadInput("there are no finished games to plot")
    names = list(dict.fromkeys(name for _, chart in charts for name in chart.values))
    titles = [f"{label}: {chart.what}" for label, chart in charts]
    with open_charts(path, titles, height=3 * len(charts)) as all_axes:
        for (_, chart), axes in zip(charts, all_axes, strict=True):
            lines = [
                _draw_trend(axes, values, names.index(name))
                for name, values in chart.values.items()
            ]
            axes.set(xlabel="the player's games", ylabel="points")
            axes.xaxis.get_major_locator().set_params(integer=True, min_n_ticks=1)
            axes.legend(lines, chart.values, frameon=False, loc="upper left", bbox_to_anchor=(1, 1))


def _draw_trend(axes: Any, values: Sequence[float], number: int) -> Any:
    """Draw one player's games as dots, and return the line through their means."""
    colour, style = f"C{number}", ".-" if number < COLOUR_COUNT else ".--"
    axes.plot(*zip(*bucket_means(values, MAX_POINTS), strict=True), ".", color=colour, alpha=0.35)
    means = zip(*bucket_means(values, _POINTS_OF_A_TREND), strict=True)
    return axes.plot(*means, style, color=colour)[0]
