"""Which columns of a table hold the dice, judged by their headings or by their cells."""

import re
from collections.abc import Sequence

from yakcli.core.errors import BadInput
from yakcli.core.protocol import Ruleset
from yakcli.core.text import quoted, squashed, suggestion

Columns = tuple[int, ...]

_WHOLE_ROLL = ("dice", "rolls", "roll", "throw", "throws", "faces", "diceroll")
_USUAL_HEADINGS = ("player", "name", "who", "id", "no", "game", "round", "turn", "date", "roll")
_DATES = r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}|\d\d?:\d\d(:\d\d)?|\b(19|20)\d\d\b"
_DRESSED = r"^=|^(\d+)(?:[.,]0+)?(?:[eE]\+0+)?$"


def names_the_roll(heading: str) -> bool:
    return squashed(heading) in _WHOLE_ROLL


def roll_text(cells: Sequence[str]) -> str:
    """The cells as one roll, less what spreadsheets add: 3.0, 3,00, 3E+00 and ="11531"."""
    text = " ".join(cells)
    if "." in text or ",0" in text or "=" in text or "+" in text:
        text = " ".join(re.sub(_DRESSED, r"\1", cell.strip()) for cell in cells)
    return text


def looks_like_dice(text: str) -> bool:
    """Whether text that is no roll is more likely a mistyped one than a title or a heading."""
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


class ColumnFinder:
    """The finder of dice columns. `wanted` are those that the user gave, by heading or number."""

    def __init__(self, ruleset: Ruleset, wanted: Sequence[str]) -> None:
        self.ruleset = ruleset
        self.wanted = wanted
        self.wanted_headings = {squashed(name) for name in wanted if not name.isdigit()}

    def is_roll(self, text: str) -> bool:
        try:
            self.ruleset.read_roll(text)
        except BadInput:
            return False
        return True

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
                hint = f"; {suggestion(name, header[:20])}" if header else ""
                raise BadInput(f"--columns: there is no column {quoted(name)}{hint}")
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

    def by_content(self, row: list[str]) -> list[Columns]:
        """The cells that are a roll by themselves, and the unbroken runs of numbers that are."""
        runs: list[Columns] = [()]
        for at, cell in enumerate(row):
            runs[-1:] = [(*runs[-1], at)] if roll_text([cell]).isdigit() else [runs[-1], ()]
        cells = [(at,) for at in range(len(row))]
        return [c for c in (*cells, *(r for r in runs if len(r) > 1)) if self.holds_roll(row, c)]
