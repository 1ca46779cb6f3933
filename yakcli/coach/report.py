"""The reports of `yak hint`, `yak odds` and `yak solve`."""

from collections.abc import Sequence

from yakcli.coach.answers import (
    PERCENTILES,
    DuelSolution,
    Odds,
    ScoreChance,
    Solution,
    TargetSolution,
    distribution_of,
)
from yakcli.coach.hints import Hints, exactness
from yakcli.core.distribution import Distribution
from yakcli.core.family import Rows
from yakcli.core.text import listed, percent, points_lost
from yakcli.report.output import Block, Report, Unwrapped
from yakcli.report.plots import BLUE, ORANGE, open_charts


def hint_report(hints: Hints, better: str, quote: str, limit: int | None) -> Report:
    """Report the moves, with at most `limit` of them in the text."""
    result = hints.to_dict()
    moves = result["moves"]
    table: Rows
    if "chance" in moves[0]:
        csv = [(*moves[0], "exact"), *((*move.values(), int(hints.exact)) for move in moves)]
        table = [("move", "chance", "loss", "to come")]
        for move in moves:
            loss = percent(move["loss"]) if move["loss"] else ""
            table.append((move["move"], percent(move["chance"]), loss, f"{move['to_come']:.2f}"))
        legend = (
            f"Chance is {hints.measure}, and is {exactness(hints.exact)}. "
            "Points to come decide between equals."
        )
    else:
        csv = [("move", "to_come", "loss"), *hints]
        table = [("move", "to come", "loss")]
        for hint in hints:
            loss = points_lost(hint.loss) if hint.loss else ""
            table.append((hint.move, f"{hint.to_come:.2f}", loss))
        legend = f"To come is {hints.measure}."
    ranked = [each.move for each in hints.ranking]
    if any(move.verb == "card" for move in ranked):  # A card's name does not say what it does.
        meanings = ["means", *(move.words if move.arguments else "" for move in ranked)]
        table = [(row[0], words, *row[1:]) for row, words in zip(table, meanings, strict=True)]
    if limit and len(hints) > limit:
        table = table[: limit + 1]
        legend += f" For all {len(hints)} moves, add --all."
    lead = "Best (a cross for 0)" if ranked[0].is_cross else "Best"
    why = f"{hints.why} {quote}".rstrip()
    text: list[Block] = [table, legend, why, Unwrapped(f"{lead}: yak {hints[0].move}")]
    if better:
        text.append(f"{better} See: yak hint --goal win")
    return Report(result, csv, text)


def odds_report(odds: Odds) -> Report:
    """Report whichever parts the odds have. The CSV holds only one of them."""
    players = odds.players or ()
    csv: list[Sequence[object]] = [("name", "total", "chance")]
    csv += [(player.name, player.total, player.chance) for player in players]
    text: list[Block] = []
    if odds.tricks:
        heading = "trick", "chance", "move"
        csv = [heading, *((trick.trick, trick.chance, trick.move) for trick in odds.tricks)]
        rows = [(trick.trick, percent(trick.chance), trick.move or "") for trick in odds.tricks]
        title = f"{odds.rules}: the chance to achieve each open trick this turn, if it is chased."
        text += [title, [heading, *rows]]
    if odds.distribution:
        title = f"{odds.rules}: the score of {odds.subject}."
        figures = f"Mean {odds.expected:.2f}, sd {odds.sd:.2f}."
        text += [f"{title} {figures}", distribution_of(odds.distribution)]
        if odds.has_cards:
            csv = distribution_csv(odds.distribution)
    chances: Rows = [
        (player.name, str(player.total), percent(player.chance))
        for player in players
        if player.chance is not None
    ]
    if chances:
        text.append([("player", "total", "chance to win"), *chances])
        text.append(f"These chances are {exactness(bool(odds.exact))}.")
    return Report(odds, csv, text)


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
    text += distribution_text(distribution_of(solution.distribution))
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


def distribution_csv(chances: Sequence[ScoreChance]) -> list[Sequence[object]]:
    return [("score", "chance"), *((item.score, item.chance) for item in chances)]


def distribution_text(scores: Distribution, name: str = "score") -> list[Block]:
    percentiles: Rows = [
        ("percentile", *map(str, PERCENTILES)),
        (name, *(str(scores.percentile(level)) for level in PERCENTILES)),
    ]
    return [percentiles, scores]


def plot_targets(path: str, solution: TargetSolution) -> None:
    best, for_points = solution.curve or (), solution.curve_for_points or ()
    with open_charts(path, [f"The chance to reach a total in {solution.rules}"]) as [axes]:
        axes.plot([100 * chance for chance in best], color=BLUE, label="playing for that total")
        if for_points:
            percents = [100 * chance for chance in for_points[: len(best)]]
            axes.plot(percents, color=ORANGE, label="playing for points")
        if solution.goal < len(best):
            label = f"{solution.goal}: {percent(solution.chance)}"
            axes.plot(solution.goal, 100 * solution.chance, "o", color="black", label=label)
        axes.set(xlabel="final total", ylabel="chance of at least that (%)")
        axes.legend(frameon=False)
