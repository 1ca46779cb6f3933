"""Reviews of a game: each decision's grade, and luck against skill."""

from collections.abc import Sequence

from msgspec import Struct

from yakcli.analysis.families import chance_evaluator_for, coach_of, evaluator_for
from yakcli.analysis.goals import ChanceGoal, Points, Win, require_rivals
from yakcli.analysis.progress import Progress
from yakcli.analysis.ranking import Evaluator, GradedMove, Kind, TrickEvaluator, grade_move
from yakcli.core.family import Position
from yakcli.core.moves import NO_CHANCE
from yakcli.engine.game import Game, Step

# A review sets each decision of a game beside the best one, and tells luck from skill.

Grades = dict[int, GradedMove | None]  # By the move's number in the log.


class Decision(Struct):
    number: int  # In the log.
    round: int
    turn: int
    dice: tuple[int, ...]
    move: str
    best: str
    loss: float
    grade: str
    kind: Kind
    trick: str | None  # The one that its turn went to.
    given_up: str | None  # The trick that a mistake gave up, in a review for points.


class PlayerReview(Struct):
    name: str
    total: int
    expected: float
    luck: float
    loss: float
    to_come: float
    decisions: list[Decision]
    unexplained: float  # What turns from the pad gave, where luck and skill cannot be told apart.
    ungraded_turns: int
    partly_graded_turns: int  # Their final dice are known, and so the choice of box.


def grade_game(game: Game, evaluator: Evaluator[Position]) -> Grades:
    return {n: grade_move(evaluator, step.before.position, step.move) for n, step in game.plays()}


def decisions_of(
    game: Game, grades: Grades, evaluator: Evaluator[Position]
) -> list[list[Decision]]:
    """List the decisions of each present player, the costliest first."""
    plays = game.plays()
    lines = {_turn_of(s): s.line for _, s in plays}
    decisions: list[list[Decision]] = [[] for _ in game.names]
    for number, step in plays:
        graded, seat = grades.get(number), game.seat_now(step.before, step.seat)
        # Even a loss would give a secret card away.
        if graded and seat is not None and not game.position.secrets(seat):
            (round_, _, turn), line = step.before.position.turn, lines[_turn_of(step)]
            made = graded.position.dice, graded.move.text, graded.best.text
            verdict = graded.loss, graded.grade, graded.kind
            trick = line if game.ruleset.tricks else None
            given_up = None
            if graded.loss and isinstance(evaluator, TrickEvaluator):
                given_up = evaluator.given_up(graded.position, graded.move, graded.best)
            decisions[seat].append(Decision(number, round_, turn, *made, *verdict, trick, given_up))
    return [sorted(made, key=lambda decision: -decision.loss) for made in decisions]


def _turn_of(step: Step) -> tuple[int, int, int]:
    round_, seat, number = step.before.position.turn
    return round_, step.before.setup.person_in(seat), number


def pad_turns(game: Game) -> list[tuple[int, int]]:
    """Count by seat the turns from the pad that have no dice, and those that have."""
    counts = [[0, 0] for _ in game.names]
    for _, step in game.plays() if game.ruleset.has_decisions else ():
        if step.move.is_from_pad and (seat := game.seat_now(step.before, step.seat)) is not None:
            counts[seat][step.before.position.final_decision(step.move) is not None] += 1
    return [(without, with_dice) for without, with_dice in counts]


def loss_in(decisions: Sequence[Decision]) -> float:
    return sum((decision.loss for decision in decisions), 0.0)


def review_game(game: Game, progress: Progress) -> list[PlayerReview]:
    evaluator = evaluator_for(game.ruleset, Points())
    evaluator.prepare(progress)
    breakdowns = coach_of(game.ruleset).luck(game)
    decisions = decisions_of(game, grade_game(game, evaluator), evaluator)
    by_seat = game.names, game.position.totals, breakdowns, decisions
    return [
        PlayerReview(
            name, total, b.expected, b.luck, loss_in(made), b.to_come, made, b.unexplained, *counts
        )
        for name, total, b, made, counts in zip(*by_seat, pad_turns(game), strict=True)
    ]


# A review for a chance says how each throw and each decision moved a player's chance.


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
