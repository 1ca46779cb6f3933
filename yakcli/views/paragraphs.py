"""Paragraphs are wrapped here without Rich, whose import takes longer than many an answer."""

import os
import sys
from collections.abc import Sequence
from shutil import get_terminal_size
from typing import IO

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
