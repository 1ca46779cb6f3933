"""The report of `yak review`."""

from collections.abc import Sequence

from yakcli.analysis.review import Decision, PlayerReview
from yakcli.core.protocol import Rows
from yakcli.core.text import counted, joined
from yakcli.views.report import Block, Report, Unwrapped


def review_report(players: Sequence[PlayerReview]) -> Report:
    rows = [
        (p.name, d.number, d.round, d.turn, joined(d.dice), d.move, d.best, d.loss, d.grade)
        for p in players
        for d in p.decisions
    ]
    heading = "player", *Decision.__struct_fields__
    return Report({"players": players}, [heading, *rows], review_text(players))


def review_text(players: Sequence[PlayerReview], most: int | None = None) -> list[Block]:
    """The decisions come first, so that the sums are what stays on the screen."""
    blocks: list[Block] = []
    rounds = any(decision.round > 1 for player in players for decision in player.decisions)
    for player in players:
        rows: Rows = [("turn", "dice", "played", "best", "loss", "grade")]
        for each in player.decisions[:most]:
            turn = f"{each.round}.{each.turn}" if rounds else str(each.turn)
            best, loss = (each.best, f"{each.loss:.2f}") if each.loss else ("", "")
            rows.append((turn, joined(each.dice), each.move, best, loss, each.grade))
        if player.decisions and (player.loss or not most):
            made = counted(len(player.decisions), "decision")
            which = f"the {most} costliest" if most else "the costliest first"
            blocks += [Unwrapped(f"{player.name}: {made}, {which}", "bold"), rows]
    sums: Rows = [("player", "total", "expected", "luck", "loss", "to come")]
    sums += [
        (
            p.name,
            str(p.total),
            f"{p.expected:.2f}",
            f"{p.luck:+.2f}",
            f"{p.loss:.2f}",
            f"{p.to_come:.2f}",
        )
        for p in players
    ]
    return [*blocks, sums if any(p.to_come for p in players) else [row[:-1] for row in sums]]
