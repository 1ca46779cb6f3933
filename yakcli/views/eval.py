"""The output of `yak eval` is scored rolls, one a line, as text, JSON or CSV."""

from collections.abc import Callable, Iterable
from typing import Any

import msgspec

from yakcli.core.dice import LONGEST_CACHED, Dice
from yakcli.core.errors import BadInput
from yakcli.core.family import RollScore, Ruleset
from yakcli.core.text import joined, printable
from yakcli.tables.rolls import RollRow
from yakcli.views.report import Form, csv_line

# Files repeat their rolls, so results are kept by roll and by its text, within these bounds.
_MOST_ROLLS = 50_000
_TEXT_BYTES, _BYTES_AN_ENTRY = 16_000_000, 90


class RollWriter:
    def __init__(
        self,
        ruleset: Ruleset,
        score: Callable[[Dice], RollScore],
        form: Form,
        trick: str | None,
        bare: bool,
    ) -> None:
        self._ruleset, self._score = ruleset, score
        self._form = form
        self._trick = trick
        self._bare = bare or trick is not None
        self._carried: list[str] | None = None
        self._results: dict[Dice, str] = {}
        self.dropped: set[str] = set()  # Keys that came too late for the CSV header.

    @property
    def has_scored(self) -> bool:
        return bool(self._results)

    def write_all(
        self,
        rows: Iterable[RollRow],
        write: Callable[[str], object],
        complain: Callable[[str], None],
    ) -> bool:
        """Write every row, and tell whether all of them could be scored."""
        results: dict[str, str] = {}
        all_good, simple, room = True, self._form != "csv", _TEXT_BYTES
        for number, text, carried in rows:
            try:
                if isinstance(text, BadInput):
                    raise text
                result = results.get(text)
                if result is None:
                    result = self._result(self._ruleset.read_roll(text))
                    if room > 0 and len(text) <= LONGEST_CACHED:
                        results[text] = result
                        room -= len(text) + _BYTES_AN_ENTRY
            except BadInput as error:
                complain(f"line {number}: {error}")
                all_good = False
                continue
            write(result if simple and not carried else self._beside(carried or {}, result))
        return all_good

    def line(self, dice: Dice) -> str:
        return self._beside({}, self._result(dice))

    def _result(self, dice: Dice) -> str:
        result = self._results.get(dice)
        if result is None:
            result = self._render(dice)
            if len(self._results) < _MOST_ROLLS:
                self._results[dice] = result
        return result

    def _render(self, dice: Dice) -> str:
        worth = self._score(dice)
        points = worth.points if self._trick is None else dict(worth.parts).get(self._trick, 0)
        if self._form == "csv":
            return csv_line([joined(dice), *([points] if self._bare else worth.cells)])
        if self._bare:
            return f"{points}\n"
        if self._form == "json":
            return msgspec.json.encode(worth.json).decode() + "\n"
        parts = [f"{label} {each}" for label, each in worth.parts]
        if worth.adds_up:
            return f"{joined(dice)}\t{points}\t{' + '.join(parts)}\n"
        return f"{joined(dice)}\t{', '.join(parts) or 'nothing'}\n"

    def _beside(self, carried: dict[str, Any], result: str) -> str:
        """Return the result with the values that stood beside its dice."""
        if self._form == "csv":
            header = ""
            if self._carried is None:
                self._carried = list(carried)
                scores = [self._trick or "points"] if self._bare else self._ruleset.score_columns
                ours = ["dice", *scores]
                header = csv_line([*(f"input_{n}" if n in ours else n for n in carried), *ours])
            if list(carried) != self._carried and len(self.dropped) < 10:
                self.dropped.update(carried.keys() - self._carried)
            cells = csv_line([_flat(carried.get(name, "")) for name in self._carried])
            return f"{header}{cells[:-1]},{result}" if self._carried else header + result
        if self._bare or not carried:
            return result
        if self._form == "json":
            return f'{result[:-2]},"columns":{msgspec.json.encode(carried).decode()}}}\n'
        return "\t".join([*(printable(_flat(value)) for value in carried.values()), result])


def listing(score: RollScore) -> str:
    """Lay one roll's score out for a person, a part a line."""
    rows = [*score.parts, ("total", score.points)] if score.adds_up else score.parts
    width = max((len(label) for label, _ in rows), default=0)
    lines = [f"{label:<{width}} {points:>4}" for label, points in rows]
    return "\n".join(lines) or "no trick is achieved"


def _flat(value: object) -> str:
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()
