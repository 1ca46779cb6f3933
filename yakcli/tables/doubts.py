"""This module checks a row for signs that the dice found in it are not its whole roll."""

import re
from collections.abc import Iterable

from yakcli.core.dice import WrongDice, is_statement, may_state, plain
from yakcli.core.errors import BadInput
from yakcli.core.text import joined, quoted
from yakcli.tables.dice_columns import (
    NAME_THE_COLUMNS,
    ColumnFinder,
    Columns,
    holds_number,
    is_not_dice,
    roll_text,
)

# These words make a number beside them something other than a die, as in Game 2 and 5 May.
_LABELS = re.compile(
    r"(?i)\b(player|team|table|seat|group|game|match|round|turn|roll|throw|trial|test|row|no|day"
    r"|week|points?|pts|jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?"
    r"|sep(t|tember)?|oct(ober)?|(nov|dec)(ember)?)\b"
)
_LAST_NUMBER = re.compile(r"(?:^|\D[:=]|[\s(\[{])\*{0,2}(\d\d?)\*{0,2}\s*$").search
_FIRST_NUMBER = re.compile(r"\*{0,2}(\d\d?)\*{0,2}(?:[\s)\]}=!]|[.:]?$)").match
_CUT_LIST = re.compile(r"[\[({][\s*~]*\d+[\s*~]*$")  # The start of a list that a delimiter cuts up.


def holds_other_dice(finder: ColumnFinder, row: list[str], columns: Columns) -> bool:
    """Say whether a row with no header holds other dice, which a guess at these would pass over."""
    others = ["" if at in columns else cell for at, cell in enumerate(row)]
    return finder.too_many_error(others) is not None or any(
        _CUT_LIST.search(cell)
        or (may_state(cell) and isinstance(finder.roll_error(cell), WrongDice))
        for cell in others
    )


def longer_run_error(
    finder: ColumnFinder, header: list[str], row: list[str], run: Columns
) -> BadInput | None:
    """Refuse a guessed run of dice if the cell on either side of it could hold one more."""
    for at, number_in in ((run[0] - 1, _LAST_NUMBER), (run[-1] + 1, _FIRST_NUMBER)):
        if not 0 <= at < len(row) or not (found := number_in(cell := row[at])):
            continue
        if _LABELS.search(cell) or (header and (is_not_dice(header[at]) or not cell.isdigit())):
            continue
        dice = [row[each] for each in run]
        shifted = [found[1], *dice[1:]] if at < run[0] else [*dice[:-1], found[1]]
        if finder.is_roll(roll_text(shifted)):
            doubt = f"{quoted(cell)} could hold one more die than the rules have"
            return BadInput(doubt, NAME_THE_COLUMNS)
    return None


def skipped_die_error(
    header: list[str], row: list[str], needed: Columns, spare: Columns
) -> BadInput | None:
    """Refuse a row that fills a spare dice column but not a needed one, as a die may be lost."""
    filled = [header[at] for at in spare if holds_number(row[at])]
    if filled and (empty := [header[at] for at in needed if not re.search(r"\d", plain(row[at]))]):
        doubt = f"{quoted(empty[0])} holds no die, but {quoted(filled[0])} does"
        return BadInput(doubt, NAME_THE_COLUMNS)
    return None


def statement_error(finder: ColumnFinder, text: str, beside: Iterable[object]) -> BadInput | None:
    """Refuse a roll that does not fit a value beside it such as 5d8."""
    for value in beside:
        if isinstance(value, str) and may_state(value) and is_statement(value):
            try:
                dice = finder.ruleset.read_roll(text)
                finder.ruleset.read_roll(f"{value} ({joined(dice)})")
            except BadInput as error:
                return error
    return None
