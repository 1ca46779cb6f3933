"""A review for a chance says how each throw and each decision moved a player's chance."""

from msgspec import Struct

from yakcli.analysis.families import chance_evaluator_for
from yakcli.analysis.goals import ChanceGoal, Win, require_rivals
from yakcli.analysis.grading import grade_move
from yakcli.analysis.progress import Progress
from yakcli.analysis.review import Decision, decisions_of, loss_in, pad_turns
from yakcli.core.family import Position
from yakcli.core.moves import NO_CHANCE
from yakcli.engine.game import Game


class PlayerChances(Struct):
    """Luck and loss are in the player's own chance, from their own throws and decisions."""

    name: str
    total: int
    expected: float  # The chance at the start, which is 0 for one who came late.
    luck: float
    loss: float
    chance: float  # The chance now, which is the result once the game is over.
    decisions: list[Decision]
    ungraded_turns: int
    partly_graded_turns: int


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
    evaluator, steps = chance_evaluator_for(game.ruleset, goal), game.plays()
    evaluator.prepare(progress)

    def by_present_seat(then: Game, position: Position) -> list[float]:
        seats = (game.seat_now(then, seat) for seat in range(len(then.names)))
        chances = dict(zip(seats, evaluator.chances(position), strict=True))
        return [chances.get(seat, 0.0) for seat in range(len(game.names))]

    opening = steps[0][1].before if steps else game
    history = [Moment(0, by_present_seat(opening, opening.position))]
    luck, grades = [0.0] * len(game.names), {}
    is_exact = evaluator.is_exact(opening.position)
    for done, (number, step) in enumerate(steps, 1):
        progress("Reviewing", done, len(steps))
        if step.move.only_marks:
            continue
        before, seat = step.before.position, game.seat_now(step.before, step.seat)
        grades[number] = grade_move(evaluator, before, step.move)
        ranking, after = evaluator.rank(before), before.after(step.move, step.chance)
        now = by_present_seat(step.before, after)
        is_exact = is_exact and evaluator.is_exact(after)
        if seat is not None and step.move.is_from_pad:
            if not game.ruleset.has_decisions:  # Then the throws that nobody typed were all luck.
                luck[seat] += now[seat] - by_present_seat(step.before, before)[seat]
        elif seat is not None and step.chance != NO_CHANCE:
            luck[seat] += now[seat] - next(e.worth for e in ranking if e.move == step.move)
        if after.turn != before.turn or after.seat is None or done == len(steps):
            history.append(Moment(number, now))
    by_seat = zip(
        game.names,
        game.position.totals,
        history[0].chances,
        luck,
        evaluator.chances(game.position),
        decisions_of(game, grades, evaluator),
        pad_turns(game),
        strict=True,
    )
    players = [
        PlayerChances(name, total, start, own_luck, loss_in(made), chance, made, *counts)
        for name, total, start, own_luck, chance, made, counts in by_seat
    ]
    losers = [p for p in players if game.over and isinstance(goal, Win) and p.chance < 1 and p.loss]
    loser = max(losers, key=lambda player: player.decisions[0].loss, default=None)
    losing_move = LosingMove(loser.name, loser.decisions[0]) if loser else None
    return ChanceReview(players, is_exact, history, losing_move, evaluator.measure)
