"""The report of `yak hint`."""

from yakcli.analysis.hint import Ranking
from yakcli.core.protocol import Rows
from yakcli.views.report import Report, Unwrapped


def hint_report(ranking: Ranking) -> Report:
    keys = "move", "to_come", "loss"
    rows = [(each.move.text, each.worth, each.loss) for each in ranking.moves]
    table: Rows = [("move", "to come", "loss")]
    table += [(move, f"{worth:.2f}", f"{loss:.2f}" if loss else "") for move, worth, loss in rows]
    return Report(
        json={"moves": [dict(zip(keys, row, strict=True)) for row in rows]},
        csv=[keys, *rows],
        text=[table, f"To come is {ranking.measure}.", Unwrapped(f"Best: yak {rows[0][0]}")],
    )
