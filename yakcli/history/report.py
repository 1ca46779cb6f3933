"""The reports of `yak history`: its list, and an imported game."""

from collections.abc import Iterator, Sequence

from yakcli.core.family import Card, Rows
from yakcli.core.text import listed, printable, quoted, shell_quoted_names
from yakcli.engine.variants import ruleset_label
from yakcli.history.api import HistoryListing, ListedGame
from yakcli.history.imported import ImportedGame
from yakcli.report.output import Block, Report, SideBySide

_GAME_COLUMNS = "number", "date", "rules", "variant", "player"


def history_report(listing: HistoryListing, latest: int | None, boxes: bool) -> Report:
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
    how = "A game is kept when you finish it at a terminal, or with: yak history add FILE"
    return Report(listing, rows, [f"There is no game to list. {how}"])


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
