"""The keys of a scorecard game's rules file."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from yakcli.core import protocol

MOST_DICE = 8
MOST_ROUNDS = 20
Count = Annotated[int, Meta(ge=1, le=MOST_DICE)]
Face = Annotated[int, Meta(ge=1, le=20)]
Points = Annotated[int, Meta(ge=0, le=1000)]
SomePoints = Annotated[int, Meta(ge=1, le=1000)]


class Trick(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """One pattern (`face` with `count`, `groups`, `run` or `any`) and what it scores."""

    column: Literal["left", "right"] = "right"
    face: Face | None = None
    count: Count = 1
    groups: tuple[Annotated[int, Meta(ge=2, le=8)], ...] | None = None
    run: Count | tuple[Face, ...] | None = None
    any: bool = False
    points: SomePoints | Literal["sum", "matching"]


class Bonus(Struct, frozen=True, forbid_unknown_fields=True):
    """Paid for scoring all the left tricks, or for reaching a left total."""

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
    joker: Literal["none", "free", "forced"] = "none"
    extra_bonus: Points = 0
    bonus: Bonus | None = None
    order: tuple[str, ...] = ()
    tricks: dict[str, Trick]


def most_points(rules: ScorecardRules, trick: Trick) -> int:
    """No roll scores more than this in the trick."""
    if isinstance(trick.points, int):
        return trick.points
    return rules.dice * (trick.face if trick.face and trick.points == "matching" else rules.sides)


def all_alike_trick(rules: ScorecardRules) -> str | None:
    """The trick that the joker and the extra bonus follow."""
    for name in rules.order:
        if rules.tricks[name].groups == (rules.dice,) and rules.tricks[name].column == "right":
            return name
    return None
