"""Benchmarks of balance reports, and of solving Kismet."""

from tests.benchmarks.timing import empty_cache, medians, ratio, yak
from tests.helpers import RULESETS


def balance():
    names = [name for name in RULESETS if name != "maxi-yatzy"]
    reports = (yak(f"balance -r {name} --seed 1", empty_cache) for name in names)
    solve, *costs = medians(3, yak("solve -r yahtzee", empty_cache), *reports)
    for name, cost in zip(names, costs, strict=True):
        work = f"`balance -r {name}`, cold, to a cold `solve -r yahtzee`"
        yield work, f"at most {3 if name == 'zazz' else 20}", ratio(cost, solve)
    kismet, yatzy = medians(
        5, *(yak(f"solve -r {name}", empty_cache) for name in ("kismet", "yatzy"))
    )
    yield "Solve Kismet, cold, to Yatzy", "at most 2", ratio(kismet, yatzy)
