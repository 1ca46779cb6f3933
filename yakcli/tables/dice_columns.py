"""This module finds a table's dice columns, by their headings or by their cells."""

import re
from collections.abc import Sequence
from itertools import groupby

from yakcli.core.dice import USUAL_SIDES, WrongDice, plain
from yakcli.core.errors import BadInput
from yakcli.core.family import Ruleset
from yakcli.core.text import quoted, squashed, suggestion

Columns = tuple[int, ...]

NAME_THE_COLUMNS = "To choose a table's dice columns, use --columns"

_WHOLE_ROLL = ("dice", "rolls", "roll", "throw", "throws", "faces", "diceroll")
_USUAL_HEADINGS = ("player", "name", "who", "id", "no", "game", "round", "turn", "date", "roll")
_NOT_DICE = (*_USUAL_HEADINGS[:-1], "total", "sum", "score", "points")
_DIE_STEMS = ("d", "die", "dice")
_PLACEHOLDERS = (
    *("na", "nan", "none", "null", "nil", "tbd", "tba", "missing", "unknown", "absent"),
    *("nodice", "noroll"),
)
_ONE_MORE = {"extra", "bonus", "spare", "additional", "wild", "sixth", "6th"}
# With one of these words, a heading tells something about the dice, and adds none.
_ABOUT_DICE = {
    *("total", "sum", "score", "points", "count", "per", "average", "mean", "id"),
    *("high", "highest", "low", "lowest", "best", "worst", "max", "min"),
    *("type", "kind", "size", "sides"),
}
_DATES = r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}|\d\d?:\d\d(:\d\d)?|\b(19|20)\d\d\b"
_SPREADSHEET_NUMBER = r"^=|^(\d+)(?:[.,]0+)?(?:[eE]\+0+)?$"


def names_the_roll(heading: str) -> bool:
    return squashed(heading) in _WHOLE_ROLL


def is_not_dice(heading: str) -> bool:
    return squashed(heading) in _NOT_DICE


def is_placeholder(cell: str) -> bool:
    """Say whether the cell stands for a missing value, as n/a, ? and - do."""
    return squashed(cell) in _PLACEHOLDERS or re.fullmatch(r"[-–—?]+", cell.strip()) is not None


def roll_text(cells: Sequence[str]) -> str:
    """Join the cells into one roll, less what spreadsheets add: 3.0, 3,00, 3E+00 and ="11531"."""
    text = " ".join(cells)
    if "." in text or ",0" in text or "=" in text or "+" in text:
        text = " ".join(re.sub(_SPREADSHEET_NUMBER, r"\1", cell.strip()) for cell in cells)
    return text


def holds_number(cell: str) -> bool:
    return plain(roll_text([cell])).strip().isdigit()


def looks_like_dice(text: str) -> bool:
    """Say whether text that is no roll is likelier a mistyped one than a title or a heading."""
    numbers = re.findall(r"\d+", re.sub(_DATES, "", text))
    return len(numbers) > 2 or len("".join(numbers)) > 3


def could_be_header(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell]
    if numbers := [cell for cell in filled if cell.isdigit()]:
        # Dice may be headed 1 to 5, which is also a run, or 0 to 4, as pandas has it.
        counts = [str(number) for number in range(len(numbers) + 1)]
        is_titled = any(squashed(cell) in _USUAL_HEADINGS for cell in filled)
        return len(numbers) > 1 and (
            numbers == counts[:-1] or (numbers == counts[1:] and is_titled)
        )
    return len(filled) > 1 and not any(map(looks_like_dice, filled))


def _series(header: Sequence[str]) -> dict[str, list[int]]:
    """Group the columns whose headings differ only in a last number or letter, by their stem."""
    series: dict[str, list[int]] = {}
    for at, key in enumerate(map(squashed, header)):
        if numbered := re.fullmatch(r"(\D*)\d\d?|(die|dice|)[a-h]", key):
            series.setdefault(numbered[1] or numbered[2] or "", []).append(at)
    return series


def _cells_and_runs(row: list[str]) -> list[Columns]:
    groups = groupby(range(len(row)), lambda at: roll_text([row[at]]).isdigit())
    runs = [tuple(run) for are_numbers, run in groups if are_numbers]
    return [(at,) for at in range(len(row))] + [run for run in runs if len(run) > 1]


def series_in(headings: Sequence[str]) -> Columns:
    """Find the headings that count off dice from the start, as A, B and C do, however few."""
    keys = list(map(squashed, headings))
    for stem, members in _series(keys).items():
        if [keys[at].removeprefix(stem) for at in members[:3]] in (list("abc"), list("123")):
            # pandas heads repeated columns x, x.1, x.2 and so on.
            return tuple(at for at, key in enumerate(keys) if at in members or key == stem)
    return ()


def is_surely_header(cells: Sequence[str], dice_at: Columns) -> bool:
    """Say whether the cells hold a usual heading, or count off or letter the dice."""
    for at, cell in enumerate(cells):
        # "Player name" is a heading, but "Player 1" is a label and "bad roll" is a remark.
        words = [squashed(cell)] if at in dice_at else _words(cell)[-1:]
        if any(word in _NOT_DICE + _WHOLE_ROLL and (word != "no" or at == 0) for word in words):
            return True
    keys = [squashed(cells[at]) for at in dice_at]
    are_initials = len(set(keys)) == len(keys) > 1 and all(len(key) == 1 for key in keys)
    return are_initials or bool(series_in(keys) or kinds_stated(keys))


def _words(heading: str) -> list[str]:
    """Cut a heading such as Player name, player_name or PlayerName into its words."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).casefold())


def headed_as_dice(header: Sequence[str], run: Columns) -> Columns:
    """Narrow a run of numbers by its headings, as under A, B, C, D and Total."""
    series = tuple(run[at] for at in series_in([header[at] for at in run]))
    return series or tuple(at for at in run if not is_not_dice(header[at])) or run


def further_dice(header: Sequence[str], dice_at: Columns) -> Columns:
    """Find the columns that are headed as dice beyond the chosen ones, as Die 6 is."""
    found = [re.match(r"(?:die|dice|d)(\d+)", squashed(heading)) for heading in header]
    numbers = {at: each[1] for at, each in enumerate(found) if each}
    taken = {numbers[at] for at in dice_at if at in numbers}
    numbered = [at for at, number in numbers.items() if taken and number not in taken]
    worded = [
        at
        for at, heading in enumerate(header)
        if at not in dice_at and at not in numbers and _names_another_die(heading, len(dice_at))
    ]
    return (*numbered, *worded)


def _names_another_die(heading: str, dice_columns: int) -> bool:
    """Say whether the heading adds a die. Beside a whole roll, Red die may only repeat one."""
    words = set(_words(heading))
    if words & _ABOUT_DICE or not words & {"die", "dice"}:
        return False
    return bool(words & _ONE_MORE) or ("die" in words and dice_columns > 1)


def kinds_stated(headings: Sequence[str]) -> str:
    """Write headings such as d4, d6 and d8 as a sum of dice, unless they only count the dice."""
    keys = list(map(squashed, headings))
    are_kinds = len(keys) > 1 and all(re.fullmatch(f"d{USUAL_SIDES}", key) for key in keys)
    return "+".join(keys) if are_kinds else ""


class ColumnFinder:
    """A column finder locates the dice in a table. `wanted` holds what --columns gave."""

    def __init__(self, ruleset: Ruleset, wanted: Sequence[str]) -> None:
        self.ruleset = ruleset
        self.wanted = wanted
        self.wanted_headings = {squashed(name) for name in wanted if not name.isdigit()}

    def roll_error(self, text: str) -> BadInput | None:
        """Say why the text is no roll, if it is none."""
        try:
            self.ruleset.read_roll(text)
        except BadInput as error:
            return error
        return None

    def is_roll(self, text: str) -> bool:
        return self.roll_error(text) is None

    def has_too_many(self, cells: Sequence[str]) -> bool:
        """Say whether the cells are dice, but more than the rules have."""
        text = roll_text(cells)
        many = len(re.findall(r"\d+", text)) > len(self.ruleset.dice_names)
        return many and isinstance(self.roll_error(text), WrongDice)

    def needed_and_spare(self, header: Sequence[str], dice_at: Columns) -> tuple[Columns, Columns]:
        """Part the columns headed as dice into those that the rules need and those beyond them."""
        further = further_dice(header, dice_at)
        if further or not header or not self.has_too_many(["1"] * len(dice_at)):
            return dice_at, further
        in_order = sorted(dice_at, key=lambda at: (len(key := squashed(header[at])), key))
        count = len(self.ruleset.dice_names)
        return tuple(in_order[:count]), tuple(in_order[count:])

    def holds_roll(self, row: list[str], columns: Columns) -> bool:
        return max(columns) < len(row) and self.is_roll(roll_text([row[at] for at in columns]))

    def may_hold_roll(self, row: list[str]) -> bool:
        """Say whether some choice of columns could make the row a roll."""
        numbers = sum(roll_text([cell]).isdigit() for cell in row)
        return numbers >= len(self.ruleset.dice_names) or bool(self.by_content(row))

    def by_request(self, header: Sequence[str]) -> Columns:
        keys, found = list(map(squashed, header)), []
        for name in self.wanted:
            if re.fullmatch(r"[1-9][0-9]{0,3}", name):
                found.append(int(name) - 1)
            elif squashed(name) in keys:
                found.append(keys.index(squashed(name)))
            else:
                hint = suggestion(name, header[:20]) if header else ""
                raise BadInput(f"--columns: there is no column {quoted(name)}", hint)
        return tuple(found)

    def by_heading(self, header: Sequence[str]) -> list[Columns]:
        keys, names = list(map(squashed, header)), self.ruleset.dice_names
        # A die that shows several faces may have a column for each: d4a, d4b, d4c.
        own = [
            [at for at, key in enumerate(keys) if key == name]
            or [at for at, key in enumerate(keys) if key[:-1] == name and key not in names]
            for name in names
        ]
        found = [tuple(at for each in own for at in each)] if all(own) else []
        for stem, columns in _series(header).items():
            if found and set(found[0]) < set(columns):
                # With two choices in one series, the first row would decide how the others read.
                if f"{stem}0" in keys:
                    found[0] = tuple(columns)
            elif len(columns) >= len(names) or (len(columns) > 1 and stem in _DIE_STEMS):
                found.append(tuple(columns))
        return found + [(keys.index(key),) for key in _WHOLE_ROLL if key in keys]

    def choose(self, header: list[str], row: list[str], among: list[Columns]) -> Columns | None:
        """Find the first columns that hold dice. Too many dice are no reason to look elsewhere."""
        for columns in among:
            if self.holds_roll(row, columns) or (
                header
                and _series([header[at] for at in columns]).keys() & _DIE_STEMS
                and self.has_too_many([row[at] for at in columns])
            ):
                return columns
        return None

    def by_content(self, row: list[str]) -> list[Columns]:
        """Find the cells and the unbroken runs of numbers that are rolls."""
        return [columns for columns in _cells_and_runs(row) if self.holds_roll(row, columns)]

    def too_many_error(self, row: list[str]) -> BadInput | None:
        """Give the error for a cell or a run of numbers that holds too many dice, if one does."""
        for columns in _cells_and_runs(row):
            if self.has_too_many(cells := [row[at] for at in columns]):
                return self.roll_error(roll_text(cells))
        return None
