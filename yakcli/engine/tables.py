"""Tables of rolls: which columns hold the dice, and the rows."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from msgspec import Struct

from yakcli.core.errors import BadInput
from yakcli.core.protocol import Ruleset
from yakcli.core.text import counted, listed, quoted, spelt, squashed, suggestion
from yakcli.engine.lines import BLANK, TOO_LONG, TOO_LONG_MESSAGE

# A line's number, its dice as text (or why it has none), and the values that stood beside them.
Row = tuple[int, str | BadInput, dict[str, Any] | None]
Columns = tuple[int, ...]

_WHOLE_ROLL = ("dice", "rolls", "roll", "throw", "throws", "faces", "diceroll")
_USUAL_HEADINGS = ("player", "name", "who", "id", "no", "game", "round", "turn", "date", "roll")
_DATES = r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}|\d\d?:\d\d(:\d\d)?|\b(19|20)\d\d\b"
_DRESSED = r"^=|^(\d+)(?:[.,]0+)?(?:[eE]\+0+)?$"
_UNCLOSED = "a quotation mark is never closed"


class Table(Struct):
    delimiter: str
    header: list[str]  # Empty if there is none.
    width: int
    candidates: list[Columns]  # The first row that reads as a roll settles which.


def names_the_roll(heading: str) -> bool:
    return squashed(heading) in _WHOLE_ROLL


def roll_text(cells: Sequence[str]) -> str:
    """The cells as one roll, less what spreadsheets add: 3.0, 3,00, 3E+00 and ="11531"."""
    text = " ".join(cells)
    if "." in text or ",0" in text or "=" in text or "+" in text:
        text = " ".join(re.sub(_DRESSED, r"\1", cell.strip()) for cell in cells)
    return text


def _split(line: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def splits(line: str) -> list[tuple[str, list[str]]]:
    """The ways to cut a line into cells. Commas come last, as they also stand within cells."""
    return [(mark, _split(line, mark)) for mark in "\t;|," if mark in line]


def looks_like_dice(text: str) -> bool:
    """Whether text that is no roll is more likely a mistyped one than a title or a heading."""
    numbers = re.findall(r"\d+", re.sub(_DATES, "", text))
    return len(numbers) > 2 or len("".join(numbers)) > 3


def _could_be_header(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell]
    if numbers := [cell for cell in filled if cell.isdigit()]:
        # Dice may be headed 1 to 5, which is also a run, or 0 to 4, as pandas has it.
        counts = [str(number) for number in range(len(numbers) + 1)]
        is_titled = any(squashed(cell) in _USUAL_HEADINGS for cell in filled)
        return len(numbers) > 1 and (
            numbers == counts[:-1] or (numbers == counts[1:] and is_titled)
        )
    return len(filled) > 1 and not any(map(looks_like_dice, filled))


class TableReader:
    """`wanted` are the dice columns as the user gave them, by heading or by number."""

    def __init__(
        self, ruleset: Ruleset, wanted: Sequence[str], warn: Callable[[str], None]
    ) -> None:
        self._warn = warn
        self._ruleset = ruleset
        self._wanted = wanted
        self._wanted_headings = {squashed(name) for name in wanted if not name.isdigit()}

    def is_roll(self, text: str) -> bool:
        try:
            self._ruleset.read_roll(text)
        except BadInput:
            return False
        return True

    def from_header(self, line: str) -> Table | None:
        """The table under a header that says where the dice are."""
        for delimiter, header in splits(line):
            found = []
            if not self._wanted and _could_be_header(header) and not self.is_roll(line):
                found = self._by_heading(header)
            elif self._wanted_headings and self._wanted_headings <= set(map(squashed, header)):
                found = [self._by_request(header)]
            if found:
                return Table(delimiter, header, len(header), found)
        return None

    def from_row(self, lines: list[str]) -> tuple[Table, int] | None:
        """The table in which the last line is a roll, and the lines down to its header."""
        for delimiter, row in [] if self._wanted_headings else splits(lines[-1]):
            found = [self._by_request([])] if self._wanted else self._by_content(row)
            if len(found) != 1 or max(found[0]) >= len(row) or not self._holds_roll(row, found[0]):
                continue
            for top, line in enumerate(lines[:-1], 1):
                header = _split(line, delimiter)
                if len(header) == len(row) and _could_be_header(header):
                    if not self._wanted and any(
                        h and not c for h, c in zip(header, row, strict=True)
                    ):
                        taken = listed(quoted(header[at]) for at in found[0])
                        self._warn(f"the dice are taken from {taken}; if not, give --columns")
                    return Table(delimiter, header, len(row), found), top
            if self._wanted or not self.is_roll(lines[-1]):
                return Table(delimiter, [], len(row), found), 0
        return None

    def check_wanted(self, lines: list[str]) -> None:
        """Say which wanted heading is lacking from the likeliest header."""
        self._by_request(
            max((cells for line in lines for _, cells in splits(line)), key=len, default=[])
        )

    def _holds_roll(self, row: list[str], columns: Columns) -> bool:
        return self.is_roll(roll_text([row[at] for at in columns]))

    def _by_request(self, header: Sequence[str]) -> Columns:
        keys, found = list(map(squashed, header)), []
        for name in self._wanted:
            if re.fullmatch(r"[1-9][0-9]{0,3}", name):
                found.append(int(name) - 1)
            elif squashed(name) in keys:
                found.append(keys.index(squashed(name)))
            else:
                hint = f"; {suggestion(name, header[:20])}" if header else ""
                raise BadInput(f"--columns: there is no column {quoted(name)}{hint}")
        return tuple(found)

    def _by_heading(self, header: Sequence[str]) -> list[Columns]:
        keys, names = list(map(squashed, header)), self._ruleset.dice_names
        # A die that shows several faces may have a column for each: d4a, d4b, d4c.
        own = [
            [at for at, key in enumerate(keys) if key == name]
            or [at for at, key in enumerate(keys) if key[:-1] == name and key not in names]
            for name in names
        ]
        found = [tuple(at for each in own for at in each)] if all(own) else []
        series: dict[str, list[int]] = {}
        for at, key in enumerate(keys):
            if numbered := re.fullmatch(r"(\D*)\d\d?|(die|dice|)[a-h]", key):
                series.setdefault(numbered[1] or numbered[2] or "", []).append(at)
        found += [
            tuple(columns)
            for stem, columns in series.items()
            if len(columns) >= len(names) or (len(columns) > 1 and stem in ("d", "die", "dice"))
        ]
        return found + [(keys.index(key),) for key in _WHOLE_ROLL if key in keys]

    def _by_content(self, row: list[str]) -> list[Columns]:
        """The cells that are a roll by themselves, and the unbroken runs of numbers that are."""
        runs: list[Columns] = [()]
        for at, cell in enumerate(row):
            runs[-1:] = [(*runs[-1], at)] if roll_text([cell]).isdigit() else [runs[-1], ()]
        cells = [(at,) for at in range(len(row))]
        return [c for c in (*cells, *(r for r in runs if len(r) > 1)) if self._holds_roll(row, c)]

    def rows(self, table: Table, lines: Iterable[str], before: int) -> Iterator[Row]:
        reader = csv.reader(
            (line + "\n" for line in lines), delimiter=table.delimiter, skipinitialspace=True
        )
        candidates = table.candidates
        dice_at: Columns = ()
        while True:
            number = before + reader.line_num + 1
            try:
                row = next(reader)
            except StopIteration:
                return
            except csv.Error:
                yield number, BadInput(_UNCLOSED), None
                continue
            if not "".join(row).strip(BLANK) or row == table.header:
                continue
            if len(row) != table.width or max(candidates[0]) >= table.width:
                if misfit := self._misfit(table, row):
                    yield number, misfit, None
                    continue
                row += [""] * (table.width - len(row))
            if not dice_at or len(candidates) > 1:
                candidates = [c for c in candidates if self._holds_roll(row, c)][:1] or candidates
                dice_at = candidates[0]
                others = _other_columns(table, dice_at)
            yield number, roll_text([row[at] for at in dice_at]), {n: row[at] for n, at in others}

    def _misfit(self, table: Table, row: list[str]) -> str | BadInput | None:
        """What to make of a row with too few cells or too many; None if it only needs padding."""
        if row[0] == TOO_LONG:
            return BadInput(TOO_LONG_MESSAGE)
        line = table.delimiter.join(row)
        if not table.header and not self._wanted and self.is_roll(line):
            return line
        if "\n" in row[-1]:
            return BadInput(_UNCLOSED)
        if any(row[table.width :]) or len(row) <= max(table.candidates[0]):
            needed = max(table.width, max(table.candidates[0]) + 1)
            return BadInput(f"the row has {counted(len(row), 'cell')}, not {spelt(needed)}")
        return None


def _other_columns(table: Table, dice_at: Columns) -> list[tuple[str, int]]:
    others: dict[str, int] = {}
    for at, heading in enumerate(table.header or [""] * table.width):
        name = heading or f"column{at + 1}"
        if at not in dice_at:
            others[f"{name}_{at + 1}" if name in others else name] = at
    return list(others.items())
