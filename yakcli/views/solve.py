"""The report of `yak solve`."""

from yakcli.analysis.coach import (
    CardOutcomes,
    DuelSolution,
    Solution,
    TargetSolution,
    ThrowSolution,
)
from yakcli.analysis.distribution import Distribution
from yakcli.core.family import Rows
from yakcli.core.text import listed, percent
from yakcli.views.distribution import distribution_text, summary_json, weights_csv, weights_json
from yakcli.views.report import Block, Report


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
        text.append(_tricks(outcomes))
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


def _tricks(outcomes: CardOutcomes) -> Rows:
    rows: Rows = [("trick", "scored")]
    rows += [(trick, percent(chance)) for trick, chance in outcomes.tricks.items()]
    if outcomes.bonus_chance is not None:
        rows.append(("bonus", percent(outcomes.bonus_chance)))
    return rows
