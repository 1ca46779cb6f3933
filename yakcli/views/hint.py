"""The report of `yak hint`."""

from yakcli.analysis.hints import BetterToWin, Ranking
from yakcli.core.family import Rows
from yakcli.core.text import percent, points_lost
from yakcli.views.report import Report, Unwrapped, how_sure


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
