"""The keys of a scorecard game's rules file, and their validation."""

import re
from functools import cached_property
from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import replace

from yakcli.core.errors import BadInput
from yakcli.core.family import Rules, check_order
from yakcli.core.text import counted, nearest, normalize_name, quoted

MAX_DICE = 8
MAX_ROUNDS = 20
MAX_TRICKS = 32
MAX_ALTERNATIVES = 16

Count = Annotated[int, Meta(ge=1, le=MAX_DICE)]
Face = Annotated[int, Meta(ge=1, le=20)]
PointValue = Annotated[int, Meta(ge=0, le=1000)]
PositivePointValue = Annotated[int, Meta(ge=1, le=1000)]
Groups = tuple[Annotated[int, Meta(ge=2, le=MAX_DICE)], ...]
PointsRule = int | Literal["sum", "matching"]  # Fixed points, all the dice, or those that match.


class Pattern(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """A combination that dice can show. It has one of `face`, `groups`, `run` and `any`.

    `face` needs at least `count` dice of that face. `groups` needs groups of equal dice of these
    sizes, each with a different face. `run` needs this many faces in a row, or these faces. `any`
    accepts every roll. With `exactly`, no more dice may show those faces.
    """

    face: Face | None = None
    count: Count = 1
    groups: Groups | None = None
    run: Count | tuple[Face, ...] | None = None
    any: bool = False
    exactly: bool = False


class Trick(
    Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True, dict=True
):
    """A box of the card: the keys of one pattern, or several under `either`, and its points.

    `points` is a number, "sum" for all the dice, "matching" for the dice of the pattern, or a list
    with a number for each round. `plus` is added whenever the trick is achieved, and `first_throw`
    if it is also scored on the turn's first throw.
    """

    column: Literal["left", "right"] = "right"
    face: Face | None = None
    count: Count = 1
    groups: Groups | None = None
    run: Count | tuple[Face, ...] | None = None
    any: bool = False
    exactly: bool = False
    either: tuple[Pattern, ...] | None = None
    points: PositivePointValue | Literal["sum", "matching"] | tuple[PositivePointValue, ...]
    plus: PointValue = 0
    first_throw: PointValue = 0

    @property
    def own_pattern(self) -> Pattern:
        """The pattern of the trick's own keys, which is empty if it uses `either`."""
        return Pattern(**{key: getattr(self, key) for key in Pattern.__struct_fields__})

    @cached_property
    def patterns(self) -> tuple[Pattern, ...]:
        return self.either or (self.own_pattern,)

    def points_in(self, round_: int) -> PointsRule:
        """Return a round's points. The last number of a list also applies to later rounds."""
        return self.points[:round_][-1] if isinstance(self.points, tuple) else self.points


class Bonus(Struct, frozen=True, forbid_unknown_fields=True):
    """The left column's bonus. `needs` is a left total, or "all" to score every left trick."""

    points: PointValue
    needs: PositivePointValue | Literal["all"]


class ScorecardRules(Rules, frozen=True, kw_only=True):
    """The rules of a scorecard game: throws, holds and a card of tricks."""

    family: Literal["scorecard"]
    dice: Count = 5
    sides: Annotated[int, Meta(ge=2, le=20)] = 6
    throws: Annotated[int, Meta(ge=1, le=10)] = 3
    rounds: Annotated[int, Meta(ge=1, le=MAX_ROUNDS)] = 1
    cross: Literal["random", "choose"] = "random"
    fill: Literal["any", "in-order"] | UnsetType = UNSET  # Unset for "any", as in format 1.
    joker: Literal["none", "free", "forced"] = "none"
    extra_bonus: PointValue = 0
    bonus: Bonus | None = None
    order: tuple[str, ...] = ()
    tricks: dict[str, Trick]


def rules_of_round(rules: ScorecardRules, round_: int) -> ScorecardRules:
    """Return the rules of one round, in which no trick has a list of points."""
    tricks = {
        name: replace(trick, points=trick.points_in(round_)) for name, trick in rules.tricks.items()
    }
    return replace(rules, tricks=tricks)


def max_points(rules: ScorecardRules, trick: Trick) -> int:
    """Return an upper bound on a trick's points, for any roll and round."""
    if isinstance(trick.points, str):
        face = trick.face if trick.face and trick.points == "matching" else rules.sides
        maximum = rules.dice * face
    else:
        maximum = trick.points if isinstance(trick.points, int) else max(trick.points)
    return maximum + trick.plus + trick.first_throw


def all_alike_trick(rules: ScorecardRules) -> str | None:
    """Find the right-column trick for all dice alike, which enables the joker and extra bonus."""
    for name in rules.order:
        if rules.tricks[name].groups == (rules.dice,) and rules.tricks[name].column == "right":
            return name
    return None


def validate_rules(rules: ScorecardRules) -> ScorecardRules:
    """Refuse rules that match their types but cannot be played, and name the wrong key.

    Return the rules with their tricks in card order, and with the oldest format that can express
    them.
    """
    names = list(rules.tricks)
    if not 1 <= len(names) <= MAX_TRICKS:
        raise BadInput(f"tricks: a card has 1 to {MAX_TRICKS} tricks, not {len(names)}")
    for name in names:
        _check_name(name, names)
        _check_trick(rules, name)
    order = check_order(rules.order, names, "tricks")
    order = tuple(sorted(order, key=lambda name: rules.tricks[name].column))
    rules = replace(rules, order=order, tricks={name: rules.tricks[name] for name in order})
    _check_bonus(rules)
    if (rules.joker != "none" or rules.extra_bonus) and not all_alike_trick(rules):
        key = "extra_bonus" if rules.extra_bonus else "joker"
        raise BadInput(f"{key} needs a right trick of all dice alike, with groups = [{rules.dice}]")
    fill = UNSET if rules.fill == "any" else rules.fill
    is_new = fill is not UNSET or any(map(_needs_format_2, rules.tricks.values()))
    return replace(rules, fill=fill, format=2 if is_new else 1)


def _needs_format_2(trick: Trick) -> bool:
    has_new_key = trick.either or trick.exactly or trick.plus or trick.first_throw
    return bool(has_new_key) or isinstance(trick.points, tuple)


def _check_name(name: str, names: list[str]) -> None:
    if not re.fullmatch(r"[^\W_][\w-]{0,29}", name):
        raise BadInput(f"tricks: {quoted(name)} must be 1 to 30 letters, digits and hyphens")
    duplicate = next(other for other in names if normalize_name(other) == normalize_name(name))
    if duplicate != name:
        raise BadInput(f"tricks.{name} and tricks.{duplicate} differ only in case or punctuation")


def _pattern_keys(pattern: Pattern) -> list[str]:
    return [key for key in ("face", "groups", "run", "any") if getattr(pattern, key)]


def _check_trick(rules: ScorecardRules, name: str) -> None:
    trick, path = rules.tricks[name], f"tricks.{name}"
    if isinstance(trick.points, tuple) and not 1 <= len(trick.points) <= MAX_ROUNDS:
        raise BadInput(f"{path}.points: a list has a number for each of 1 to {MAX_ROUNDS} rounds")
    if trick.either is None:
        if not _pattern_keys(trick.own_pattern):
            guess = nearest(name, set(rules.tricks) - {name})
            hint = f"did you mean tricks.{guess}?" if guess else ""
            raise BadInput(f"{path} needs a pattern: face, groups, run, either or any = true", hint)
        _check_pattern(rules, trick.own_pattern, path)
        return
    if own_keys := _pattern_keys(trick.own_pattern):
        raise _two_patterns_error(path, own_keys[0], "either")
    if trick.own_pattern != Pattern():
        key = "exactly" if trick.exactly else "count"
        raise BadInput(f"{path}.{key} belongs inside one of the patterns of either")
    if not 1 <= len(trick.either) <= MAX_ALTERNATIVES:
        raise BadInput(f"{path}.either must list 1 to {MAX_ALTERNATIVES} patterns")
    for number, pattern in enumerate(trick.either, 1):
        _check_pattern(rules, pattern, f"{path}.either.{number}")


def _two_patterns_error(path: str, one: str, other: str) -> BadInput:
    return BadInput(
        f"{path} has both {one} and {other}",
        f"a trick has one pattern, and {one} = false removes one that it inherits",
    )


def _check_pattern(rules: ScorecardRules, pattern: Pattern, path: str) -> None:
    keys = _pattern_keys(pattern)
    if not keys:
        raise BadInput(f"{path} needs a pattern: face, groups, run or any = true")
    if len(keys) > 1:
        raise _two_patterns_error(path, *keys[:2])
    if pattern.count > 1 and not pattern.face:
        raise BadInput(f"{path}.count goes with face", "for any face, use groups")
    if pattern.exactly and not (pattern.face or pattern.groups):
        raise BadInput(f"{path}.exactly goes with groups or face")
    # Count the dice and the sides that the pattern needs.
    key, dice, faces = keys[0], pattern.count, pattern.face or 1
    if pattern.groups:
        dice, faces = sum(pattern.groups), len(pattern.groups)
        if pattern.exactly and dice < rules.dice:  # The other dice need a face of their own.
            if faces == rules.sides:
                key = "exactly"
            faces += 1
    elif isinstance(pattern.run, int):
        dice = faces = pattern.run
    elif pattern.run:
        if len(set(pattern.run)) < len(pattern.run):
            raise BadInput(f"{path}.run names a face twice")
        dice, faces = len(pattern.run), max(pattern.run)
    if dice > rules.dice:
        raise BadInput(
            f"{path}.{'count' if pattern.face else keys[0]}: no roll can achieve it, "
            f"since it takes {counted(dice, 'die')} and dice = {rules.dice}"
        )
    if faces > rules.sides:
        raise BadInput(
            f"{path}.{key}: no roll can achieve it, "
            f"since it takes dice of {faces} sides and sides = {rules.sides}"
        )


def _check_bonus(rules: ScorecardRules) -> None:
    if rules.bonus is None:
        return
    left = [trick for trick in rules.tricks.values() if trick.column == "left"]
    if not left:
        raise BadInput('bonus: no trick has column = "left", so it could never be paid')
    maximum = sum(max_points(rules, trick) for trick in left)
    if rules.bonus.needs != "all" and rules.bonus.needs > maximum:
        raise BadInput(f"bonus.needs: the left column cannot total more than {maximum}")
