"""Rule explanations and move narration for ZAZZ."""

from yakcli.core.family import Rows
from yakcli.core.moves import Chance, Move
from yakcli.core.text import counted, joined, listed, number_word
from yakcli.games.zazz.cards import CardKind, PadThrow, PlayCard
from yakcli.games.zazz.position import ZazzPosition
from yakcli.games.zazz.rules import ZazzRules
from yakcli.games.zazz.scoring import BLAST_OFF


def explain(rules: ZazzRules, kinds: dict[str, CardKind]) -> list[str | Rows]:
    dice: Rows = [("die", "sides", "faces that count")]
    dice += [(name, str(die.sides), str(die.shows)) for name, die in rules.dice.items()]
    finish = {
        "first": f"The first to reach {rules.target} wins on the spot.",
        "round": f"Once someone reaches {rules.target}, the round is played out. The highest "
        "total wins, and equal totals share the win.",
    }[rules.finish]
    throw = f"A turn is one throw of {counted(len(rules.dice), 'die')}."
    return [throw, dice, *_explain_score(rules), finish, *_explain_cards(rules, kinds)]


def _explain_score(rules: ZazzRules) -> list[str]:
    score = "Every number that shows more than once scores as often as it shows"
    if rules.sets.largest < len(rules.dice):
        score += f", up to {number_word(rules.sets.largest)} times"
    lines = [score + "."]
    bonuses = sorted(
        pair for pair in rules.sets.bonus.items() if int(pair[0]) <= rules.sets.largest
    )
    if bonuses:
        amounts = listed(
            f"{points} for {number_word(int(size))} of a kind" for size, points in bonuses
        )
        lines.append(f"Each set earns one bonus, that of the largest size it reaches: {amounts}.")
    if rules.high:
        lines.append(
            f"The {rules.high.die} also scores when it is {rules.high.scores_from} or more."
        )
    if rules.blast_off:
        low = f" and a {rules.high.die} of {rules.blast_off.up_to} or less" if rules.high else ""
        lines.append(
            f"A throw with no match{low} is a {BLAST_OFF}: {rules.blast_off.points} points."
        )
    return lines


def _explain_cards(rules: ZazzRules, kinds: dict[str, CardKind]) -> list[str | Rows]:
    if not kinds:
        return []
    cards = rules.cards
    use = {
        "draw": "and applies it to this throw. A MAY card can be declined.",
        "combat": "into a secret hand. After every throw, each other player who holds a card, in "
        "seat order, plays one on it or passes. The first card played ends the offer.",
    }[cards.mode]
    table: Rows = [("card", "copies", "re-rolls")]
    table += [(name, str(kind.copies), kind.effect) for name, kind in kinds.items()]
    return [
        f"A d{cards.die_sides} joins the throw, with ZAZZ CARD on "
        f"{counted(cards.die_marked, 'face')}. When that shows, the thrower draws a card {use} "
        "The throw is scored after the re-roll.",
        f"The deck is {counted(sum(kind.copies for kind in kinds.values()), 'card')}. "
        "When it runs out, the discards are shuffled into a new one.",
        table,
    ]


def narrate(position: ZazzPosition, move: Move, chance: Chance) -> str:
    """Describe a move without revealing any secret card."""
    if isinstance(move, PadThrow):
        return f"scored {move.points}"
    dice = position.throws.spell(chance.dice or position.dice)
    if isinstance(move, PlayCard):
        words = f"played {joined(move.arguments)}, making it {dice}"
    elif position.dice:
        words = f"declined {position.card}" if position.card else "passed"
    else:
        words = f"threw {dice}"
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
