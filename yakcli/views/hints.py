"""The reports of `yak hint` and `yak odds`."""

from collections.abc import Mapping, Sequence

from yakcli.analysis.coach import Odds, RaceOdds, TrickOdds, WinChances
from yakcli.analysis.hints import BetterToWin, Ranking
from yakcli.core.family import Rows
from yakcli.core.text import percent, points_lost
from yakcli.views.report import Block, Report, Unwrapped, how_sure
from yakcli.views.solve import summary_json, weights_csv, weights_json

# The report of `yak hint`.


def hint_report(ranking: Ranking, why: str, better: BetterToWin | None) -> Report:
    if ranking.moves[0].by_points:
        return _for_a_chance(ranking, why)
    return _for_points(ranking, why, better)


def better_words(better: BetterToWin, move: str) -> str:
    """Say what the best move to win gains, given the words for that move."""
    chances = f"{percent(better.best.worth)} against {percent(better.for_points.worth)}"
    return f"To win, {move} is better: {chances} ({how_sure(better.is_exact)})."


def _for_a_chance(ranking: Ranking, why: str) -> Report:
    keys = "move", "to_come", "loss", "chance"
    rows = [
        (each.move.text, (each.by_points or each).worth, each.loss, each.worth)
        for each in ranking.moves
    ]
    table: Rows = [("move", "chance", "loss", "to come")]
    for move, to_come, loss, chance in rows:
        table.append((move, percent(chance), percent(loss) if loss else "", f"{to_come:.2f}"))
    about = f"Chance is {ranking.measure}, and is {how_sure(ranking.is_exact)}."
    return Report(
        json={
            "moves": [dict(zip(keys, row, strict=True)) for row in rows],
            "exact": ranking.is_exact,
            "why": why,
        },
        csv=[(*keys, "exact"), *((*row, int(ranking.is_exact)) for row in rows)],
        text=[
            table,
            f"{about} Points to come decide between equals.",
            why,
            Unwrapped(f"Best: yak {rows[0][0]}"),
        ],
    )


def _for_points(ranking: Ranking, why: str, better: BetterToWin | None) -> Report:
    keys = "move", "to_come", "loss"
    rows = [(each.move.text, each.worth, each.loss) for each in ranking.moves]
    table: Rows = [("move", "to come", "loss")]
    for move, worth, loss in rows:
        table.append((move, f"{worth:.2f}", points_lost(loss) if loss else ""))
    note = (
        [better_words(better, better.best.move.text) + " See: yak hint --goal win"]
        if better
        else []
    )
    return Report(
        json={"moves": [dict(zip(keys, row, strict=True)) for row in rows], "why": why},
        csv=[keys, *rows],
        text=[
            table,
            f"To come is {ranking.measure}.",
            why,
            Unwrapped(f"Best: yak {rows[0][0]}"),
            *note,
        ],
    )


# The report of `yak odds`.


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
