"""This view is the report of `yak tournament`."""

from collections.abc import Iterator

from yakcli.arena.standings import Standing, TournamentReport
from yakcli.bots.process import CAUSES
from yakcli.core.protocol import Rows
from yakcli.core.text import listed, noun_for, printable
from yakcli.views.report import Block, Report, figure

_WIDEST_GRID = 8  # Bots; the head-to-head of more is a list.


def standings_report(report: TournamentReport, folder: str) -> Report:
    columns = Standing.__struct_fields__[:-2]
    heading = [*columns, *(f"forfeits_{cause.replace('-', '_')}" for cause in CAUSES)]
    rows = [
        [
            *(getattr(each, key) for key in columns),
            *(each.forfeits_by_cause.get(cause, 0) for cause in CAUSES),
        ]
        for each in report.standings
    ]
    return Report(report, [heading, *rows], _text(report, folder))


def _text(report: TournamentReport, folder: str) -> list[Block]:
    dice = "fresh dice" if report.fresh_dice else "duplicate dice"
    games = f"{report.games:,} {noun_for(report.games, 'game')}"
    title = f"{report.rules}, {report.pairing}, {dice}, seed {report.seed}: {games}."
    rows: Rows = [
        ("#", "bot", "games", "wins", "draws", "losses", "forfeits", "mean", "Elo", "95%")
    ]
    for place, each in enumerate(report.standings, 1):
        counts = each.games, each.wins, each.draws, each.losses, each.forfeits
        figures = figure(each.mean, ".1f"), figure(each.elo, "+z.1f")
        error = "-" if each.elo_error is None else f"+/-{each.elo_error:.1f}"
        rows.append((str(place), each.name, *map(str, counts), *figures, error))
    blocks: list[Block] = [title, rows]
    if report.head_to_head:
        blocks.append(_head_to_head(report))
    blocks += [*_knockout(report), *_forfeits(report)]
    blocks.append(f"By rating: {report.verdict}" if report.knockout else report.verdict)
    if not report.complete:
        blocks.append(
            f"Only {report.games:,} of {report.games_planned:,} games are played. "
            f"Finish with: yak tournament resume {folder}"
        )
    return blocks


def _head_to_head(report: TournamentReport) -> Rows:
    names = [each.name for each in report.standings]
    cells = {(m.name, m.opponent): f"{m.wins}-{m.draws}-{m.losses}" for m in report.head_to_head}
    if len(names) > _WIDEST_GRID or len(names) * (max(map(len, cells.values())) + 2) > 60:
        pairs = [pair for pair in cells if names.index(pair[0]) < names.index(pair[1])]
        return [("bot", "against", "won-drew-lost"), *((*pair, cells[pair]) for pair in pairs)]
    rows: Rows = [("won-drew-lost", *(f"v {place + 1}" for place in range(len(names))))]
    for place, name in enumerate(names, 1):
        rows.append((f"{place} {name}", *(cells.get((name, other), "") for other in names)))
    return rows


def _knockout(report: TournamentReport) -> Iterator[Block]:
    if not report.knockout:
        return
    rows: Rows = [("stage", "match", "winner", "decided by")]
    for each in report.knockout:
        table = (
            f"{name} {points:g}" for name, points in zip(each.players, each.points, strict=True)
        )
        how = each.decided_by if each.decided_by == "games" else f"a tie, so {each.decided_by}"
        rows.append((str(each.stage), ", ".join(table), each.winner, how))
    yield rows
    if report.complete:
        yield f"{report.knockout[-1].winner} wins the knockout."


def _forfeits(report: TournamentReport) -> Iterator[str]:
    for each in report.standings:
        if each.forfeits:
            causes = listed(
                f"{count} by {cause}" for cause, count in each.forfeits_by_cause.items()
            )
            yield printable(f"{each.name} forfeited {causes}. First in {each.first_forfeit}")
