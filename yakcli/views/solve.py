"""The reports of `yak solve` and `yak simulate`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from yakcli.analysis.answers import PERCENTILES, distribution_of
from yakcli.analysis.distribution import Distribution
from yakcli.core.family import Rows
from yakcli.core.text import listed, noun_for, percent
from yakcli.views.report import Block, Report

if TYPE_CHECKING:
    from yakcli.analysis.answers import DuelSolution, ScoreChance, Solution, TargetSolution
    from yakcli.tournament.simulation import Simulation


def solve_title(solution: Solution) -> str:
    return f"Best play of {solution.rules}, {solution.subject}"


def solve_report(solution: Solution) -> Report:
    headline = f"{solve_title(solution)}: expected {solution.expected:.4f}"
    text: list[Block] = [
        f"{headline}." if solution.sd is None else f"{headline}, sd {solution.sd:.3f}."
    ]
    if solution.by_round:
        rounds = listed(f"{expected:.4f}" for expected in solution.by_round)
        text.append(f"By round, it expects {rounds}: {sum(solution.by_round):.4f} in all.")
    if solution.distribution is None:
        text.append("The exact distribution takes longer: add --distribution.")
        return Report(solution, [], text)
    text += _distribution_text(distribution_of(solution.distribution))
    if solution.tricks:
        rows: Rows = [("trick", "scored")]
        rows += [(trick, percent(chance)) for trick, chance in solution.tricks.items()]
        if solution.bonus_chance is not None:
            rows.append(("bonus", percent(solution.bonus_chance)))
        text.append(rows)
    return Report(solution, distribution_csv(solution.distribution), text)


def target_report(solution: TargetSolution) -> Report:
    heading = "rules", "goal", "chance", "chance_for_points", "expected"
    text = f"The best chance of at least {solution.goal} in {solution.rules} is "
    text += f"{percent(solution.chance)}."
    if solution.chance_for_points is not None:
        text += f" Playing for points gets there in {percent(solution.chance_for_points)} of games."
    return Report(solution, [heading, [getattr(solution, key) for key in heading]], [text])


def duel_report(solution: DuelSolution) -> Report:
    first, second = solution.wins
    text = (
        f"In one round of {solution.rules} between two perfect players, the first seat gets "
        f"{percent(first, 3)} of the wins and the second {percent(second, 3)}. "
        f"The duel has {solution.states:,} states."
    )
    return Report(solution, [("seat", "wins"), (1, first), (2, second)], [text])


def simulate_title(run: Simulation) -> str:
    games = f"{run.games:,} {noun_for(run.games, 'game')}"
    return f"{games} of {run.rules} by {run.bot}, seed {run.seed}"


def simulated_figure(run: Simulation) -> tuple[str, Distribution]:
    """Return the name and the distribution of what counts: a race's turns, or else the score."""
    if run.turns_histogram:
        return "turns", Distribution({count.turns: count.games for count in run.turns_histogram})
    return "score", Distribution({count.score: count.games for count in run.histogram})


def simulate_report(run: Simulation) -> Report:
    name, values = simulated_figure(run)
    error = f" (standard error {values.sd / (run.games - 1) ** 0.5:.3f})" if run.games > 1 else ""
    text: list[Block] = [f"{simulate_title(run)}."]
    if run.turns_histogram:
        text += [
            f"One player takes {run.turns:.3f} turns on average{error}, sd {values.sd:.3f}, "
            f"and ends on {run.mean:.1f} points.",
            *_distribution_text(values, name),
            "More players finish sooner. For their game, run yak balance with these rules and "
            "--players N.",
        ]
    else:
        turns = f"{run.turns:.5g} {noun_for(run.turns, 'turn')}"
        text += [f"Mean {run.mean:.3f}{error}, sd {run.sd:.3f}, in {turns}."]
        text += _distribution_text(values)
    rows = [(count.score, count.games) for count in run.histogram]
    return Report(run, [("score", "games"), *rows], text)


def distribution_csv(chances: Sequence[ScoreChance]) -> list[Sequence[object]]:
    return [("score", "chance"), *((item.score, item.chance) for item in chances)]


def _distribution_text(scores: Distribution, name: str = "score") -> list[Block]:
    percentiles: Rows = [
        ("percentile", *map(str, PERCENTILES)),
        (name, *(str(scores.percentile(level)) for level in PERCENTILES)),
    ]
    return [percentiles, scores]
