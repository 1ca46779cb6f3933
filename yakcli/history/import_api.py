"""Importing past games from spreadsheets, and taking that back.

Everything is checked first, and then one game is written at a time, atomically. So after a crash
the history is sound, and the same command does the rest.
"""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import nullcontext, suppress
from typing import Literal

from yakcli.core import arguments
from yakcli.core.errors import BadFile, BadInput, option
from yakcli.core.family import Ruleset
from yakcli.core.result import Result
from yakcli.core.text import noun_for, printable, quoted, shell_quoted, similar_names
from yakcli.engine.variants import ruleset_label
from yakcli.history.import_plan import ImportPlan
from yakcli.history.imported import ImportedGame, id_in
from yakcli.history.importing import SheetImporter
from yakcli.history.index import GameFolder, IndexEntry
from yakcli.history.sheet_records import path_of_sheet, read_records, write_record
from yakcli.history.store import FORGOTTEN, REMOVED, REPLACED, HistoryStore
from yakcli.history.streams import load_finished
from yakcli.sheets.dates import DateOrder
from yakcli.sheets.score_files import ScoreFile, read_score_file
from yakcli.sheets.score_layout import SheetOptions, as_role
from yakcli.system.files import reporting_errors
from yakcli.system.progress import Progress

Answer = Literal["replace", "add"]
_MAX_LISTED = 20  # Of the errors or the changed games in one message.


class ImportedFile(Result, frozen=True):
    """What yak understood of one spreadsheet."""

    file: str
    layouts: tuple[str, ...]  # Each is "games", "players", "boxes", "card" or "box-columns".
    rules: tuple[str, ...]
    players: tuple[str, ...]
    games: int
    first_date: str | None
    last_date: str | None
    undated: int
    solo: int  # The games that have only one player.
    ignored_columns: tuple[str, ...]
    notes: tuple[str, ...]  # On each row that was left out, and each card that cannot be right.
    encoding: str | None  # If it is not Unicode.


class Import(Result, frozen=True):
    """The result of `yak history import`."""

    files: tuple[ImportedFile, ...]
    added: int  # In a dry run, those that would be.
    already_kept: int
    boxes_added: int  # Those among `already_kept` that had only totals, and now have cards.
    removed_earlier: int  # These stay out.
    lookalikes: int  # Those among `added` that have the occasion and the totals of a kept game.
    similar_names: tuple[tuple[str, ...], ...]  # In the history as it now is.
    dry_run: bool
    changed: tuple[str, ...]  # On each game that its file no longer has as it was.
    on_change: Answer | None  # What becomes of those. Only a dry run may leave that open.


class UnclearSheets(BadInput):
    """The error for files that can be read in more than one way."""

    def __init__(self, files: Mapping[str, ScoreFile]) -> None:
        self.files = files  # Each with its likeliest reading.
        problems = [
            f"{shell_quoted(path)}: {problem}"
            for path, found in files.items()
            for problem in (*found.doubts, *found.errors)
        ]
        super().__init__(f"nothing was imported, since this is not clear:\n{as_list(problems)}")


class ChangedSheets(BadInput):
    """The error for files whose games have changed, when nobody has said what to do then."""

    def __init__(self, changed: Sequence[str]) -> None:
        self.changed = changed
        count = f"{len(changed):,} {noun_for(len(changed), 'game')}"
        lead = f"nothing was imported, since the history has {count} from an earlier version:"
        replace, add = option("replace", True), option("add", True)
        advice = f"Give {replace} to remove those, or {add} to keep them beside the new ones"
        super().__init__(f"{lead}\n{as_list(changed)}\n{advice}")


def as_list(lines: Sequence[str]) -> str:
    """Indent lines for a message, and cut them short if they are many."""
    rest = [f"and {len(lines) - _MAX_LISTED:,} more"] if lines[_MAX_LISTED:] else []
    return "\n".join(f"  {line}" for line in (*lines[:_MAX_LISTED], *rest))


def sheet_options(
    columns: Mapping[str | int, str],
    ignore: Sequence[str],
    sheets: Sequence[str],
    encoding: str | None,
    date_order: DateOrder | None,
) -> SheetOptions:
    if date_order not in (None, "dmy", "mdy", "ymd"):
        raise BadInput(f"{option('date_order')} is dmy, mdy or ymd, not {quoted(str(date_order))}")
    if not isinstance(columns, Mapping):
        raise arguments.wrong_type("columns", "a mapping", columns)
    return SheetOptions(
        columns={
            str(name): as_role(arguments.as_string("a role", columns[name])) for name in columns
        },
        ignore=arguments.as_strings("ignore", ignore),
        sheets=arguments.as_strings("sheets", sheets),
        encoding=arguments.optional(arguments.as_string, "encoding", encoding),
        date_order=date_order,
    )


def as_answer(replace: bool, add: bool) -> Answer | None:
    replace, add = arguments.as_flag("replace", replace), arguments.as_flag("add", add)
    if replace and add:
        raise BadInput(f"{option('replace')} and {option('add')} cannot be used together")
    return "replace" if replace else "add" if add else None


def import_files(
    history: str,
    files: Mapping[str, SheetOptions],
    ruleset: Ruleset,
    *,
    on_change: Answer | None,
    dry_run: bool,
    progress: Progress,
) -> Import:
    """Import files, each with options of its own. See `History.import_`."""
    if not files:
        raise BadInput("name a file to import")
    read = _read_files(files, ruleset)
    folder, replaces = GameFolder(history, saves_index=not dry_run), on_change == "replace"
    with nullcontext() if dry_run else HistoryStore(history).locked():
        kept = folder.games(progress)
        plan = ImportPlan(kept, _removed_by_hand(history), read_records(history))
        for path, found, games in read:
            plan.add_file(path_of_sheet(path), found, games, keeps_changed=not replaces)
        is_open = any(not change.is_answered for change in plan.changes)
        changed = tuple(_changed_games(plan, kept)) if is_open or replaces else ()
        gone = {change.old.key for change in plan.changes if replaces}
        if not dry_run:
            if changed and not on_change:
                raise ChangedSheets(changed)
            _write(plan, folder, progress)
            _retire(folder, kept, gone, REPLACED)
    names = [name for entry in kept if entry.endings[-1] not in gone for name in entry.names]
    names += [player.name for game in plan.new for player in game.players]
    return Import(
        files=tuple(_summary(*file) for file in read),
        added=len(plan.new),
        already_kept=plan.already_kept,
        boxes_added=len(plan.with_new_cards),
        removed_earlier=plan.removed_earlier,
        lookalikes=plan.lookalikes,
        similar_names=similar_names(names),
        dry_run=dry_run,
        changed=changed,
        on_change=on_change,
    )


def _read_files(
    files: Mapping[str, SheetOptions], ruleset: Ruleset
) -> list[tuple[str, ScoreFile, list[ImportedGame]]]:
    """Read every file, or raise an error that lists what is wrong with any of them."""
    read, unclear, errors = [], {}, []
    for path, options in files.items():
        with reporting_errors("read", shell_quoted(path)), open(path, "rb") as file:
            found = read_score_file(file, options, ruleset)
        read.append((path, found, SheetImporter(found, ruleset).games()))
        if found.doubts:
            unclear[path] = found
        else:
            errors += [f"{shell_quoted(path)}: {error}" for error in found.errors]
    if errors:
        raise BadInput("\n  ".join(["nothing was imported:", *errors]))
    if unclear:
        raise UnclearSheets(unclear)
    return read


def _summary(path: str, found: ScoreFile, games: Sequence[ImportedGame]) -> ImportedFile:
    days = sorted(game.date[:10] for game in games if game.date)
    return ImportedFile(
        file=printable(path),
        layouts=tuple(dict.fromkeys(layout.shape for layout in found.layouts)),
        rules=tuple(dict.fromkeys(ruleset_label(game.rules_name, game.variant) for game in games)),
        players=tuple(dict.fromkeys(player.name for game in games for player in game.players)),
        games=len(games),
        first_date=days[0] if days else None,
        last_date=days[-1] if days else None,
        undated=len(games) - len(days),
        solo=sum(len(game.players) == 1 for game in games),
        ignored_columns=tuple(map(printable, found.ignored_columns)),
        notes=tuple(found.notes),
        encoding=found.encoding,
    )


def _changed_games(plan: ImportPlan, kept: Sequence[IndexEntry]) -> Iterator[str]:
    """Describe each change, under the game's number in the history before this import."""
    changes = {change.old.key: change for change in plan.changes}
    for number, entry in enumerate(kept, 1):
        if change := changes.get(entry.endings[-1]):
            was = change.old.describe()
            if change.new is None:
                outcome = "has gone"
            elif change.new.describe() == was:
                outcome = "has other boxes"
            else:
                outcome = f"is now {change.new.describe()}"
            yield f"#{number} ({was}) {outcome}"


def _removed_by_hand(path: str) -> Iterator[ImportedGame]:
    # A file that is damaged is in `removed` only as a backup, so its game is imported again.
    present = set(map(id_in, os.listdir(path) if os.path.isdir(path) else ()))
    for name in sorted(HistoryStore(path).removed_names()):
        if (key := id_in(name)) and key not in present:
            with suppress(BadFile):
                game = load_finished(os.path.join(path, REMOVED, name))
                if isinstance(game, ImportedGame):
                    yield game


def _write(plan: ImportPlan, folder: GameFolder, progress: Progress) -> None:
    store = HistoryStore(folder.path)
    for record in plan.records:  # These come first, so that no game is ever without its file.
        write_record(folder.path, record)
    for done, game in enumerate(plan.new):
        progress("Importing", done, len(plan.new))
        store.write_imported(game.file_name, game.encode())
    for entry, game in plan.with_new_cards:
        store.write_imported(game.file_name, game.encode(), folder.files_of(entry))


def remove_imported(path: str, file: str, progress: Progress) -> list[str]:
    """Remove all that a file brought in, and return the games' new paths."""
    folder = GameFolder(path)
    with HistoryStore(path).locked():
        records = read_records(path)
        record = records.get(path_of_sheet(file))
        if not (record and (keys := record.own_keys)):
            hint = "give the path that it had when it was imported"
            raise BadInput(f"no game is known to come from {shell_quoted(file)}", hint)
        paths = _retire(folder, folder.games(progress), keys, FORGOTTEN)
        for each in records.values():
            rest = {key: game for key, game in each.games.items() if key not in keys}
            if len(rest) < len(each.games):
                each.games = {} if each is record else rest
                write_record(path, each)
        return paths


def _retire(
    folder: GameFolder, kept: Sequence[IndexEntry], keys: Collection[str], prefix: str
) -> list[str]:
    """Remove imported games so that they can be imported again, and return their new paths."""
    store = HistoryStore(folder.path)
    earlier = [os.path.join(REMOVED, name) for name in store.removed_names() if id_in(name) in keys]
    store.remove(earlier, prefix)
    return [
        store.remove(folder.files_of(entry), prefix)[0]
        for entry in kept
        if entry.endings[-1] in keys
    ]
