"""This module cuts a line of a table into its cells."""

import csv

from yakcli.tables.aligned import phrases_of
from yakcli.tables.pasted import framed_cells, is_framed

DELIMITERS = "\t;|,"  # Commas come last, as they also stand within cells.
FRAME = "│"  # The delimiter of a table with outer bars, however they are drawn.
GAP = "  "  # The delimiter of a table whose columns are aligned with spaces.


def cut(text: str, delimiter: str) -> tuple[list[str], bool]:
    """Cut a row, and say whether a quotation mark is left open. Such a mark is left out."""
    if delimiter == FRAME:
        return framed_cells(text), False
    if delimiter == GAP:
        return phrases_of(text), False
    if '"' not in text:
        cells = text.split(delimiter)
        return [cell.lstrip(" ") for cell in cells] if " " in text else cells, False
    # The reader asks for a second line only if a cell is still open.
    reader = csv.reader((text, ""), delimiter=delimiter, skipinitialspace=True)
    try:
        cells = next(reader)
    except csv.Error:  # A line break that is in quotes only by another delimiter.
        return [text], False
    if reader.line_num == 1:
        return cells, False
    return cells[:-1] + cells[-1].split(delimiter), True


def split(text: str, delimiter: str) -> list[str]:
    return [cell.strip() for cell in cut(text, delimiter)[0]]


def ways_to_split(text: str) -> list[tuple[str, list[str]]]:
    """List the ways to cut a row into cells, each with its delimiter."""
    marks = [mark for mark in DELIMITERS if mark in text]
    if is_framed(text):
        marks = [FRAME, *(mark for mark in marks if mark != "|")]
    return [(mark, split(text, mark)) for mark in marks]
