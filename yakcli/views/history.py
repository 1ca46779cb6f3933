"""The report of `yak history`."""

from collections.abc import Sequence

from msgspec import Struct

from yakcli.core.family import Rows
from yakcli.core.text import printable
from yakcli.history.index import KeptGame
from yakcli.views.report import Block, Report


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
    return Report(json, [heading, *csv], _text(listed, games, most or len(games)))


def _listed(number: int, kept: KeptGame) -> _Listed:
    summary, date = kept.summary, kept.local_date.isoformat(timespec="seconds")
    players = [_Player(each.name, each.total) for each in summary.players]
    winners = [each.name for each in summary.players if each.share]
    return _Listed(
        number, date, summary.rules, summary.variant, players, winners, printable(kept.name)
    )


def _text(listed: list[_Listed], games: Sequence[KeptGame], most: int) -> list[Block]:
    if not games:
        return [
            "No game is kept yet. A game is kept when you finish it at a terminal, or with: "
            "yak history add FILE"
        ]
    rows: Rows = [("#", "date", "rules", "players, the winner first")]
    for each, kept in zip(listed[-most:], games[-most:], strict=True):
        ranked = sorted(each.players, key=lambda player: -(player.total or 0))
        players = ", ".join(f"{player.name} {player.total}" for player in ranked)
        rows.append(
            (str(each.number), each.date[:16].replace("T", " "), kept.summary.label, players)
        )
    rest = f"These are the last {most} of {len(games):,} games. For all of them, add --all."
    return [rows, *[rest] * (most < len(games))]
