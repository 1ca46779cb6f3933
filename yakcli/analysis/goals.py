"""A goal is what a player plays for. Each family's coach has an evaluator for each."""

from msgspec import Struct


class Points(Struct, frozen=True):
    """The goal is the most expected points in the whole game."""


class PointsThisTurn(Struct, frozen=True):
    """The goal is the most expected points in this turn, whatever that costs later."""


Goal = Points | PointsThisTurn
