"""The reports of `yak history`: its list, an import, and an imported game."""

from collections.abc import Iterator, Sequence

from yakcli.api.history import HistoryListing, Import, ImportedFile, ListedGame
from yakcli.core.family import Card, Rows
from yakcli.core.text import listed, noun_for, printable, quoted, shell_quoted_names
from yakcli.history.imported import ImportedGame
from yakcli.history.index import ruleset_label
from yakcli.views.report import Block, Report, Section, SideBySide, Unwrapped

_GAME_COLUMNS = "number", "date", "rules", "variant", "player"
_LAYOUTS = {
    "games": "a row for each game and a column for each player",
    "players": "a row for each player and game",
    "boxes": "a row for each box",
    "card": "a row for each box and a column for each player",
}


def history_report(
    listing: HistoryListing, latest: int | None, boxes: bool, has_period: bool
) -> Report:
    """Report a history. The text has only the `latest` games, if that is given."""
    rest = ("round", "category", "score") if boxes else ("total", "won")
    rows: list[Sequence[object]] = [(*_GAME_COLUMNS, *rest, "label")]
    for game in listing.games:
        for player in game.players:
            shared = game.number, game.date, game.rules, game.variant, player.name
            own: Sequence[Sequence[object]] = [(player.total, int(player.name in game.winners))]
            if boxes:
                own = list(_box_cells(player.cards or (), player.total))
            rows += [(*shared, *cells, game.label) for cells in own]
    if listing.games:
        return Report(listing, rows, _history_text(listing.games, latest or len(listing.games)))
    text = (
        "No game is kept yet. A game is kept when you finish it at a terminal, or with: "
        "yak history add FILE"
    )
    return Report(listing, rows, ["No game of those days is kept." if has_period else text])


def _box_cells(cards: Sequence[Card], total: int | None) -> Iterator[tuple[object, ...]]:
    for round_, card in enumerate(cards, 1):
        yield from ((round_, line, points) for line, points in card.lines.items())
    yield None, "grand total" if any("total" in card.boxes for card in cards) else "total", total


def _history_text(games: Sequence[ListedGame], latest: int) -> list[Block]:
    rows: Rows = [("#", "date", "rules", "players, the winner first")]
    for game in games[-latest:]:
        ranked = sorted(game.players, key=lambda player: -(player.total or 0))
        players = ", ".join(f"{player.name} {player.total}" for player in ranked)
        label = ruleset_label(game.rules, game.variant)
        rows.append((str(game.number), (game.date or "-")[:16].replace("T", " "), label, players))
    note = f"These are the last {latest} of {len(games):,} games. For all of them, add --all."
    return [rows, note] if latest < len(games) else [rows]


def dates_in_words(first: str | None, last: str | None) -> str:
    """Return words to follow a number of games, or none if the games have no dates."""
    if first is None:
        return ""
    return f" on {first}" if first == last else f" from {first} to {last}"


def similar_names_in_words(groups: Sequence[Sequence[str]]) -> list[str]:
    """Point out names that may be one person's, with the command that merges the first two."""
    if not groups:
        return []
    right, wrong, *_ = sorted(groups[0], key=lambda name: name != " ".join(name.split()).title())
    names = "; ".join(listed(map(quoted, group)) for group in groups[:3])
    return [
        f"These names differ only in case or spacing: {names}{'; and more' * (len(groups) > 3)}. "
        f"To merge two: yak history rename {shell_quoted_names([wrong, right])}"
    ]


def import_report(result: Import) -> Report:
    text: list[Block] = [block for file in result.files for block in _understood(file)]
    outcome = [f"{'Would add' if result.dry_run else 'Added'} {_games(result.added)}."]
    if result.already_kept:
        outcome.append(f"The history already had {_games(result.already_kept)}.")
    if result.boxes_added:
        verb = "would get" if result.dry_run else "got"
        outcome.append(f"Of those, {result.boxes_added:,} had only totals, and {verb} the boxes.")
    if result.removed_earlier:
        outcome.append(
            f"Left out: {_games(result.removed_earlier)} that you removed earlier. "
            "To put one back, give yak history add its file in the history's subfolder removed."
        )
    if result.lookalikes:
        outcome.append(
            f"Check for duplicates: {result.lookalikes:,} of the new games had the date, players "
            "and totals of a kept game, but other rules or another number."
        )
    if result.dry_run:
        outcome.append("This was a dry run, so nothing was imported.")
    return Report(
        result, [], [*text, " ".join(outcome), *similar_names_in_words(result.similar_names)]
    )


def _understood(file: ImportedFile) -> Iterator[Block]:
    words = f"{_games(file.games)} of {listed(file.rules)}"
    words += dates_in_words(file.first_date, file.last_date)
    if file.undated:
        words += (
            ", with no dates" if file.undated == file.games else f", {file.undated:,} with no date"
        )
    words += f". The {'players are' if file.players[1:] else 'player is'} {listed(file.players)}."
    words += f" It has {listed(_LAYOUTS[layout] for layout in file.layouts)}."
    if file.ignored_columns:
        columns = noun_for(len(file.ignored_columns), "column")
        words += f" Not read: the {columns} {listed(file.ignored_columns)}."
    yield Section(file.file, words)
    if file.notes:
        yield Unwrapped("\n".join(f"  {note}" for note in file.notes))


def _games(count: int) -> str:
    return f"{count:,} {noun_for(count, 'game')}"


def imported_game_report(game: ImportedGame) -> Report:
    when = f"of {game.date[:16].replace('T', ' ')}" if game.date else "with no date"
    label = printable(ruleset_label(game.rules_name, game.variant))
    columns = [
        {
            f"{line} ({round_})" if len(player.cards) > 1 else line: str(points)
            for round_, card in enumerate(player.cards, 1)
            for line, points in card.lines.items()
        }
        for player in game.players
    ]
    lines = dict.fromkeys(line for column in columns for line in column)
    rows: Rows = [
        ("", *(player.name for player in game.players)),
        *((printable(line), *(column.get(line, "-") for column in columns)) for line in lines),
        ("total", *(str(player.total) for player in game.players)),
    ]
    return Report(game, [], [f"An imported game of {label}, {when}.", SideBySide(rows)])
