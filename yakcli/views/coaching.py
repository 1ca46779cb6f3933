"""The coach's answers, laid out for people."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from yakcli.analysis.coach import Odds, RankedMove, Solution
from yakcli.core.protocol import Rows
from yakcli.core.text import counted, joined
from yakcli.views.report import Block
from yakcli.views.terminal import GOOD, open_console, render_options

if TYPE_CHECKING:
    from yakcli.analysis.distribution import Distribution
    from yakcli.analysis.review import PlayerReview

_MOST_BARS = 20
_BAR_STEPS = [step * 10**power for power in range(7) for step in (1, 2, 5)]


def percent(chance: float) -> str:
    return f"{chance:.2%}"


def hint(ranking: Sequence[RankedMove], measure: str) -> list[Block]:
    rows: Rows = [("move", "to come", "loss")]
    rows += [(a.move.text, f"{a.to_come:.2f}", f"{a.loss:.2f}" if a.loss else "") for a in ranking]
    return [rows, f"To come is {measure}.", Text(f"Best: yak {ranking[0].move.text}")]


def histogram(spread: Distribution) -> Text:
    """The end bars take in the outer thousandth on each side."""
    render = render_options(open_console())
    low, high = spread.percentile(0.1), spread.percentile(99.9)
    step = next(step for step in _BAR_STEPS if high // step - low // step < _MOST_BARS)
    shares = dict.fromkeys(range(low // step * step, high + 1, step), 0.0)
    for score, weight in spread.weights.items():
        shares[min(max(score, low), high) // step * step] += weight / spread.whole
    labels = [f"{start}-{start + step - 1}" if step > 1 else str(start) for start in shares]
    if len(labels) > 1 and min(spread.weights) < min(shares):
        labels[0] = f"under {min(shares) + step}"
    if len(labels) > 1 and max(spread.weights) >= max(shares) + step:
        labels[-1] = f"{max(shares)} up"
    width = max(map(len, labels))
    scale = min(60, render.width - width - 10) / max(shares.values())
    block = "█" if render.unicode else "#"
    return Text("\n").join(
        Text.assemble(f"{label:>{width}} {share:>6.1%} ", (block * round(share * scale), GOOD))
        for label, share in zip(labels, shares.values(), strict=True)
    )


def spread_blocks(spread: Distribution) -> list[Block]:
    from yakcli.analysis.distribution import PERCENTILES

    percentiles: Rows = [
        ("percentile", *map(str, PERCENTILES)),
        ("score", *(str(spread.percentile(each)) for each in PERCENTILES)),
    ]
    return [percentiles, histogram(spread)]


def odds(rules: str, found: Odds, names: Sequence[str], totals: Sequence[int]) -> list[Block]:
    blocks: list[Block] = [f"{rules}: {found.note}"]
    if found.tricks:
        rows = [(each.trick, percent(each.chance), each.move or "") for each in found.tricks]
        blocks.append([("trick", "chance", "move"), *rows])
    if found.throw:
        blocks[0] = f"{blocks[0]} Mean {found.throw.mean:.2f}, sd {found.throw.sd:.2f}."
        blocks.append(histogram(found.throw))
    if found.wins:
        seats = zip(names, map(str, totals), map(percent, found.wins), strict=True)
        blocks.append([("player", "total", "chance to win"), *seats])
    return blocks


def solution(name: str, found: Solution) -> list[Block]:
    headline = f"Best play of {name}, {found.subject}: expected {found.expected:.4f}"
    if found.spread is None:
        return [f"{headline}.", "The exact distribution takes longer: add --distribution."]
    blocks = [f"{headline}, sd {found.spread.sd:.3f}.", *spread_blocks(found.spread)]
    if found.tricks:
        rows = [(trick, percent(chance)) for trick, chance in found.tricks.items()]
        if found.bonus_chance is not None:
            rows.append(("bonus", percent(found.bonus_chance)))
        blocks.append([("trick", "scored"), *rows])
    return blocks


def review(players: Sequence[PlayerReview], most: int | None = None) -> list[Block]:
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
            blocks += [Text(f"{player.name}: {made}, {which}", "bold"), rows]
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
