"""Narration tells a move of ZAZZ in words that give no secret card away."""

from yakcli.core.moves import Chance, Move
from yakcli.core.text import joined
from yakcli.games.zazz.moves import PadThrow, PlayCard
from yakcli.games.zazz.position import ZazzPosition
from yakcli.games.zazz.throw import BLAST_OFF


def narrate(position: ZazzPosition, move: Move, chance: Chance) -> str:
    if isinstance(move, PadThrow):
        return f"scored {move.points}"
    spelling = position.throws.spell(chance.dice or position.dice)
    if isinstance(move, PlayCard):
        words = f"played {joined(move.arguments)}, making it {spelling}"
    elif position.dice:
        words = f"declined {position.card}" if position.card else "passed"
    else:
        words = f"threw {spelling}"
        if chance.card_die:
            card = "a card" if position.combat else chance.card
            words += f" and drew {card}" if chance.card else " with no card left to draw"
    after = position.after(move, chance)
    if after.dice or after.last is None:
        return words
    parts = position.throws.parts(after.last.dice)
    blast_off = f"{BLAST_OFF}, " if parts and parts[0].kind == "blast_off" else ""
    whose = "" if position.mover == position.thrower else " to the thrower"
    return f"{words}: {blast_off}{position.throws.points(after.last.dice)} points{whose}"
