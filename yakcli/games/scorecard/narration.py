"""Narration tells a move of a scorecard game in words."""

from yakcli.core.moves import Chance, Move, Roll
from yakcli.core.text import joined
from yakcli.games.scorecard.moves import Mark, PadScore, Score
from yakcli.games.scorecard.position import ScorecardPosition


def narrate(position: ScorecardPosition, move: Move, chance: Chance) -> str:
    if isinstance(move, Roll):
        dice = joined(chance.dice or ())
        return f"held {joined(move.hold)} and got {dice}" if move.hold else f"threw {dice}"
    if isinstance(move, Mark):
        return f"is holding {joined(position.after(move, chance).held_faces) or 'no dice'}"
    if not isinstance(move, Score):
        return f"passed, and the cross fell on {chance.cross}"
    before, after = position.card, position.card_after(move, chance)
    words = f"scored {move.points} in {move.trick}" if move.points else f"crossed {move.trick}"
    if isinstance(move, PadScore) and move.dice:
        words += f" with {joined(move.dice)}"
    if after.bonus > before.bonus:
        words += f", and won the bonus of {after.bonus}"
    if after.extra_bonus > before.extra_bonus:
        words += f", and an extra bonus of {after.extra_bonus - before.extra_bonus}"
    return words
