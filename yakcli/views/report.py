"""A report is one answer in its three forms: JSON, CSV, and text for people."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Literal

from msgspec import Struct

from yakcli.analysis.distribution import Distribution
from yakcli.core.family import Rows

Form = Literal["text", "json", "csv"]


class Unwrapped(Struct):
    """This line is printed whole, however narrow the terminal is."""

    text: str
    style: str = ""


class ChanceChart(Struct):
    names: Sequence[str]
    chances: Sequence[Sequence[float]]  # By moment, and then by seat.


class TrendChart(Struct):
    what: str
    values: Mapping[str, Sequence[float]]  # By player, and then by game.


# A string is a paragraph, rows are a table, and a distribution is a histogram.
Block = str | Rows | Unwrapped | Distribution | ChanceChart | TrendChart


class Report(Struct):
    json: object
    csv: Sequence[Sequence[object]]  # The first row is the heading.
    text: Sequence[Block] | str  # A plain string is printed as it is, which needs no Rich.


def figure(value: float | None, form: str) -> str:
    return "-" if value is None else format(value, form)


def how_sure(is_exact: bool) -> str:
    return "exact" if is_exact else "an estimate"


def in_runs(values: Sequence[float], most: int) -> list[tuple[float, float]]:
    """Cut many games' values into at most so many runs. Return each one's middle game and mean."""
    count = min(most, len(values))
    ends = [len(values) * run // count for run in range(count + 1)]
    return [((a + b + 1) / 2, sum(values[a:b]) / (b - a)) for a, b in pairwise(ends)]
