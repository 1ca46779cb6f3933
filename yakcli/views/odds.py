"""The report of `yak odds`."""

from collections.abc import Mapping, Sequence

from yakcli.analysis.coach import Odds, RaceOdds, TrickOdds, WinChances
from yakcli.core.family import Rows
from yakcli.core.text import percent
from yakcli.views.distribution import summary_json, weights_csv, weights_json
from yakcli.views.report import Block, Report


def odds_report(
    odds: Odds, chances: WinChances | None, rules: str, names: Sequence[str], totals: Sequence[int]
) -> Report:
    """`chances` are None where they were not worked out."""
    by_seat = chances.chances if chances else [None] * len(names)
    players: list[dict[str, object]] = [
        {"name": name, "total": total, "chance": chance}
        for name, total, chance in zip(names, totals, by_seat, strict=True)
    ]
    standing = {"players": players, "exact": bool(chances and chances.is_exact)}
    text: list[Block] = []
    if chances:
        rows = zip(names, map(str, totals), map(percent, chances.chances), strict=True)
        table: Rows = [("player", "total", "chance to win"), *rows]
        text = [table, "These chances are " + ("exact." if chances.is_exact else "an estimate.")]
    if isinstance(odds, TrickOdds):
        return _tricks(odds, rules, standing if len(names) > 1 else {}, text)
    for player, win in zip(players, odds.wins, strict=True):
        player["win"] = win
    return _race(odds, rules, standing, players, text)


def _tricks(
    odds: TrickOdds, rules: str, standing: Mapping[str, object], text: list[Block]
) -> Report:
    heading = "trick", "chance", "move"
    table: Rows = [heading, *((e.trick, percent(e.chance), e.move or "") for e in odds.tricks)]
    about = f"{rules}: the chance to achieve each open trick this turn, if it is chased."
    return Report(
        json={"tricks": odds.tricks, **standing},
        csv=[heading, *((each.trick, each.chance, each.move) for each in odds.tricks)],
        text=[about, table, *text],
    )


def _race(
    odds: RaceOdds,
    rules: str,
    standing: Mapping[str, object],
    players: list[dict[str, object]],
    text: list[Block],
) -> Report:
    throw, keys = odds.throw, ("name", "total", "win", "chance")
    json = {
        "expected": throw.mean,
        **summary_json(throw),
        "distribution": weights_json(throw, "chance"),
        **standing,
    }
    seats = [keys, *([player[key] for key in keys] for player in players)]
    about = f"{rules}: the score of {odds.subject}. Mean {throw.mean:.2f}, sd {throw.sd:.2f}."
    # With cards, the CSV has always been of the throw.
    return Report(
        json, weights_csv(throw, "chance") if odds.has_cards else seats, [about, throw, *text]
    )
