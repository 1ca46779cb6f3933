"""This module writes CSV in which users' text stays text."""

import re
from collections.abc import Iterable

from yakcli.core.text import printable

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
