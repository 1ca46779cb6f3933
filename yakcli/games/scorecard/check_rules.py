"""Rules that fit their types may still be unplayable. These checks name the key at fault."""

import re

from msgspec.structs import replace

from yakcli.core.errors import BadInput
from yakcli.core.text import counted, nearest, quoted, squashed
from yakcli.games.order import check_order
from yakcli.games.scorecard.rules import (
    ScorecardRules,
    all_alike_trick,
    most_points,
)

MOST_TRICKS = 32
MOST_ALTERNATIVES = 16


def checked(rules: ScorecardRules) -> ScorecardRules:
    """The rules with their tricks in card order, or a refusal that names the key."""
    names = list(rules.tricks)
    if not 1 <= len(names) <= MOST_TRICKS:
        raise BadInput(f"tricks: a card has 1 to {MOST_TRICKS} tricks, not {len(names)}")
    for name in names:
        _check_name(name, names)
        _check_pattern(rules, name)
    order = check_order(rules.order, names, "tricks")
    order = tuple(sorted(order, key=lambda name: rules.tricks[name].column))
    rules = replace(rules, order=order, tricks={name: rules.tricks[name] for name in order})
    _check_bonus(rules)
    if (rules.joker != "none" or rules.extra_bonus) and not all_alike_trick(rules):
        key = "extra_bonus" if rules.extra_bonus else "joker"
        raise BadInput(f"{key} needs a right trick of all dice alike, with groups = [{rules.dice}]")
    return rules


def _check_name(name: str, names: list[str]) -> None:
    if not re.fullmatch(r"[^\W_][\w-]{0,29}", name):
        raise BadInput(f"tricks: {quoted(name)} must be 1 to 30 letters, digits and hyphens")
    twin = next(other for other in names if squashed(other) == squashed(name))
    if twin != name:
        raise BadInput(f"tricks.{name} cannot be told from tricks.{twin} when typed")


def _check_pattern(rules: ScorecardRules, name: str) -> None:
    trick = rules.tricks[name]
    patterns = [key for key in ("face", "groups", "run", "any") if getattr(trick, key)]
    if not patterns:
        guess = nearest(name, set(rules.tricks) - {name})
        hint = f"did you mean tricks.{guess}?" if guess else ""
        raise BadInput(f"tricks.{name} needs a pattern: face, groups, run or any = true", hint)
    if len(patterns) > 1:
        raise BadInput(
            f"tricks.{name} has both {patterns[0]} and {patterns[1]}", "a trick has one pattern"
        )
    if trick.count > 1 and not trick.face:
        raise BadInput(f"tricks.{name}.count goes with face", "for any face, use groups")
    key, dice, faces = patterns[0], trick.count, trick.face or 1
    if trick.groups:
        dice, faces = sum(trick.groups), len(trick.groups)
    elif isinstance(trick.run, int):
        dice = faces = trick.run
    elif trick.run:
        if len(set(trick.run)) < len(trick.run):
            raise BadInput(f"tricks.{name}.run names a face twice")
        dice, faces = len(trick.run), max(trick.run)
    if dice > rules.dice:
        raise BadInput(
            f"tricks.{name}.{'count' if trick.face else key}: no roll can achieve it, "
            f"for it takes {counted(dice, 'die')} and dice = {rules.dice}"
        )
    if faces > rules.sides:
        raise BadInput(
            f"tricks.{name}.{key}: no roll can achieve it, "
            f"for it takes dice of {faces} sides and sides = {rules.sides}"
        )


def _check_bonus(rules: ScorecardRules) -> None:
    if rules.bonus is None:
        return
    left = [trick for trick in rules.tricks.values() if trick.column == "left"]
    if not left:
        raise BadInput('bonus: no trick has column = "left", so it could never be paid')
    most = sum(most_points(rules, trick) for trick in left)
    if rules.bonus.needs != "all" and rules.bonus.needs > most:
        raise BadInput(f"bonus.needs: the left column cannot total more than {most}")
