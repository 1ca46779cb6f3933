"""Rule explanations and move narration for ZAZZ."""

from collections.abc import Sequence

from yakcli.core.dice import BLANK
from yakcli.core.family import Rows
from yakcli.core.moves import Chance, Move
from yakcli.core.text import counted, joined, listed, number_word
from yakcli.games.patterns import describe
from yakcli.games.zazz.cards import CardKind, PadThrow, PlayCard, dice_changed_by, effect_of
from yakcli.games.zazz.position import ZazzPosition
from yakcli.games.zazz.rules import ZazzRules
from yakcli.games.zazz.scoring import BLAST_OFF, Part, most_alike


def explain(rules: ZazzRules, kinds: dict[str, CardKind]) -> list[str | Rows]:
    finish = {
        "first": f"The first to reach {rules.target} wins on the spot.",
        "round": f"Once someone reaches {rules.target}, the round is played out. The highest "
        "total wins, and equal totals share the win.",
    }[rules.finish]
    throw = f"A turn is one throw of {counted(len(rules.dice), 'die')}."
    score = [*_explain_score(rules), *_explain_combos(rules)]
    return [throw, *_explain_dice(rules), *score, finish, *_explain_cards(rules, kinds)]


def _explain_dice(rules: ZazzRules) -> list[str | Rows]:
    table: Rows = [("die", "sides", "faces that count", "faces")]
    for name, die in rules.dice.items():
        table.append(
            (name, str(die.sides), str(die.shows), joined(die.faces or [1, "to", die.sides]))
        )
    if not any(die.faces for die in rules.dice.values()):
        table = [row[:-1] for row in table]
    lines: list[str | Rows] = [table]
    if any(BLANK in die.physical.faces for die in rules.dice.values()):
        lines.append("A 0 is a blank, which adds nothing and matches nothing.")
    if rules.suits:
        suits = listed(f"{name} ({joined(faces)})" for name, faces in rules.suits.items())
        lines.append(f"The {'suits are' if len(rules.suits) > 1 else 'suit is'} {suits}.")
    return lines


def _explain_score(rules: ZazzRules) -> list[str]:
    score = "Every number that shows more than once scores as often as it shows"
    if rules.sets.largest < most_alike(rules):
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


def _explain_combos(rules: ZazzRules) -> list[str | Rows]:
    if not rules.combos:
        return []
    words: dict[int | str, str] = {"sum": "all the numbers", "matching": "the matching numbers"}
    table: Rows = [("combo", "needs", "points")]
    for name, combo in rules.combos.items():
        table.append((name, describe(combo), words.get(combo.points, str(combo.points))))
    exception = f", unless it is a {BLAST_OFF}" if rules.blast_off else ""
    return [f"A throw also earns every combo that its numbers make{exception}.", table]


def _explain_cards(rules: ZazzRules, kinds: dict[str, CardKind]) -> list[str | Rows]:
    if not kinds:
        return []
    cards = rules.cards
    use = {
        "draw": "and applies it to this throw. A MAY card can be declined.",
        "combat": "into a secret hand. After every throw, each other player who holds a card, in "
        "seat order, plays one on it or passes. The first card played ends the offer.",
    }[cards.mode]
    table: Rows = [("card", "copies", "says to")]
    table += [(name, str(kind.copies), kind.action) for name, kind in kinds.items()]
    return [
        f"A d{cards.die_sides} joins the throw, with ZAZZ CARD on "
        f"{counted(cards.die_marked, 'face')}. When that shows, the thrower draws a card {use} "
        f"The throw is scored after the card, and never below 0.",
        f"The deck is {counted(sum(kind.copies for kind in kinds.values()), 'card')}. "
        "When it runs out, the discards are shuffled into a new one.",
        table,
    ]


def spell_sum(parts: Sequence[Part]) -> str:
    """Write out the terms of a score, as in "6 (two 3s) + 14 (high d20) - 10 (card)"."""
    terms = []
    for part in parts:
        label = "card" if part.kind == "card" else part.label
        terms.append(f"{'-' if part.points < 0 else '+'} {abs(part.points)} ({label})")
    return joined(terms).removeprefix("+ ")


def narrate(position: ZazzPosition, move: Move, chance: Chance) -> str:
    """Describe a move without revealing any secret card."""
    if isinstance(move, PadThrow):
        return f"scored {move.points}"
    throws = position.throws
    dice = throws.spell(effect_of(move).dice_after(throws, chance.dice or position.dice))
    if isinstance(move, PlayCard):
        words = f"played a card to {move.words}"
        words += f", making it {dice}" if dice_changed_by(move) else f" on {dice}"
    elif position.dice:
        words = "declined the card" if position.card else "passed"
    else:
        words = f"threw {dice}"
        if chance.card and position.combat:
            words += " and drew a card"
        elif chance.card:
            words += f' and drew the card "{position.kinds[chance.card].words}"'
        elif chance.card_die:
            words += " with no card left to draw"
    after = position.after(move, chance)
    if after.dice or after.last is None:
        return words
    parts = throws.parts(after.last.dice)
    feats = "".join(f"{part.label}, " for part in parts if part.kind in ("blast_off", "combo"))
    whose = "" if position.mover == position.thrower else " to the thrower"
    return f"{words}: {feats}{after.last.points} points{whose}"
