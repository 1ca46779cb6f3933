"""A ZAZZ position is built here from the options that describe it."""

from collections.abc import Callable

from msgspec.structs import replace

from yakcli.analysis.position_spec import PositionSpec
from yakcli.core import limits
from yakcli.core.errors import BadInput
from yakcli.games.zazz.cards import without
from yakcli.games.zazz.parsing import card_named
from yakcli.games.zazz.position import ZazzPosition
from yakcli.games.zazz.ruleset import ZazzRuleset


def position_from(
    ruleset: ZazzRuleset, spec: PositionSpec, warn: Callable[[str], None]
) -> ZazzPosition:
    rules = ruleset.rules
    if spec.open is not None or spec.rolls_left is not None or spec.no_bonus:
        raise BadInput(f"--open, --rolls-left and --no-bonus have no meaning in {rules.name}")
    if (spec.round, spec.rival, spec.lead) != (None, None, None):
        raise BadInput(
            f"--round, --rival and --lead have no meaning in {rules.name}", "give --totals"
        )
    totals = _totals("0,0" if spec.totals is None else spec.totals, rules.target)
    position = replace(ruleset.start(len(totals)), totals=totals)
    if spec.dice is None and spec.card is None:
        return position
    if not ruleset.kinds:
        raise BadInput(f"a throw in {rules.name} leaves nothing to decide", "yak eval scores it")
    if spec.dice is None or spec.card is None:
        raise BadInput("give both the throw and the card: --dice '134 6 3 8 14' --card must-2")
    cards = tuple(sorted(card_named(position, name.strip()) for name in spec.card.split(",")))
    for card in cards:
        if cards.count(card) > (copies := ruleset.kinds[card].copies):
            raise BadInput(f"the deck has only {copies} of {card}")
    position = replace(position, dice=ruleset.read_roll(spec.dice))
    if position.combat:
        totals = (*totals, 0) if len(totals) == 1 else totals  # The second seat holds the cards.
        return replace(position, totals=totals, mover=1, hands=((), cards, *position.hands[2:]))
    if len(cards) > 1:
        raise BadInput(f"only one card is drawn at a time in {rules.name}")
    return replace(position, card=cards[0], deck=without(position.deck, cards[0]))


def spec_of(position: ZazzPosition) -> PositionSpec:
    return PositionSpec(dice=position.throws.spell(position.dice), card=",".join(position.playable))


def _totals(typed: str, target: int) -> tuple[int, ...]:
    words = typed.replace(",", " ").split()
    if not 1 <= len(words) <= limits.PLAYERS or not all(
        word.isdecimal() and len(word) < 9 and int(word) < target for word in words
    ):
        raise BadInput(f"--totals takes 1 to {limits.PLAYERS} totals under {target}, as in 40,0")
    return tuple(map(int, words))
