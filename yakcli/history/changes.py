"""Changes to many games of a history at once: importing sheets, and renaming a player.

Each checks everything first, and then writes one game at a time, atomically. So after a crash the
history is sound, and the same command does the rest.
"""

import os
from collections.abc import Callable, Sequence
from contextlib import nullcontext

from msgspec.structs import replace

from yakcli.analysis.progress import Progress
from yakcli.core.errors import BadInput
from yakcli.core.family import Ruleset
from yakcli.core.text import check_names, find_name, listed, noun_for, quoted, shell_quoted
from yakcli.engine import files
from yakcli.engine.players import rename_player
from yakcli.history.drills import rename_in_practice_log
from yakcli.history.imported import ImportedGame, id_in
from yakcli.history.importing import ImportPlan, SheetImporter
from yakcli.history.index import GameFolder, IndexEntry
from yakcli.history.store import HistoryStore
from yakcli.tables.dates import DateOrder
from yakcli.tables.score_sheets import ScoreSheet, read_scores

_Warn = Callable[[str], None]
_MAX_LISTED = 16


def read_files(
    paths: Sequence[str], ruleset: Ruleset, order: DateOrder | None, ignore: Sequence[str]
) -> list[tuple[ScoreSheet, list[ImportedGame]]]:
    """Read files of scores, or raise a BadInput that lists every error in any of them."""
    sheets, errors = [], []
    for path in paths:
        with files.reporting_errors("read", shell_quoted(path)), open(path, "rb") as file:
            sheet = read_scores(file, order, ignore)
        sheets.append((sheet, SheetImporter(sheet, ruleset).games()))
        errors += [f"{shell_quoted(path)}: {error}" for error in sheet.errors]
    if errors:
        raise BadInput("\n  ".join(["nothing was imported:", *errors]))
    return sheets


def import_games(
    path: str,
    sheets: Sequence[Sequence[ImportedGame]],
    dry_run: bool,
    warn: _Warn,
    progress: Progress,
) -> tuple[ImportPlan, list[str]]:
    """Add the new games of some sheets. Return the plan, and the names of all the players."""
    store, folder = HistoryStore(path), GameFolder(path, warn, saves_index=not dry_run)
    with nullcontext() if dry_run else store.locked():
        kept = folder.games(progress)
        # A file that is damaged is in `removed` only as a backup, so its game is imported again.
        present = os.listdir(path) if os.path.isdir(path) else []
        removed = set(map(id_in, store.removed_names())) - set(map(id_in, present))
        plan = ImportPlan(kept, set(filter(None, removed)))
        for games in sheets:
            plan.add_sheet(games)
        writes: list[tuple[ImportedGame, Sequence[str]]] = [
            *((game, ()) for game in plan.new.values()),
            *((game, folder.files_of(entry)) for entry, game in plan.with_new_cards),
        ]
        for done, (game, old_names) in enumerate(() if dry_run else writes):
            progress("Importing", done, len(writes))
            store.write_imported(game.file_name, game.encode(), old_names)
    new_names = (player.name for game in plan.new.values() for player in game.players)
    return plan, list(
        dict.fromkeys([*(name for entry in kept for name in _names(entry)), *new_names])
    )


def rename(path: str, typed: str, new: str, warn: _Warn, progress: Progress) -> int:
    """Rename a player in every game, and return the number of those games."""
    check_names([new])
    store, folder = HistoryStore(path), GameFolder(path, warn)
    with store.locked():
        kept = folder.games(progress)
        known = sorted({name for entry in kept for name in _names(entry)})
        # Once two spellings are merged, the old one must not find the new one by its case.
        if (old := find_name(typed, [name for name in known if name != new])) is None:
            if typed == new:
                raise BadInput(f"the old and the new name are both {quoted(new)}")
            hint = f"the history knows {listed(known[:_MAX_LISTED])}" if known else ""
            raise BadInput(f"no game of {quoted(typed)} is kept", hint)
        own = {number: entry for number, entry in enumerate(kept, 1) if old in _names(entry)}
        if both := [number for number, entry in own.items() if new in _names(entry)]:
            raise BadInput(
                f"{quoted(old)} and {quoted(new)} cannot be one person, since both played in "
                f"{noun_for(len(both), 'game')} {listed(both[:_MAX_LISTED])}"
            )
        for done, entry in enumerate(own.values()):
            progress("Renaming", done, len(own))
            game, old_files = folder.load(entry), folder.files_of(entry)
            if isinstance(game, ImportedGame):
                players = (replace(p, name=new) if p.name == old else p for p in game.players)
                game = replace(game, players=tuple(players))
                store.write_imported(game.file_name, game.encode(), old_files)
            else:
                renamed = rename_player(game.rewound_from(None), game.names.index(old), new)
                store.replace(old_files, renamed, entry.date)
        rename_in_practice_log(path, old, new)
    return len(own)


def _names(entry: IndexEntry) -> list[str]:
    return [player.name for player in entry.summary.players]
