"""A report is one answer in its three forms: JSON, CSV, and text for people."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from yakcli.analysis.distribution import Distribution
from yakcli.core.protocol import Rows

Form = Literal["text", "json", "csv"]


class Unwrapped(Struct):
    """This line is printed whole, however narrow the terminal is."""

    text: str
    style: str = ""


Block = str | Rows | Unwrapped | Distribution  # A paragraph, a table, a line or a histogram.


class Report(Struct):
    json: object
    csv: Sequence[Sequence[object]]  # The first row is the heading.
    text: Sequence[Block] | str  # A plain string is printed as it is, which needs no Rich.


def percent(chance: float) -> str:
    return f"{chance:.2%}"
