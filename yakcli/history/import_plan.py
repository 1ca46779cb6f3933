"""Comparing a sheet's games with a history: which are kept, which new, and which changed."""

import os
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import count

from msgspec import Struct
from msgspec.structs import replace

from yakcli.core.text import name_key, printable
from yakcli.engine.variants import ruleset_label
from yakcli.history.imported import ImportedGame, ImportedPlayer, comparable_totals
from yakcli.history.index import IndexEntry, PlayerSummary
from yakcli.history.sheet_records import RecordedGame, SheetRecord
from yakcli.sheets.score_files import ScoreFile


class KnownGame(Struct, eq=False):
    """A game's result, whether it is kept, was removed, or is in a sheet."""

    key: str  # An imported game's `imported`.
    fingerprint: str  # Of the result as it is now.
    rules: tuple[str, str]  # The name and the variant.
    date: str | None
    label: str
    players: Sequence[PlayerSummary | ImportedPlayer]
    entry: IndexEntry | None = None  # If it is kept.

    @classmethod
    def of_entry(cls, entry: IndexEntry) -> "KnownGame":
        summary, label = entry.summary, entry.imported.label if entry.imported else ""
        rules = summary.rules, summary.variant
        key = entry.endings[-1]
        return cls(key, entry.fingerprint, rules, entry.iso_date, label, summary.players, entry)

    @classmethod
    def of_game(cls, game: ImportedGame) -> "KnownGame":
        rules = game.rules_name, game.variant
        return cls(game.imported, game.fingerprint, rules, game.date, game.label, game.players)

    @property
    def is_imported(self) -> bool:
        return not self.entry or bool(self.entry.imported)

    @property
    def totals(self) -> tuple[tuple[str, int], ...]:
        return comparable_totals((player.name, player.total) for player in self.players)

    @property
    def has_cards(self) -> bool:
        return any(player.cards for player in self.players)

    def has_other_boxes(self, other: "KnownGame") -> bool:
        """Tell whether both games have cards, and they differ, whatever the players are called."""

        def boxes(game: KnownGame) -> list[list[list[tuple[str, int]]]]:
            return sorted([sorted(c.lines.items()) for c in each.cards] for each in game.players)

        return self.has_cards and other.has_cards and boxes(self) != boxes(other)

    @property
    def without_names(self) -> Hashable:
        """The occasion and the totals, which stay the same if the players are renamed."""
        return self.occasion, *sorted(total for _, total in self.totals)

    @property
    def occasion(self) -> str:
        return self.date[:10] if self.date else self.label.casefold()

    def describe(self) -> str:
        label = self.label and f"game {printable(self.label)}"
        facts = self.date and self.date[:10], label, ruleset_label(*self.rules)
        totals = ", ".join(f"{player.name} {player.total}" for player in self.players)
        return f"{', '.join(filter(None, facts))}: {totals}"

    def traits(self, is_same_sheet: bool) -> Iterator[Hashable]:
        """Yield what a correction may have in common with this game, the most telling first.

        Unless the two are from versions of one sheet, that must be an occasion and a result.
        """
        if is_same_sheet:
            yield self.totals
        if self.occasion or is_same_sheet:
            yield self.without_names
            yield from ((self.occasion, result) for result in self.totals)
        if self.occasion and is_same_sheet:
            yield self.date, self.label.casefold()


class Change(Struct):
    """A kept game that its sheet no longer has as it is."""

    old: KnownGame
    new: KnownGame | None = None  # What seems to stand in its place.
    is_answered: bool = False  # Whether the person chose earlier to keep it.


class ImportPlan:
    """All that an import has to write, found by comparing sheets with a history."""

    def __init__(
        self,
        kept: Sequence[IndexEntry],
        removed: Iterable[ImportedGame],
        records: Mapping[str, SheetRecord],
    ) -> None:
        self._kept = {game.key: game for game in map(KnownGame.of_entry, kept)}
        self._removed = {game.imported: KnownGame.of_game(game) for game in removed}
        self._records = dict(records)
        orders = (entry.imported.order for entry in kept if entry.imported)
        self._orders = count(max(orders, default=0) + 1)
        self._results = {game.without_names for game in self._kept.values()}
        self.new: list[ImportedGame] = []
        self.with_new_cards: list[tuple[IndexEntry, ImportedGame]] = []
        self.changes: list[Change] = []
        self.records: list[SheetRecord] = []
        self.already_kept = self.removed_earlier = 0
        self.lookalikes = 0  # New games that have the occasion and the totals of a kept one.

    def add_file(
        self, path: str, file: ScoreFile, games: Sequence[ImportedGame], keeps_changed: bool
    ) -> None:
        """With `keeps_changed`, record that changed games stay, so that nobody is asked again."""
        record = self._records.setdefault(path, SheetRecord(path=path))
        rows = [KnownGame.of_game(game) for game in games]
        matches = self._match(rows, self._kept.values(), record)
        # An export only repeats a history, and so takes over none of its games.
        relatives = [] if file.is_export else self._relatives(record, matches.values())
        changes = self._changes(file, record, relatives, rows, matches)
        corrections = {change.new: change.old for change in changes if change.new}
        # Under another file's name, the same result with other boxes is still the same game.
        rest = [row for row in rows if row not in matches and row not in corrections]
        spare = set(self._kept.values()) - {*matches.values(), *(each.old for each in changes)}
        matches |= self._match(rest, spare, record, ignores_boxes=True)
        were_removed = self._match_removed([row for row in rows if row not in matches], record)
        others = (each for each in self._records.values() if each is not record)
        others_keys = {key for each in others if os.path.exists(each.path) for key in each.own_keys}
        own_keys = record.own_keys
        for row, game, written in zip(rows, games, file.games, strict=True):
            known = matches.get(row) or were_removed.get(row)
            if known:
                self._note_known(known, game, is_removed=row in were_removed)
            else:
                self._add(row, game, corrections.get(row), others_keys)
            key = (known or row).key
            if not known or key in own_keys or (known.is_imported and not file.is_export):
                is_borrowed = key in others_keys and key not in own_keys
                record.games[key] = RecordedGame(
                    fingerprint=row.fingerprint, sheet=written.sheet, borrowed=is_borrowed
                )
        for change in changes:
            change.new = None if change.new in were_removed else change.new
            recorded = record.games.setdefault(change.old.key, RecordedGame(fingerprint=""))
            recorded.fingerprint, recorded.borrowed = change.old.fingerprint, False
            recorded.kept_beside |= keeps_changed
        self.changes += changes
        self.records.append(record)

    def _relatives(self, record: SheetRecord, matched: Iterable[KnownGame]) -> list[SheetRecord]:
        """List the other files that this one is a version of, since it has half of their games."""
        keys, relatives = {game.key for game in matched}, []
        for other in self._records.values():
            kept = other.games.keys() & self._kept.keys()
            if other is not record and kept and 2 * len(kept & keys) >= len(kept):
                relatives.append(other)
        return relatives

    def _match(
        self,
        rows: Iterable[KnownGame],
        known: Iterable[KnownGame],
        record: SheetRecord,
        ignores_boxes: bool = False,
    ) -> dict[KnownGame, KnownGame]:
        """Match rows with different known games, so that equal games stay as many as they are."""

        def precedence(game: KnownGame) -> tuple[bool, bool, int, str]:
            recorded = record.games.get(game.key)
            return not recorded, bool(recorded and recorded.kept_beside), len(game.key), game.key

        alike: dict[str, list[KnownGame]] = defaultdict(list)
        for game in sorted(known, key=precedence):
            # A renamed player's game is known both by what it was and by what it is now.
            first, last = game.key.partition(".")[0], record.games.get(game.key, game).fingerprint
            for fingerprint in {first, last, game.fingerprint}:
                alike[fingerprint].append(game)
        matches, taken = {}, set()
        for row in rows:
            candidates = alike[row.fingerprint]
            for game in candidates:
                if game not in taken and (ignores_boxes or not game.has_other_boxes(row)):
                    matches[row] = game
                    taken.add(game)
                    candidates.remove(game)
                    break
        return matches

    def _match_removed(
        self, rows: Sequence[KnownGame], record: SheetRecord
    ) -> dict[KnownGame, KnownGame]:
        """Find the rows of games that the person removed, even if the players have new names."""
        matches = self._match(rows, self._removed.values(), record, ignores_boxes=True)
        taken = set(matches.values())
        alike: dict[Hashable, list[KnownGame]] = defaultdict(list)
        for game in (game for game in self._removed.values() if game not in taken):
            alike[game.without_names].append(game)
        for row in (row for row in rows if alike and row not in matches):
            for game in alike[row.without_names]:
                if game.key in record.games or _names(game) & _names(row):
                    matches[row] = game
                    alike[row.without_names].remove(game)
                    break
        return matches

    def _changes(
        self,
        file: ScoreFile,
        record: SheetRecord,
        relatives: Sequence[SheetRecord],
        rows: Sequence[KnownGame],
        matches: Mapping[KnownGame, KnownGame],
    ) -> list[Change]:
        """List the file's games that no row matches, and others that a new row seems to correct."""
        new_rows = [row for row in rows if row not in matches]
        settled = {game.key for game in (*matches.values(), *(each.old for each in self.changes))}
        settled |= {key for key, each in record.games.items() if each.sheet in file.skipped_sheets}
        open_games = {
            key: game for key, game in self._kept.items() if game.entry and key not in settled
        }
        lost = [
            Change(open_games.pop(key), is_answered=each.kept_beside)
            for key, each in record.games.items()
            if key in open_games and not each.borrowed
        ]
        related = {key for each in (record, *relatives) for key in each.games}
        recorded = {key for each in self._records.values() for key in each.games}
        of_relatives = [Change(game) for key, game in open_games.items() if key in related]
        # Before format 4, no file was recorded.
        of_unknown_files = [
            Change(game)
            for key, game in open_games.items()
            if game.is_imported and key not in recorded
        ]
        unanswered = [change for change in lost if not change.is_answered]
        new_rows = _pair([*unanswered, *of_relatives], new_rows, is_same_sheet=True)
        _pair(of_unknown_files, new_rows, is_same_sheet=False)
        return [*lost, *(change for change in (*of_relatives, *of_unknown_files) if change.new)]

    def _note_known(self, known: KnownGame, game: ImportedGame, is_removed: bool) -> None:
        self.removed_earlier += is_removed
        self.already_kept += not is_removed
        entry, has_cards = known.entry, any(player.cards for player in game.players)
        has_same_names = [each.name for each in known.players] == [p.name for p in game.players]
        if entry and entry.imported and has_same_names and has_cards and not known.has_cards:
            same = replace(game, imported=known.key, order=entry.imported.order)
            self.with_new_cards.append((entry, same))
            known.players = game.players

    def _add(
        self,
        row: KnownGame,
        game: ImportedGame,
        corrected: KnownGame | None,
        taken: Collection[str],
    ) -> None:
        """Add a game under a free key. A correction takes the old game's place in the list."""
        keys = (f"{row.fingerprint}.{n}" for n in count(int(row.key.partition(".")[2])))
        in_use = self._kept, self._removed, taken
        row.key = next(key for key in keys if not any(key in each for each in in_use))
        place = corrected and corrected.entry and corrected.entry.imported
        order = place.order if place else next(self._orders)
        self.new.append(replace(game, imported=row.key, order=order))
        is_alike = row.occasion and row.players[1:] and row.without_names in self._results
        self.lookalikes += bool(is_alike and not corrected and row.key.endswith(".1"))
        self._kept[row.key] = row


def _pair(
    changes: Sequence[Change], rows: Sequence[KnownGame], is_same_sheet: bool
) -> list[KnownGame]:
    """Give each change the row that is most like its game, if any is. Return the other rows."""
    if not changes:
        return list(rows)
    by_trait: dict[Hashable, list[KnownGame]] = defaultdict(list)
    for row in reversed(rows):
        for trait in row.traits(is_same_sheet):
            by_trait[trait].append(row)
    paired: set[KnownGame] = set()
    for change in changes:
        for alike in (by_trait.get(trait, []) for trait in change.old.traits(is_same_sheet)):
            # An earlier release may have read one row as several games, which then share it.
            while is_same_sheet and alike and alike[-1] in paired:
                alike.pop()
            if alike:
                change.new = alike[-1]
                paired.add(change.new)
                break
    return [row for row in rows if row not in paired]


def _names(game: KnownGame) -> set[str]:
    return {name_key(player.name) for player in game.players}
