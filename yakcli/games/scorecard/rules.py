"""These types are the keys of a scorecard game's rules file."""

from functools import cached_property
from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import replace

from yakcli.core import protocol

MOST_DICE = 8
MOST_ROUNDS = 20
Count = Annotated[int, Meta(ge=1, le=MOST_DICE)]
Face = Annotated[int, Meta(ge=1, le=20)]
Points = Annotated[int, Meta(ge=0, le=1000)]
SomePoints = Annotated[int, Meta(ge=1, le=1000)]


Groups = tuple[Annotated[int, Meta(ge=2, le=MOST_DICE)], ...]
Worth = int | Literal["sum", "matching"]


class Pattern(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """A pattern is one of `face` with `count`, `groups`, `run` or `any`."""

    face: Face | None = None
    count: Count = 1
    groups: Groups | None = None
    run: Count | tuple[Face, ...] | None = None
    any: bool = False
    exactly: bool = False  # Whether a face may show only as often as the pattern asks.


class Trick(
    Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True, dict=True
):
    """A trick has the keys of one pattern, or several patterns under `either`, and its points."""

    column: Literal["left", "right"] = "right"
    face: Face | None = None
    count: Count = 1
    groups: Groups | None = None
    run: Count | tuple[Face, ...] | None = None
    any: bool = False
    exactly: bool = False
    either: tuple[Pattern, ...] | None = None
    points: SomePoints | Literal["sum", "matching"] | tuple[SomePoints, ...]
    plus: Points = 0
    first_throw: Points = 0

    @property
    def own_pattern(self) -> Pattern:
        return Pattern(**{key: getattr(self, key) for key in Pattern.__struct_fields__})

    @cached_property
    def patterns(self) -> tuple[Pattern, ...]:
        return self.either or (self.own_pattern,)

    def worth_in(self, round_: int) -> Worth:
        """Return the points of a round. The last of a list serves any later rounds."""
        return self.points[:round_][-1] if isinstance(self.points, tuple) else self.points


class Bonus(Struct, frozen=True, forbid_unknown_fields=True):
    """The bonus is paid for scoring all the left tricks, or for reaching a left total."""

    points: Points
    needs: SomePoints | Literal["all"]


class ScorecardRules(protocol.Rules, frozen=True, kw_only=True):
    """A game of throws, holds and a card of tricks."""

    family: Literal["scorecard"]
    dice: Count = 5
    sides: Annotated[int, Meta(ge=2, le=20)] = 6
    throws: Annotated[int, Meta(ge=1, le=10)] = 3
    rounds: Annotated[int, Meta(ge=1, le=MOST_ROUNDS)] = 1
    cross: Literal["random", "choose"] = "random"
    fill: Literal["any", "in-order"] | UnsetType = UNSET  # Format 1 lacks it, so "any" is unset.
    joker: Literal["none", "free", "forced"] = "none"
    extra_bonus: Points = 0
    bonus: Bonus | None = None
    order: tuple[str, ...] = ()
    tricks: dict[str, Trick]


def in_round(rules: ScorecardRules, round_: int) -> ScorecardRules:
    """Return the rules of one round, in which no trick has a list of points."""
    tricks = {name: replace(t, points=t.worth_in(round_)) for name, t in rules.tricks.items()}
    return replace(rules, tricks=tricks)


def most_points(rules: ScorecardRules, trick: Trick) -> int:
    """Return a number that no roll passes in the trick, in any round."""
    if isinstance(trick.points, str):
        face = trick.face if trick.face and trick.points == "matching" else rules.sides
        most = rules.dice * face
    else:
        most = trick.points if isinstance(trick.points, int) else max(trick.points)
    return most + trick.plus + trick.first_throw


def all_alike_trick(rules: ScorecardRules) -> str | None:
    """Return the trick that the joker and the extra bonus follow."""
    for name in rules.order:
        if rules.tricks[name].groups == (rules.dice,) and rules.tricks[name].column == "right":
            return name
    return None
