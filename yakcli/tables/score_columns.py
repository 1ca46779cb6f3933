"""Finding the table in a sheet of past scores, and what each of its columns holds."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from itertools import islice
from typing import Literal

from msgspec import Struct

from yakcli.core import limits
from yakcli.core.errors import BadInput
from yakcli.core.text import listed, normalize_name, quoted
from yakcli.games.headings import TOTAL, heading_key
from yakcli.tables.dates import looks_like_a_date
from yakcli.tables.dice_columns import is_placeholder
from yakcli.tables.reader import Line, Sheet, Splitter, aligned_headers, is_border

# "games" has a row for each game, "players" for each player and game, and "boxes" for each box.
# "card" is a paper card: a row for each box, and a column for each player.
Layout = Literal["games", "players", "boxes", "card"]

# Patterns for the `heading_key` of a column.
_ROLES = {
    "date": r"(game)?date(played|time|andtime)?|played(on|at)?|when|timestamp",
    "game": r"(game|match)(no|nr|num|number|id)?|no|nr|num|number|id",
    "round": r"round(no|nr|number)?",
    "player": r"(player|person)s?(name)?|name|who",
    "category": r"category|box|trick|combination|combo|field",
    "score": r"score|points|pts|value",
    "total": TOTAL,
    "rules": r"rules|ruleset",
    "variant": r"variant",
    "label": r"label",
}
# A column or a row with one of these words in its heading is about the games.
_SUMMARY_WORD = re.compile(
    r"(grand|sub)?totals?|sums?|summary|overall|averages?|avg|means?|median|best|pb|worst|record"
    r"|high(est)?|low(est)?|maximum|minimum|top|winners?|winning|wins?|won|losers?|losing|losses"
    r"|margin|diff(erence)?|count|played|games|stats|standings|(yahtzee|yakzee|yatzy)s"
    r"|notes?|comments?|remarks?|memo"
)
# These may be names too, so they need more evidence.
_ALSO_NAMES = {"max", "min", "win", "won", "low", "best", "memo", "sum", "top"}
_SCORE_SUFFIX = re.compile(r"(?i)(?:['’]s)?[ _]+\(?(?:score|total|points|pts)\)?$")
_NOT_A_PLAYER = re.compile(
    r"year|month|week|(week)?day|time|duration|minutes|place|rank|location|venue|rounds|index|row"
    r"|unnamed\d+|(num|number|no)(of)?players"
)
_NUMBERED = re.compile(r"(game|match|round|score|points|total)\d+")
_EXPORT = {"number", "date", "rules", "variant"}  # The headings of `yak history --csv`.
_MAX_LINES_ABOVE_HEADER = 50
_HINT = "start the table with headings such as Date,Ann,Bob or date,player,total"


class Row(Struct):
    number: int
    cells: list[str]  # As many as the table has columns.


class Table(Struct):
    """The rows under a header, and the meaning of its columns."""

    layout: Layout
    header: list[str]
    rows: list[Row]
    roles: dict[str, int]  # The column of each of `_ROLES` that the layout uses.
    players: list[int]  # The columns of players, in the layouts that have them.
    errors: list[tuple[int, str]]  # Of rows that could not be split into cells.

    def cell(self, row: Row, role: str) -> str:
        """Return a row's cell, with full-width letters made plain unless it is a name."""
        text = row.cells[self.roles[role]] if role in self.roles else ""
        return text if role == "player" else unicodedata.normalize("NFKC", text)

    @property
    def ignored(self) -> list[str]:
        """The headings of the columns that have content, but are not read."""
        used = {*self.roles.values(), *self.players}
        return [
            heading or f"column {column + 1}"
            for column, heading in enumerate(self.header)
            if column not in used and any(row.cells[column] for row in self.rows)
        ]


def clean(cell: str) -> str:
    """Return a cell's text without spare spaces, or the marks that make a spreadsheet keep text."""
    text = " ".join(unicodedata.normalize("NFC", cell).replace("\u200b", "").split())
    return re.sub(r"""^="(.*)"$|^'(?=[-=+@\d])""", r"\1", text) if text[:1] in "='" else text


def is_blank(cell: str) -> bool:
    return not cell or (not cell.isdecimal() and (is_placeholder(cell) or cell.lower() == "dnp"))


def is_summary(cell: str) -> bool:
    """Tell whether a heading is one such as Average, "March total" or "Win %"."""
    words = re.findall(r"[^\W\d_]+", cell.casefold())
    return any(_SUMMARY_WORD.fullmatch(word) or word in _ALSO_NAMES for word in words)


def is_no_name(cell: str) -> bool:
    """Tell whether a cell that should name a player is a summary's heading instead."""
    words = re.findall(r"[^\W\d_]+", cell.casefold())
    if not any(word in ("score", "points") for word in words):
        words = [word for word in words if word not in _ALSO_NAMES]
    return any(map(_SUMMARY_WORD.fullmatch, words)) or cell.casefold() in ("sum", "best", "won")


def player_in(heading: str) -> str:
    """Return the name in a heading such as "Ann" or "Ann's score"."""
    return _SCORE_SUFFIX.sub("", heading)


def read_points(cell: str) -> int:
    """Read a whole number of points, which a spreadsheet may have written as 245.0 or 1,245."""
    text = unicodedata.normalize("NFKC", cell).casefold()
    text = re.sub(r"^\+|\s*(pts?\.?|points?|\*)$", "", text)
    if re.fullmatch(r"[1-9][.,]000", text):
        raise BadInput(f"{quoted(cell)} could be {text[0]} or {text[0]}000")
    if re.fullmatch(r"[1-9]\d?([,.'’ ])\d{3}", text) and not text.endswith((".000", ",000")):
        text = re.sub(r"\D", "", text)
    if re.fullmatch(r"\d{1,10}([.,]\d{0,20})?(e[-+]?\d\d?)?", text):
        number = Decimal(text.replace(",", "."))
        if number <= limits.MAX_TOTAL and number == int(number):
            return int(number)
    raise BadInput(f"{quoted(cell)} is not a whole number of points")


def _key(heading: str) -> str:
    return "no" if heading == "#" else heading_key(heading)


def _role_of(heading: str) -> str | None:
    key = _key(heading)
    return next((role for role, pattern in _ROLES.items() if re.fullmatch(pattern, key)), None)


def _starts_with_digit(cell: str) -> bool:
    return bool(re.match(r"[-+]?\d", cell))


def read_table(sheet: Sheet, ignore: Collection[str]) -> Table:
    """Find a sheet's table, below any title, and leave out the columns named in `ignore`."""
    lines = list(islice(sheet, _MAX_LINES_ABOVE_HEADER))
    lines = [line for line in lines if line[1].strip()]
    candidates = list(_possible_headers(sheet, lines))
    if not candidates:
        raise BadInput("it has no row of headings with scores below it", _HINT)
    # A title can look like a header, but the real one is nearer to the scores and no narrower.
    place, splitter, header = max(
        candidates,
        key=lambda found: (sum(map(bool, found[2])), any(map(_role_of, found[2])), found[0]),
    )
    sheet.put_back(lines[place + 1 :])
    rows, errors = [], []
    for number, _, cells in sheet.rows(splitter):
        if isinstance(cells, BadInput):
            errors.append((number, str(cells)))
        elif any(cleaned := list(map(clean, cells))):
            rows.append(Row(number, cleaned))
    width = max([len(header), *(len(row.cells) for row in rows)])
    for cells in (header, *(row.cells for row in rows)):
        cells += [""] * (width - len(cells))
    table = Table("games", header, rows, {}, [], errors)
    _join_date_parts(table)
    unwanted = set(map(normalize_name, ignore))
    _assign_columns(
        table, [n for n, name in enumerate(header) if normalize_name(name) not in unwanted]
    )
    return table


def _join_date_parts(table: Table) -> None:
    """Turn the columns Year, Month and Day into one of dates."""
    keys = list(map(_key, table.header))
    if {"year", "month", "day"} <= set(keys) and "date" not in keys:
        year, month, day = map(keys.index, ("year", "month", "day"))
        table.header[year] = "Date"
        for row in table.rows:
            row.cells[year] = " ".join(row.cells[part] for part in (year, month, day)).strip()
            row.cells[month] = row.cells[day] = ""


def _possible_headers(
    sheet: Sheet, lines: Sequence[Line]
) -> Iterator[tuple[int, Splitter, list[str]]]:
    """Yield the lines of nothing but words that come before the first row of the table."""
    texts = [(place, text) for place, (_, text) in enumerate(lines) if not is_border(text)]
    for index, (place, text) in enumerate(texts):
        below = [later for _, later in texts[index + 1 :]]
        ways: Sequence[tuple[Splitter, list[str]]] = sheet.ways_to_split(text)
        if not ways and below:
            ways = list(aligned_headers(text, below[0]))[:1]
        for splitter, raw in ways:
            cells = list(map(clean, raw))
            words = list(filter(None, cells))
            if len(words) < 2 or not all(re.search(r"[^\d\s.,/:+-]", word) for word in words):
                continue
            if any(map(looks_like_a_date, words)):
                continue
            rows = [list(map(clean, splitter.cells(later))) for later in below]
            has_scores = [
                sum(map(bool, row)) > 1 and any(map(_starts_with_digit, row)) for row in rows
            ]
            if any(has_scores):
                yield place, splitter, cells
                if has_scores[0] and (any(map(_role_of, words)) or all(has_scores[:3])):
                    return


def _assign_columns(table: Table, columns: list[int]) -> None:
    header, roles = table.header, table.roles
    for column in columns:
        if role := _role_of(header[column]):
            roles.setdefault(role, column)
    others = [column for column in columns if not _role_of(header[column])]
    if numbered := [header[n] for n in others if _NUMBERED.fullmatch(_key(header[n]))]:
        raise BadInput(
            f"columns such as {quoted(numbered[0])} are not a layout that yak reads", _HINT
        )
    _find_by_content(table, others)
    others = [column for column in others if column not in roles.values()]
    if "category" not in roles and "round" in roles:
        roles.setdefault("game", roles.pop("round"))
    if "label" not in roles and "game" in roles and not set(map(_key, header)) >= _EXPORT:
        roles["label"] = roles["game"]
    scores = [roles.pop(role) for role in ("score", "total") if role in roles]
    if "player" in roles and scores:
        table.layout = "boxes" if "category" in roles else "players"
        if table.layout == "players" and len(scores) > 1:
            names = listed((quoted(header[column]) for column in scores), "or")
            raise BadInput(f"the totals could be in {names}", "name the other with --ignore")
        roles["score"] = scores[0]
        return
    table.layout = "card" if "category" in roles else "games"
    if "player" in roles and _key(heading := header[roles.pop("player")]) != "players":
        raise BadInput(f"it has a column {quoted(heading)}, but none of totals", _HINT)
    table.players = _player_columns(table, others)
    if not table.players:
        raise BadInput("no column holds a player's scores", _HINT)


def _values(table: Table, column: int) -> list[str]:
    """Return a column's cells, except empty ones and those of rows that sum the others up."""
    cells = (row.cells[column] for row in table.rows if not is_summary(row.cells[0]))
    return [cell for cell in cells if not is_blank(cell) and cell != table.header[column]]


def _find_by_content(table: Table, columns: Sequence[int]) -> None:
    """Recognize dates, games' numbers and boxes under a heading that does not name them."""
    for column in columns:
        if not (values := _values(table, column)):
            continue
        keys = set(map(normalize_name, values))
        counts_up = len(values) > 2 and values == [str(n + 1) for n in range(len(values))]
        if looks_like_a_date(values[0]):
            table.roles.setdefault("date", column)
        elif "chance" in keys or {"twos", "threes"} <= keys:
            table.roles.setdefault("category", column)
        elif counts_up or (column == 0 and (not table.header[0] or values == ["1", "2"])):
            table.roles.setdefault("game", column)


def _player_columns(table: Table, columns: Sequence[int]) -> list[int]:
    """Pick the columns with a number in them, except those that are about the game."""
    found = []
    for column in columns:
        heading, values = table.header[column], _values(table, column)
        if is_no_name(player_in(heading)) or _NOT_A_PLAYER.fullmatch(_key(heading)):
            continue
        # A remark such as "2 yahtzees!" is no score, while a slip such as "2O0" is an error.
        numbers = (cell for cell in values if not re.search(r"\s(?!pts?\b|points?\b)[^\W\d]", cell))
        if any(_starts_with_digit(cell) and not looks_like_a_date(cell) for cell in numbers):
            found.append(column)
    return [column for column in found if not _is_extreme(table, column, found)]


def _is_extreme(table: Table, column: int, players: Sequence[int]) -> bool:
    """Tell a column that has each game's highest or lowest total from a player named Max or Min."""
    if not (extreme := {"max": max, "min": min}.get(_key(table.header[column]))):
        return False
    rivals = [other for other in players if _key(table.header[other]) not in ("max", "min")]
    for row in table.rows:
        totals = [int(row.cells[other]) for other in rivals if row.cells[other].isdecimal()]
        if totals and not is_summary(row.cells[0]) and row.cells[column] != str(extreme(totals)):
            return False
    return len(rivals) > 1
