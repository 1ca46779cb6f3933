"""A review for a chance says how each throw and each decision moved a player's chance."""

from msgspec import Struct

from yakcli.analysis.families import chance_evaluator_for
from yakcli.analysis.goals import ChanceGoal, Win, require_rivals
from yakcli.analysis.progress import Progress
from yakcli.analysis.review import Decision, costliest_first, grade_step
from yakcli.core.moves import NO_CHANCE
from yakcli.engine.game import Game


class PlayerChances(Struct):
    """Luck and loss are in the player's own chance, from their own throws and decisions."""

    name: str
    total: int
    expected: float  # The chance at the start.
    luck: float
    loss: float
    chance: float  # The chance now, which is the result once the game is over.
    decisions: list[Decision]


class Moment(Struct):
    number: int  # How many moves of the log are made.
    chances: list[float]  # By seat.


class LosingMove(Struct):
    """The move that lost the game is the costliest one of a player who did not win."""

    player: str
    decision: Decision


class ChanceReview(Struct):
    players: list[PlayerChances]
    exact: bool  # Whether no figure is an estimate.
    history: list[Moment]  # At the start, and after each turn.
    losing_move: LosingMove | None
    measure: str


def review_chances(game: Game, goal: ChanceGoal, progress: Progress) -> ChanceReview:
    require_rivals(goal, len(game.names))
    evaluator, steps = chance_evaluator_for(game.ruleset, goal), game.steps()
    evaluator.prepare(progress)
    opening = steps[0].before.position if steps else game.position
    start = now = evaluator.chances(opening)
    history = [Moment(0, start)]
    players = [
        PlayerChances(name, total, chance, 0.0, 0.0, chance, [])
        for name, total, chance in zip(game.names, game.position.totals, start, strict=True)
    ]
    for number, step in enumerate(steps, 1):
        progress("Reviewing", number, len(steps))
        if step.move.only_marks:
            continue
        before, player = step.before.position, players[step.seat]
        ranking, after = evaluator.rank(before), before.after(step.move, step.chance)
        if decision := grade_step(game, number, step, ranking, unit=0.01):
            player.decisions.append(decision)
        now = evaluator.chances(after)
        if step.chance != NO_CHANCE:
            player.luck += now[step.seat] - next(e.worth for e in ranking if e.move == step.move)
        if after.turn != before.turn or after.seat is None or step is steps[-1]:
            history.append(Moment(number, now))
    for player, chance in zip(players, now, strict=True):
        player.chance, player.decisions = chance, costliest_first(player.decisions)
        player.loss = sum((decision.loss for decision in player.decisions), 0.0)
    losers = [p for p in players if game.over and isinstance(goal, Win) and p.chance < 1 and p.loss]
    loser = max(losers, key=lambda player: player.decisions[0].loss, default=None)
    losing_move = LosingMove(loser.name, loser.decisions[0]) if loser else None
    # Once a game's chances are exact they stay so.
    return ChanceReview(
        players, evaluator.is_exact(opening), history, losing_move, evaluator.measure
    )
