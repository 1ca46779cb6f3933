"""The report of `yak odds`."""

from collections.abc import Sequence
from itertools import zip_longest

from yakcli.analysis.results import Odds, RaceOdds, TrickOdds
from yakcli.core.protocol import Rows
from yakcli.views.distribution import summary_json, weights_csv, weights_json
from yakcli.views.report import Block, Report, percent


def odds_report(odds: Odds, rules: str, names: Sequence[str]) -> Report:
    return _tricks(odds, rules) if isinstance(odds, TrickOdds) else _race(odds, rules, names)


def _tricks(odds: TrickOdds, rules: str) -> Report:
    heading = "trick", "chance", "move"
    return Report(
        json={"tricks": odds.tricks},
        csv=[heading, *((each.trick, each.chance, each.move) for each in odds.tricks)],
        text=[
            f"{rules}: the chance to achieve each open trick this turn, if it is chased.",
            [heading, *((e.trick, percent(e.chance), e.move or "") for e in odds.tricks)],
        ],
    )


def _race(odds: RaceOdds, rules: str, names: Sequence[str]) -> Report:
    throw, keys = odds.throw, ("name", "total", "win")
    seats = list(zip_longest(names, odds.totals, odds.wins or []))
    json = {
        "expected": throw.mean,
        **summary_json(throw),
        "distribution": weights_json(throw, "chance"),
        "players": [dict(zip(keys, seat, strict=True)) for seat in seats],
    }
    lacking = "" if odds.wins else " With cards, the chances to win are not worked out."
    figures = f"Mean {throw.mean:.2f}, sd {throw.sd:.2f}."
    text: list[Block] = [f"{rules}: the score of {odds.subject}.{lacking} {figures}", throw]
    if not odds.wins:
        return Report(json, weights_csv(throw, "chance"), text)
    table: Rows = [("player", "total", "chance to win")]
    table += [(name, str(total), percent(win)) for name, total, win in seats]
    return Report(json, [keys, *seats], [*text, table])
