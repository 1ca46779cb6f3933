"""Reports as JSON, CSV and wrapped text. This module does not import Rich."""

import os
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from shutil import get_terminal_size
from typing import IO, Literal

from msgspec import Struct

from yakcli.analysis.distribution import Distribution
from yakcli.core.family import Rows
from yakcli.core.text import printable

# A report is one answer in its three forms: JSON, CSV, and text for people.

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


def in_runs(values: Sequence[float], most: int) -> list[tuple[float, float]]:
    """Cut many games' values into at most so many runs. Return each one's middle game and mean."""
    count = min(most, len(values))
    ends = [len(values) * run // count for run in range(count + 1)]
    return [((a + b + 1) / 2, sum(values[a:b]) / (b - a)) for a, b in pairwise(ends)]


# This module writes CSV in which users' text stays text.

_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?")
_NEEDS_QUOTES = re.compile(r'[,";\n]')


def csv_cell(value: object) -> str:
    if not isinstance(value, str):
        return "" if value is None else str(value)
    if value.isalnum():
        return value
    text = "\n".join(map(printable, value.split("\n")))
    if text.lstrip()[:1] in ("=", "+", "-", "@") and not _NUMBER.fullmatch(text):
        text = "'" + text  # A spreadsheet would run it as a formula.
    return '"{}"'.format(text.replace('"', '""')) if _NEEDS_QUOTES.search(text) else text


def csv_line(cells: Iterable[object]) -> str:
    return ",".join(map(csv_cell, cells)) + "\n"


# Paragraphs are wrapped here without Rich, whose import takes longer than many an answer.

WIDEST = 100  # Longer lines are hard to read.


def fixed_width(stream: IO[str]) -> int | None:
    """Piped text should not depend on the window that it was typed in."""
    return None if stream.isatty() or "COLUMNS" in os.environ else 80


def wrap(sentence: str, width: int) -> list[str]:
    """Break a sentence between words, but never within one."""
    first, *words = sentence.split(" ")
    lines = [first]
    for word in words:
        if _cells(longer := f"{lines[-1]} {word}") > width:
            lines.append(word)
        else:
            lines[-1] = longer
    return lines


def _cells(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def print_paragraphs(paragraphs: Sequence[str]) -> None:
    width = min(fixed_width(sys.stdout) or get_terminal_size().columns, WIDEST)
    for number, paragraph in enumerate(paragraphs):
        print(*[""] * bool(number), *map(str.rstrip, wrap(paragraph, width)), sep="\n")
