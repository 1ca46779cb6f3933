"""Reading past games from a spreadsheet of scores. Nothing here knows any rules.

Every row becomes part of a game, or an error, or a note that says why it was left out.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import date as calendar_date
from io import BufferedIOBase
from itertools import groupby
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
    is_no_name,
    is_summary,
    player_in,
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
    sheets, tables, failures = read_sheets(source, found.notes.append, fills_merged=True), {}, []
    for sheet in sheets:
        name = f" of sheet {quoted(sheet.name)}" if len(sheets) > 1 else ""
        try:
            tables[name] = read_table(sheet, ignore)
        except BadInput as error:
            failures.append((sheet.name, error))
    if not tables:
        raise failures[0][1] if failures else BadInput("it is empty")
    if any(table.roles.keys() & {"date", "game"} for table in tables.values()):
        for name, table in list(tables.items()):
            if table.layout == "players" and not table.roles.keys() & {"date", "game"}:
                found.notes.append(f"the table{name} is left out: it names no game, like a summary")
                del tables[name]
    headings = {normalize_name(heading) for table in tables.values() for heading in table.header}
    for unknown in (name for name in ignore if normalize_name(name) not in headings):
        found.notes.append(f"it has no column {quoted(unknown)} to ignore")
    found.notes += [f"sheet {quoted(name)} is left out: {why.message}" for name, why in failures]
    return tables


class _TableReader:
    """A reader of one table, which adds its errors and notes to `found`."""

    def __init__(self, table: Table, sheet: str, order: DateOrder, found: ScoreSheet) -> None:
        self._table, self._sheet, self._order, self._found = table, sheet, order, found
        labels = [table.cell(row, "game") for row in table.rows]
        labels = [label for label in labels if label and not is_summary(label)]
        self._has_numbers = 2 * sum(map(_has_digit, labels)) > len(labels)
        found.errors += [f"row {number}{sheet}: {error}" for number, error in table.errors]

    @contextmanager
    def _noting_errors(self, place: str) -> Iterator[None]:
        try:
            yield
        except BadInput as error:
            self._found.errors.append(f"{place}: {error}")

    def games(self) -> list[SheetGame]:
        entries, table = [], self._table
        sums = _RunningSums(table)
        for row in table.rows:
            place = f"row {row.number}{self._sheet}"
            if reason := self._why_left_out(row) or sums.why_left_out(row):
                self._found.notes.append(f"{place} is left out: {reason}")
            else:
                sums.add(row)
                entries.append(self._read_row(row, place))
        if self._found.errors:  # Rows that are missing would only bring further errors.
            return []
        if table.layout == "games":
            games = [entry.about for entry in entries]
        else:
            groups = _by_game(entries, self._found.errors)
            games = [game for rows in groups for game in self._split(rows)]
        for game in games:
            with self._noting_errors(game.scores[0].place):
                _check_players(game)
        self._found.notes += _doubts_about(games)
        return _in_order_of_play(games)

    def _why_left_out(self, row: Row) -> str | None:
        table = self._table
        columns = table.players or table.roles.values()
        if all(row.cells[n].casefold() == table.header[n].casefold() for n in columns):
            return "it repeats the headings"
        if heading := self._summary_heading(row):
            return f"it is headed {quoted(heading)}"
        scores = (row.cells[column] for column in table.players or [table.roles["score"]])
        if not table.cell(row, "category") and all(map(_is_absent, scores)):
            return f"it has no score ({quoted(next(filter(None, row.cells)))})"
        return None

    def _summary_heading(self, row: Row) -> str | None:
        """Return the cell that shows a row to be about the games, as "Average" does."""
        table = self._table
        date, game, player, box = (
            table.cell(row, role) for role in ("date", "game", "player", "category")
        )
        if is_summary(date):
            return date
        is_word = self._has_numbers and not is_blank(game) and not _has_digit(game)
        # Other headings in mid-table must be errors, since the columns may then be other players'.
        if is_summary(game) or (is_word and game != table.header[table.roles["game"]]):
            return None if date else game
        if is_no_name(player):
            return player
        if normalize_name(box) in _NOT_BOXES:
            return box
        others = (cell for column, cell in enumerate(row.cells) if column not in table.players)
        return None if date or game or player or box else next(filter(is_summary, others), None)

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
        columns = [(player_in(table.header[column]), column) for column in table.players]
        for player, column in columns or [(table.cell(row, "player"), table.roles["score"])]:
            cell = row.cells[column]
            with self._noting_errors(f"{place}, {quoted(player)}" if player else place):
                if category and cell.casefold() in _CROSSES:
                    scores.append(Score(place, player, 0, category, round_))
                elif not _is_absent(cell):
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
        rows = list(_with_cards_named(rows)) if "category" in self._table.roles else rows
        scores = [score for _, score in rows]
        numbers = [0] * len(rows) if _has_digit(entries[0].game) else _game_numbers(scores)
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


class _RunningSums:
    """The sums of the players' columns, which reveal a row of sums or means with no heading."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._sums, self._counts = Counter[int](), Counter[int]()
        self._has_headings = False

    def _numbers(self, row: Row) -> dict[int, float]:
        cells = ((column, row.cells[column].replace(",", ".")) for column in self._table.players)
        return {column: float(cell) for column, cell in cells if re.fullmatch(r"\d+(\.\d+)?", cell)}

    def _is_headed(self, row: Row) -> bool:
        return any(self._table.cell(row, role) for role in ("date", "game", "category"))

    def add(self, row: Row) -> None:
        self._has_headings |= self._is_headed(row)
        for column, points in self._numbers(row).items():
            self._sums[column] += round(points)
            self._counts[column] += 1

    def why_left_out(self, row: Row) -> str | None:
        if self._is_headed(row) or max(self._counts.values(), default=0) < 2:
            return None
        numbers = {column: points for column, points in self._numbers(row).items() if points}
        if len(numbers) < 2 or numbers.keys() != self._counts.keys():
            return None
        if numbers == self._sums:
            return "it is the sum of the rows above"
        gaps = (points - self._sums[n] / self._counts[n] for n, points in numbers.items())
        # A real game can equal the means, so there must also be a sign that it is none.
        is_unusual = self._has_headings or not all(map(float.is_integer, numbers.values()))
        if is_unusual and all(abs(gap) <= 0.5 for gap in gaps):
            return "it is the mean of the rows above"
        return None


def _is_absent(cell: str) -> bool:
    return is_blank(cell) or cell.casefold() in _CROSSES


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _by_game(entries: Sequence[_Entry], errors: list[str]) -> list[list[_Entry]]:
    """Group rows by date and number. A row that has neither goes with the row above it."""
    dates: dict[str, set[str]] = defaultdict(set)  # Of each number.
    for game, about in entries:
        dates[game.casefold()].update(filter(None, [about.date]))
    do_numbers_recur = any(len(own) > 1 for game, own in dates.items() if game)
    # A form stamps each row with a time of its own, and then only the day is shared.
    is_stamped = list(dates) == [""] and len(dates[""]) == len(entries)
    groups: dict[tuple[str | None, str], list[_Entry]] = defaultdict(list)
    date, game = None, ""
    for entry in entries:
        if entry.about.date:
            date, game = entry.about.date[: 10 if is_stamped else None], entry.game.casefold()
        elif entry.game:
            game = entry.game.casefold()
            if dates[game] and date not in dates[game] and not do_numbers_recur:
                errors += [
                    f"{score.place}: it has no date, and its game's number is that of another day"
                    for score in entry.about.scores[:1]
                ]
        groups[date if dates[game] or do_numbers_recur else None, game].append(entry)
    return list(groups.values())


def _with_cards_named(rows: Sequence[tuple[SheetGame, Score]]) -> Iterator[tuple[SheetGame, Score]]:
    """Give a card's rows the player that its first row names, and give each card one spelling."""
    named, player = [], ""
    boxes: dict[str, set[str]] = defaultdict(set)
    for about, score in rows:
        player = score.player or player
        named.append((about, score, player))
        boxes[player].add(score.category)
    spellings: dict[str, str] = {}
    for name in sorted(boxes, key=lambda name: -len(boxes[name])):  # The commonest one stands.
        # Two spellings are two people if both have the same box.
        alike = (other for other in spellings.values() if _plain(other) == _plain(name))
        spellings[name] = next((other for other in alike if not boxes[other] & boxes[name]), name)
    return ((about, score._replace(player=spellings[name])) for about, score, name in named)


def _plain(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".:")


def _game_numbers(scores: Sequence[Score]) -> list[int] | None:
    """Tell the games of one date apart by where a player recurs, or return None if that is unclear.

    It is clear if each player's rows stand together and are as many, or if the same player is
    first in every game.
    """
    # One card can have several rows of totals or of bonuses, so they go with the row above.
    may_repeat = [bool(re.search("(?i)total|sum|bonus", score.category)) for score in scores]
    lines = [
        (score.player, score.category.casefold(), score.round)
        for score, repeats in zip(scores, may_repeat, strict=True)
        if not repeats
    ]
    runs = [len(list(run)) for _, run in groupby(lines)]
    if len(runs) == len(set(lines)) and len(set(runs)) <= 1:
        numbers = [number for length in runs for number in range(length)]
    else:
        games: list[dict[tuple[str, str, int], None]] = [{}]  # Each is an ordered set.
        for line in lines:
            if line in games[-1]:
                games.append({})
            games[-1][line] = None
        has_same_players = all(game.keys() == games[0].keys() for game in games)
        has_same_first = all(next(iter(game)) == lines[0] and len(game) > 1 for game in games)
        if not (has_same_players or has_same_first):
            return None
        numbers = [number for number, game in enumerate(games) for _ in game]
    remaining, every = iter(numbers), [0]
    for repeats in may_repeat:
        every.append(every[-1] if repeats else next(remaining))
    return every[1:]


def _doubts_about(games: Sequence[SheetGame]) -> Iterator[str]:
    """Point out what is kept as it stands, although it is probably not what was meant."""
    today = calendar_date.today().isoformat()
    has_dates = any(game.date for game in games)
    for game in games:
        place = game.scores[0].place
        if has_dates and not game.date:
            yield f"{place} has no date, so its game gets none"
        elif game.date and game.date[:10] > today:
            yield f"{place} is dated {game.date[:10]}, which is in the future"
        for score in game.scores:
            if score.points == 0 and not score.category:
                yield f"{score.place}: {quoted(score.player)} counts as having played, and scored 0"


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
