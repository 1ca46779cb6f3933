"""Reading past games from a spreadsheet of scores. Nothing here knows any rules.

Every row becomes part of a game, or an error, or a note that says why it was left out.
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from io import BufferedIOBase
from typing import NamedTuple

from msgspec import Struct

from yakcli.core import limits
from yakcli.core.errors import BadInput
from yakcli.core.text import check_names, normalize_name, quoted
from yakcli.tables.dates import DateOrder, date_order_of, read_date
from yakcli.tables.reader import read_sheets
from yakcli.tables.score_columns import (
    Layout,
    Row,
    Table,
    is_blank,
    is_summary,
    read_points,
    read_table,
)

_CROSSES = {"x", "×", "✗", "/", "-", "–", "—"}
_NOT_BOXES = {"winner", "note", "notes", "comment", "comments", "average", "place", "rank", "date"}


class Score(NamedTuple):
    """One number of a sheet: a player's total, or the points in one `category` of their card."""

    place: str  # As in "row 7".
    player: str
    points: int | None  # None for an empty box.
    category: str = ""
    round: int = 1


class SheetGame(Struct):
    """The scores of one game, and what the sheet says about it."""

    date: str | None  # ISO 8601.
    label: str  # The sheet's own name or number for the game.
    rules: str
    variant: str
    scores: list[Score]


class ScoreSheet(Struct):
    """All that one file holds."""

    layouts: list[Layout] = []
    games: list[SheetGame] = []
    ignored_columns: list[str] = []
    notes: list[str] = []
    errors: list[str] = []


class _Entry(NamedTuple):
    """The scores of one row, with its cells that tell which game they belong to."""

    game: str
    about: SheetGame


def read_scores(
    source: BufferedIOBase, order: DateOrder | None = None, ignore: Collection[str] = ()
) -> ScoreSheet:
    """Read a text file or a workbook. Its sheets with no table are skipped, if any has one."""
    found = ScoreSheet()
    try:
        tables = _tables(source, ignore, found)
        cells = (table.cell(row, "date") for table in tables.values() for row in table.rows)
        order = order or date_order_of(set(cells))
    except BadInput as error:
        found.errors.append(str(error))
        return found
    for sheet, table in tables.items():
        found.games += _TableReader(table, sheet, order, found).games()
    found.layouts = list(dict.fromkeys(table.layout for table in tables.values()))
    ignored = (heading for table in tables.values() for heading in table.ignored)
    found.ignored_columns = list(dict.fromkeys(ignored))
    if not found.games and not found.errors:
        found.errors.append("it holds no game")
    return found


def _tables(source: BufferedIOBase, ignore: Collection[str], found: ScoreSheet) -> dict[str, Table]:
    """Return each table by the words that name its sheet, which are none if it is the only one."""
    sheets, tables, failures = read_sheets(source, found.notes.append), {}, []
    for sheet in sheets:
        name = f" of sheet {quoted(sheet.name)}" if len(sheets) > 1 else ""
        try:
            tables[name] = read_table(sheet, ignore)
        except BadInput as error:
            failures.append((sheet.name, error))
    if not tables:
        raise failures[0][1] if failures else BadInput("it is empty")
    found.notes += [f"sheet {quoted(name)} is left out: {why.message}" for name, why in failures]
    return tables


class _TableReader:
    """A reader of one table, which adds its errors and notes to `found`."""

    def __init__(self, table: Table, sheet: str, order: DateOrder, found: ScoreSheet) -> None:
        self._table, self._sheet, self._order, self._found = table, sheet, order, found
        found.errors += [f"row {number}{sheet}: {error}" for number, error in table.errors]

    @contextmanager
    def _noting_errors(self, place: str) -> Iterator[None]:
        try:
            yield
        except BadInput as error:
            self._found.errors.append(f"{place}: {error}")

    def games(self) -> list[SheetGame]:
        entries, table = [], self._table
        for row in table.rows:
            place = f"row {row.number}{self._sheet}"
            if reason := self._why_left_out(row):
                self._found.notes.append(f"{place} is left out: {reason}")
            else:
                entries.append(self._read_row(row, place))
        if self._found.errors:  # Rows that are missing would only bring further errors.
            return []
        if table.layout == "games":
            games = [entry.about for entry in entries]
        else:
            games = [game for rows in _by_game(entries) for game in self._split(rows)]
        for game in games:
            with self._noting_errors(game.scores[0].place):
                _check_players(game)
        return _in_order_of_play(games)

    def _why_left_out(self, row: Row) -> str | None:
        table = self._table
        if list(map(str.casefold, row.cells)) == list(map(str.casefold, table.header)):
            return "it repeats the headings"
        scores = table.players or [table.roles["score"]]
        names = [table.cell(row, role) for role in ("date", "game")]
        if not any(names):
            names = [cell for n, cell in enumerate(row.cells) if n not in table.players][:1]
        names = [name for name in names if is_summary(name) or name.lower() in ("max", "min")]
        if is_summary(player := table.cell(row, "player")):
            names.append(player)
        if category := table.cell(row, "category"):
            names = [name for name in names if name not in (category, player) or is_summary(player)]
            names += [category] if normalize_name(category) in _NOT_BOXES else []
        elif "player" in table.roles:
            names = [name for name in names if name != player or is_summary(name)]
        if names:
            return f"it is headed {quoted(names[0])}"
        if not category and all(is_blank(row.cells[column]) for column in scores):
            return f"it has no score ({quoted(next(filter(None, row.cells)))})"
        if row is table.rows[-1] and self._sums_the_others(row):
            return "it is the sum of the rows above"
        return None

    def _sums_the_others(self, last: Row) -> bool:
        table, rows = self._table, self._table.rows[:-1]
        if table.layout != "games" or len(rows) < 2 or table.cell(last, "date"):
            return False
        return all(
            last.cells[n] == str(sum(int(row.cells[n]) for row in rows if row.cells[n].isdecimal()))
            for n in table.players
        )

    def _read_row(self, row: Row, place: str) -> _Entry:
        """Read each cell by itself, so that one error does not hide another."""
        table, date, round_ = self._table, None, 1
        with self._noting_errors(place):
            if not is_blank(written := table.cell(row, "date")):
                date = read_date(written, self._order)
        with self._noting_errors(place):
            round_ = read_points(table.cell(row, "round") or "1")
        category, scores = table.cell(row, "category"), []
        if "category" in table.roles and not category:
            self._found.errors.append(f"{place}: it has a score, but names no box")
        columns = [(table.header[column], column) for column in table.players]
        for player, column in columns or [(table.cell(row, "player"), table.roles["score"])]:
            cell = row.cells[column]
            with self._noting_errors(f"{place}, {quoted(player)}" if player else place):
                if category and cell.casefold() in _CROSSES:
                    scores.append(Score(place, player, 0, category, round_))
                elif not is_blank(cell):
                    scores.append(Score(place, player, read_points(cell), category, round_))
                elif category and not table.players:
                    scores.append(Score(place, player, None, category, round_))
        label, rules, variant = (table.cell(row, role) for role in ("label", "rules", "variant"))
        game = table.cell(row, "game")
        return _Entry(
            "" if is_blank(game) else game, SheetGame(date, label, rules, variant, scores)
        )

    def _split(self, entries: Sequence[_Entry]) -> list[SheetGame]:
        """Make games of the rows of one date and number. Without a number they may be several."""
        rows = [(entry.about, score) for entry in entries for score in entry.about.scores]
        rows = list(_with_players_filled_down(rows, "category" in self._table.roles))
        has_number = any(character.isdigit() for character in entries[0].game)
        numbers = [0] * len(rows) if has_number else _game_numbers([score for _, score in rows])
        if numbers is None:
            self._found.errors.append(
                f"{rows[0][1].place}: it is not clear which of the rows from here on are one game; "
                "add a column Game"
            )
            return []
        games: dict[int, SheetGame] = {}
        for number, (about, score) in zip(numbers, rows, strict=True):
            game = games.setdefault(number, SheetGame(None, "", about.rules, about.variant, []))
            game.date, game.label = game.date or about.date, game.label or about.label
            game.scores.append(score)
        return list(games.values())


def _by_game(entries: Sequence[_Entry]) -> list[list[_Entry]]:
    """Group rows by date and number. A row that has neither goes with the row above it."""
    groups: dict[tuple[str | None, str], list[_Entry]] = defaultdict(list)
    dates: dict[str, str | None] = {}  # The latest of each number, which may recur on other days.
    date, game = None, ""
    for entry in entries:
        if entry.about.date or entry.game:
            game = entry.game.casefold()
            date = dates[game] = entry.about.date or dates.get(game)
        groups[date, game].append(entry)
    return list(groups.values())


def _with_players_filled_down(
    rows: Sequence[tuple[SheetGame, Score]], has_boxes: bool
) -> Iterator[tuple[SheetGame, Score]]:
    """Give a card's rows the player that its first row names, and each player one spelling."""
    spellings: dict[str, str] = {}
    player = ""
    for about, score in rows:
        if has_boxes:
            player = score.player or player
            key = unicodedata.normalize("NFKC", player).casefold().rstrip(".:")
            score = score._replace(player=spellings.setdefault(key, player))
        yield about, score


def _game_numbers(scores: Sequence[Score]) -> list[int] | None:
    """Tell the games of one date apart by where a player recurs, or return None if that is unclear.

    It is clear if everyone played every game, or if the same player is first in each.
    """
    lines = [(score.player, score.category.casefold(), score.round) for score in scores]
    seen: Counter[tuple[str, str, int]] = Counter()
    occurrences = []
    for line in lines:
        occurrences.append(seen[line])
        seen[line] += 1
    if len(set(seen.values())) <= 1:
        return occurrences
    games: list[list[tuple[str, str, int]]] = [[]]
    for line in lines:
        if line in games[-1]:
            games.append([])
        games[-1].append(line)
    if all(game[0] == lines[0] and len(game) > 1 for game in games):
        return [number for number, game in enumerate(games) for _ in game]
    return None


def _check_players(game: SheetGame) -> None:
    if any(not score.player for score in game.scores):
        raise BadInput("a score has no player's name")
    names = [score.player for score in game.scores]
    if game.scores[0].category:
        names = list(dict.fromkeys(names))
    check_names(names)
    if len(names) > limits.MAX_PLAYERS:
        raise BadInput(f"its game has {len(names)} players, and the limit is {limits.MAX_PLAYERS}")


def _in_order_of_play(games: list[SheetGame]) -> list[SheetGame]:
    """Put the games of one date in the order in which they were played, as far as that shows."""
    if all(game.label.isdecimal() for game in games):
        return sorted(games, key=lambda game: (len(game.label), game.label))
    dates = [game.date for game in games if game.date]
    is_newest_first = dates != sorted(dates) and dates == sorted(dates, reverse=True)
    return games[::-1] if is_newest_first else games
