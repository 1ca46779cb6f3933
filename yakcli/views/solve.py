"""The reports of `yak solve` and `yak simulate`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from yakcli.analysis.coach import (
    CardOutcomes,
    DuelSolution,
    Solution,
    TargetSolution,
    ThrowSolution,
)
from yakcli.analysis.distribution import Distribution
from yakcli.core.family import Rows
from yakcli.core.text import listed, noun_for, percent
from yakcli.views.report import Block, Report

# The parts of a report that describe a distribution of scores.

if TYPE_CHECKING:
    from yakcli.tournament.simulation import Simulation

PERCENTILES = (1, 5, 25, 50, 75, 95, 99)


def summary_json(scores: Distribution | None) -> dict[str, object]:
    if scores is None:
        return dict.fromkeys(("sd", "median", "percentiles"))
    percentiles = {str(percent): scores.percentile(percent) for percent in PERCENTILES}
    return {"sd": scores.sd, "median": scores.percentile(50), "percentiles": percentiles}


def weights_json(scores: Distribution, unit: str) -> list[dict[str, float]]:
    return [{"score": score, unit: weight} for score, weight in scores.weights.items()]


def weights_csv(scores: Distribution, unit: str) -> list[tuple[object, object]]:
    return [("score", unit), *scores.weights.items()]


def distribution_text(scores: Distribution) -> list[Block]:
    percentiles: Rows = [
        ("percentile", *map(str, PERCENTILES)),
        ("score", *(str(scores.percentile(each)) for each in PERCENTILES)),
    ]
    return [percentiles, scores]


# The report of `yak solve`.


def solve_title(solution: Solution, rules: str) -> str:
    if isinstance(solution, ThrowSolution):
        subject = solution.subject
    else:
        subject = "the first round's card" if _differing_rounds(solution) else "one card"
    return f"Best play of {rules}, {subject}"


def _differing_rounds(solution: Solution) -> list[float]:
    if isinstance(solution, ThrowSolution) or len(set(solution.by_round)) == 1:
        return []
    return solution.by_round


def scores_of(solution: Solution) -> Distribution | None:
    if isinstance(solution, ThrowSolution):
        return solution.scores
    return solution.outcomes.scores if solution.outcomes else None


def solve_report(solution: Solution, rules: str) -> Report:
    scores = scores_of(solution)
    if isinstance(solution, ThrowSolution):
        expected, outcomes = solution.scores.mean, None
    else:
        expected, outcomes = solution.expected, solution.outcomes
    json: dict[str, object] = {
        "rules": rules,
        "expected": expected,
        **summary_json(scores),
        "bonus_chance": outcomes and outcomes.bonus_chance,
        "tricks": outcomes and outcomes.tricks,
        "distribution": scores and weights_json(scores, "chance"),
    }
    rounds: list[Block] = []
    if by_round := _differing_rounds(solution):
        json["by_round"] = by_round
        each = listed(f"{expected:.4f}" for expected in by_round)
        rounds.append(f"By round, it expects {each}: {sum(by_round):.4f} in all.")
    headline = f"{solve_title(solution, rules)}: expected {expected:.4f}"
    if scores is None:
        later = "The exact distribution takes longer: add --distribution."
        return Report(json, [], [f"{headline}.", *rounds, later])
    text: list[Block] = [f"{headline}, sd {scores.sd:.3f}.", *rounds, *distribution_text(scores)]
    if outcomes:
        text.append(_trick_rows(outcomes))
    return Report(json, weights_csv(scores, "chance"), text)


def target_report(solution: TargetSolution, rules: str) -> Report:
    keys = "rules", "goal", "chance", "chance_for_points", "expected"
    row = rules, solution.total, solution.chance, solution.chance_for_points, solution.expected
    words = (
        f"The best chance of at least {solution.total} in {rules} is {percent(solution.chance)}."
    )
    if solution.chance_for_points is not None:
        words += (
            f" Playing for points gets there in {percent(solution.chance_for_points)} of games."
        )
    return Report(dict(zip(keys, row, strict=True)), [keys, row], [words])


def duel_report(solution: DuelSolution, rules: str) -> Report:
    wins = [solution.first_seat, 1 - solution.first_seat]
    words = (
        f"In one round of {rules} between two perfect players, the first seat gets "
        f"{percent(wins[0], 3)} of the wins and the second {percent(wins[1], 3)}. "
        f"The duel has {solution.states:,} states."
    )
    json = {"rules": rules, "players": 2, "wins": wins, "states": solution.states}
    return Report(json, [("seat", "wins"), *enumerate(wins, 1)], [words])


def _trick_rows(outcomes: CardOutcomes) -> Rows:
    rows: Rows = [("trick", "scored")]
    rows += [(trick, percent(chance)) for trick, chance in outcomes.tricks.items()]
    if outcomes.bonus_chance is not None:
        rows.append(("bonus", percent(outcomes.bonus_chance)))
    return rows


# The report of `yak simulate`.


def simulate_title(run: Simulation) -> str:
    games = f"{run.games:,} {noun_for(run.games, 'game')}"
    return f"{games} of {run.rules} by {run.bot}, seed {run.seed}"


def simulate_report(run: Simulation) -> Report:
    totals, error = run.totals, run.standard_error
    json = {
        "rules": run.rules,
        "bot": run.bot,
        "seed": run.seed,
        "games": run.games,
        "mean": totals.mean,
        "standard_error": error,
        "turns": run.turns,
        **summary_json(totals),
        "histogram": weights_json(totals, "games"),
    }
    figures = f"Mean {totals.mean:.3f}" + (f" (standard error {error:.3f})" if error else "")
    figures += f", sd {totals.sd:.3f}, in {run.turns:.5g} {noun_for(run.turns, 'turn')}."
    text = [f"{simulate_title(run)}.", figures, *distribution_text(totals)]
    return Report(json, weights_csv(totals, "games"), text)
