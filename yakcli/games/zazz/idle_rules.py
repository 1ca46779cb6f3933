"""An idle rule is a key of a ZAZZ game's rules that can never come into play."""

from collections.abc import Iterator

from yakcli.core.text import counted
from yakcli.games.zazz.rules import BlastOff, ZazzRules


def idle_rules(rules: ZazzRules, plain: ZazzRules) -> Iterator[tuple[str, str]]:
    """Yield each idle key, and why. `plain` has idle keys of its own, which variants inherit."""
    for size, points in rules.sets.bonus.items():
        if points and int(size) > rules.sets.largest:
            yield f"sets.bonus.{size}", f"a set counts as at most {rules.sets.largest} dice"
        elif points and int(size) > len(rules.dice) and points != plain.sets.bonus.get(size):
            yield f"sets.bonus.{size}", f"a throw has only {counted(len(rules.dice), 'die')}"
    high, blast_off = rules.high, rules.blast_off
    if high and high.scores_from > (sides := rules.dice[high.die].sides):
        yield "high.scores_from", f"the {high.die} has only {sides} sides"
    elif high and blast_off and len(rules.dice) == 1 and blast_off.up_to >= sides:
        yield "high.scores_from", "every throw is a blast off"
    if blast_off and not _can_blast_off(rules):
        yield "blast_off", "every throw has a match, or a high die over up_to"
    unset = (plain.blast_off and plain.blast_off.up_to, BlastOff(points=0).up_to)
    if blast_off and not high and blast_off.up_to not in unset:
        yield "blast_off.up_to", "there is no high die"
    if rules.cards.mode == "none" and rules.cards.deck and rules.cards != plain.cards:
        yield "cards", 'cards.mode is "none"'
    if rules.cards.mode == "combat":
        for card, copies in rules.cards.deck.items():
            if copies and card.startswith("may-") and copies != plain.cards.deck.get(card):
                yield f"cards.deck.{card}", "combat leaves out the MAY cards"


def _can_blast_off(rules: ZazzRules) -> bool:
    """Tell whether all faces can differ. The dice with the fewest numbers pick theirs first."""
    highest = {name: die.sides for name, die in rules.dice.items()}
    if rules.high and rules.blast_off:
        highest[rules.high.die] = min(highest[rules.high.die], rules.blast_off.up_to)
    taken = 0
    for name in sorted(highest, key=highest.__getitem__):
        taken += rules.dice[name].shows
        if taken > highest[name]:
            return False
    return True
