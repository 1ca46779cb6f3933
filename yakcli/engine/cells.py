"""A line of a table, cut into its cells."""

import csv


def split(line: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def splits(line: str) -> list[tuple[str, list[str]]]:
    """The ways to cut a line into cells. Commas come last, as they also stand within cells."""
    return [(mark, split(line, mark)) for mark in "\t;|," if mark in line]
