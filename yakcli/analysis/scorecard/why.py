"""A hint says why: what a throw goes for and how often that comes, or what a box costs later."""

from yakcli.analysis.ranking import ranked
from yakcli.analysis.scorecard.best_play import best_play_of
from yakcli.analysis.scorecard.turn import TurnValues
from yakcli.core.moves import NO_CHANCE, Move, Roll
from yakcli.core.text import joined, listed, whole_percent
from yakcli.games.scorecard.moves import Score
from yakcli.games.scorecard.position import ScorecardPosition

_MOST_AIMS = 3
_WORTH_NAMING = 0.05


def explain(position: ScorecardPosition, move: Move, turn: TurnValues) -> str:
    """`turn` is solved for the player's goal. The cost of a box is in points whatever that is."""
    if isinstance(move, Roll):
        return _aims(move, turn.endings_after(position, move))
    if not isinstance(move, Score):
        hope = ", and throwing again is worth no more" if position.rolls_left else ""
        return f"These dice achieve no open trick{hope}."
    words = f"{'Scoring' if move.points else 'Crossing'} {move.trick} {_trade(position, move)}"
    others = [score for score in position.scores() if score != move]
    if not others:
        return f"{words}."
    ranking = ranked(others, [turn.of_move(position, score) for score in others])
    other = others[[each.loss for each in ranking].index(0)]
    return f"{words}; the next best box, {other.trick}, {_trade(position, other)}."


def _aims(roll: Roll, endings: dict[str | None, float]) -> str:
    doing = f"Holding {joined(roll.hold)}" if roll.hold else "Throwing all the dice"
    missed = endings.pop(None, 0.0)
    if not endings:
        return f"{doing} ends in a cross, whatever falls."
    first, *others = sorted(endings.items(), key=lambda ending: -ending[1])[:_MOST_AIMS]
    others = [ending for ending in others if ending[1] >= _WORTH_NAMING]
    others += [("a cross", missed)] * (missed >= _WORTH_NAMING)
    words = f"{doing} goes for {first[0]}, which comes {whole_percent(first[1])} of the time"
    rest = listed((f"{trick} ({whole_percent(chance)})" for trick, chance in others), "or")
    return f"{words}; or else {rest}." if rest else f"{words}."


def _trade(position: ScorecardPosition, score: Score) -> str:
    """The cost is what the box and its turn would still have brought, with any bonus."""
    before, after = position.card, position.card_after(score, NO_CHANCE)
    to_come, gain = best_play_of(position.scoring).to_come, after.total - before.total
    cost = to_come(before.state) - to_come(after.state)
    later = f"costs {cost:.1f}" if cost >= 0 else f"adds {-cost:.1f}, through the bonuses,"
    return f"gives {gain} now and {later} later"
