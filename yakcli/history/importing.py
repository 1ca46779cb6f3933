"""Turning the games of score sheets into imported games, and finding which of them are new."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from itertools import accumulate
from typing import NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from yakcli.core.errors import BadInput
from yakcli.core.family import Card, Ruleset, Tricks
from yakcli.core.text import listed, printable, quoted
from yakcli.games.headings import TOTAL, heading_key
from yakcli.games.rules_file import load_preset, preset_names
from yakcli.history.imported import ImportedGame, ImportedPlayer, comparable_totals, fingerprint
from yakcli.history.index import IndexEntry, PlayerSummary, variant_of
from yakcli.tables.score_sheets import Score, ScoreSheet, SheetGame

# Patterns for the `heading_key` of the rows of a card that are no trick.
_SECTION = r"(upper|lower|left|right|top|bottom)(section|half|column)?"
_ALIKE = r"(yahtzee|yakzee|yatzy|yacht)"
_OTHER_LINES = {
    "total": rf"{TOTAL}|score|sum",
    "subtotal": rf"(sub)?(total|sum)(of)?{_SECTION}|{_SECTION}(sub)?(total|sum|score)?|subtotal",
    "bonus": rf"({_SECTION})?bonus({_SECTION}|points)?",
    "extra_bonus": rf"(extra|{_ALIKE})bonus(es)?|(extra|bonus){_ALIKE}s?",
}


class _Rules(NamedTuple):
    """The rules of a game, which a sheet may name without yak being able to load them."""

    name: str
    variant: str
    ruleset: Ruleset | None


class SheetImporter:
    """A maker of imported games, which adds its errors and notes to those of the sheet."""

    def __init__(self, sheet: ScoreSheet, default: Ruleset) -> None:
        self._sheet, self._default = sheet, _Rules(default.rules.name, variant_of(default), default)
        self._rules, self._line = cache(self._find_rules), cache(_find_line)
        self._unknown: dict[str, Ruleset] = {}  # The boxes that their rules lack.

    def games(self) -> list[ImportedGame]:
        """Return the sheet's games. Equal ones are numbered, so that they stay apart."""
        games: list[ImportedGame] = []
        seen: Counter[str] = Counter()
        for game in self._sheet.games:
            # Some apps have a column Game that says which game was played.
            is_named = not game.rules and game.label.lower() in preset_names()
            label = "" if is_named else game.label
            rules = self._rules(game.label if is_named else game.rules, game.variant)
            players = self._players(game, rules.ruleset)
            totals = ((player.name, player.total) for player in players)
            seen[key := fingerprint(rules[:2], game.date, label, totals)] += 1
            has_cards = any(player.cards for player in players)
            whole_rules = rules.ruleset.rules if rules.ruleset and has_cards else None
            imported = ImportedGame(
                imported=f"{key}.{seen[key]}",
                order=len(games),
                date=game.date,
                label=label,
                rules_name=rules.name,
                variant=rules.variant,
                players=players,
                rules=msgspec.to_builtins(whole_rules),
            )
            games.append(imported)
        if self._unknown:
            self._sheet.errors.append(_rules_hint(self._unknown))
        return games

    def _find_rules(self, name: str, variant: str) -> _Rules:
        """Find the rules that a row names. A sheet never makes yak open a user's file."""
        if not name or (name, variant) == self._default[:2]:
            return self._default
        if name.lower() not in preset_names():
            return _Rules(printable(name), printable(variant), None)
        with suppress(BadInput):
            ruleset = load_preset(name.lower(), variant.split(", ") if variant else ())
            if variant_of(ruleset) == variant:
                return _Rules(name.lower(), variant, ruleset)
        return _Rules(name.lower(), printable(variant), None)

    def _players(self, game: SheetGame, ruleset: Ruleset | None) -> tuple[ImportedPlayer, ...]:
        by_player: dict[str, list[Score]] = defaultdict(list)
        for score in game.scores:
            by_player[score.player].append(score)
        return tuple(
            self._with_cards(game, scores, ruleset)
            if scores[0].category
            else ImportedPlayer(name, scores[0].points or 0)
            for name, scores in by_player.items()
        )

    def _with_cards(
        self, game: SheetGame, scores: Sequence[Score], ruleset: Ruleset | None
    ) -> ImportedPlayer:
        first, tricks = scores[0], ruleset.tricks if ruleset else None
        lines, recorded = self._lines_by_round(scores, ruleset)
        cards, problems = _checked_cards(lines, tricks)
        total = sum(card.total for card in cards)
        if len(cards) == 1 and recorded != total and recorded in _section_sums(cards[0]):
            recorded = None  # It is the upper section's total, and the card has no other.
        if recorded is None:
            self._require_enough_boxes(first, cards, tricks)
        elif recorded != total:
            problems += [f"the boxes add up to {total}, not {recorded}"] if cards else []
            total = recorded
        if problems:
            self._note_problems(game, first, problems, total)
        return ImportedPlayer(first.player, total, tuple(cards))

    def _note_problems(
        self, game: SheetGame, first: Score, problems: Sequence[str], total: int
    ) -> None:
        where = f"game {printable(game.label)}" if game.label else "the game"
        self._sheet.notes.append(
            f"{first.place}, {printable(first.player)}'s card in {where}: {'; '.join(problems)}. "
            f"It counts as {total}"
        )

    def _require_enough_boxes(
        self, first: Score, cards: Sequence[Card], tricks: Tricks | None
    ) -> None:
        """Refuse stray rows, or a game that was given up, since their sum is nobody's total."""
        boxes = sum(len(card.boxes) for card in cards)
        if not self._unknown and 2 * boxes <= len(tricks.names if tricks else ()):
            self._sheet.errors.append(
                f"{first.place}: {quoted(first.player)} has no total "
                f"and only {boxes} of the boxes here"
            )

    def _lines_by_round(
        self, scores: Sequence[Score], ruleset: Ruleset | None
    ) -> tuple[dict[int, "_Lines"], int | None]:
        """Sort a player's rows into the lines of their cards, and their recorded total."""
        lines: dict[int, _Lines] = defaultdict(_Lines)
        totals: dict[int, int] = {}
        for score in scores:
            try:
                kind, line = self._line(ruleset.tricks if ruleset else None, score.category)
            except BadInput as error:
                assert ruleset
                if score.category not in self._unknown:
                    self._sheet.errors.append(f"{score.place}: {error.message}")
                self._unknown[score.category] = ruleset
                continue
            if score.points is None or (kind, line) == ("other", "subtotal"):
                continue
            if kind == "other" and line == "total":
                # A printed card calls the sums of its sections totals too, and they are smaller.
                totals[score.round] = max(score.points, totals.get(score.round, 0))
                continue
            own = lines[score.round].boxes if kind == "trick" else lines[score.round].others
            if line in own and (kind, line) != ("other", "extra_bonus"):
                self._sheet.errors.append(f"{score.place}: {quoted(score.player)} has {line} twice")
            own[line] = own.get(line, 0) + score.points
        return lines, sum(totals.values()) if totals else None


def _section_sums(card: Card) -> set[int]:
    """Return the sums of up to the first half of a card's boxes, with and without the bonus."""
    sums = list(accumulate(card.boxes.values()))[1 : len(card.boxes) // 2]
    return {total + bonus for total in sums for bonus in (0, card.bonus)}


class _Lines(Struct):
    """What a sheet has for one card."""

    boxes: dict[str, int] = {}
    others: dict[str, int] = {}  # By the keys of `_OTHER_LINES`.


def _checked_cards(lines: dict[int, _Lines], tricks: Tricks | None) -> tuple[list[Card], list[str]]:
    """Return a card for each round, and in words all that is wrong with them."""
    cards, problems = [], []
    for round_, own in sorted(lines.items()):
        card = Card(own.boxes, own.others.get("bonus", 0), own.others.get("extra_bonus", 0))
        found = ["its rules are not known here, so it cannot be checked"]
        if tricks:
            card, found = tricks.check_card(card, round_, "bonus" in own.others)
        problems += [f"in round {round_}, {each}" if len(lines) > 1 else each for each in found]
        cards.append(replace(card, sound=not found))
    return cards, problems


def _find_line(tricks: Tricks | None, category: str) -> tuple[str, str]:
    """Return ("trick", its name), or ("other", a key of `_OTHER_LINES`)."""
    if tricks and category in tricks.names:
        return "trick", category
    key = heading_key(category)
    for line, pattern in _OTHER_LINES.items():
        if re.fullmatch(pattern, key):
            return "other", line
    return "trick", tricks.find_printed(category) if tricks else printable(category)


def _rules_hint(unknown: dict[str, Ruleset]) -> str:
    def has_them(name: str) -> bool:
        tricks = load_preset(name).tricks
        with suppress(BadInput):
            return bool(tricks and all(tricks.find_printed(box) for box in unknown))
        return False

    used = listed({ruleset.rules.name: None for ruleset in unknown.values()})
    fitting = [f"-r {name}" for name in preset_names() if has_them(name)]
    return f"the boxes were read as those of {used}; name other rules with " + (
        listed(fitting, "or") or "-r"
    )


def _result(date: str | None, players: Iterable[PlayerSummary | ImportedPlayer]) -> Hashable:
    """Return a game's day, players and totals."""
    return date and date[:10], comparable_totals((each.name, each.total) for each in players)


class ImportPlan:
    """The games that an import has to write, found by comparing sheets with a history."""

    def __init__(self, kept: Sequence[IndexEntry], removed: Collection[str]) -> None:
        self._by_id = {entry.endings[-1]: entry for entry in kept if entry.imported}
        self._removed = removed
        # A played game, or one whose players were renamed, is known by what it is now.
        self._by_fingerprint: dict[str, list[IndexEntry]] = defaultdict(list)
        for entry in kept:
            self._by_fingerprint[entry.fingerprint].append(entry)
        orders = (entry.imported.order for entry in kept if entry.imported)
        self._next_order = max(orders, default=0) + 1
        self.new: dict[str, ImportedGame] = {}
        self.with_new_cards: list[tuple[IndexEntry, ImportedGame]] = []
        self.already_kept = self.removed_earlier = 0
        self._results = {_result(entry.day, entry.summary.players) for entry in kept}

    @property
    def lookalikes(self) -> int:
        """How many new games have the day, players and totals of a kept one."""
        games = (game for game in self.new.values() if game.imported.endswith(".1"))
        return sum(_result(game.date, game.players) in self._results for game in games)

    def add_sheet(self, games: Iterable[ImportedGame]) -> None:
        """Match each game with a different kept one, so that equal games stay as many."""
        games = list(games)
        ids = {game.imported for game in games}
        matched: set[str] = set()
        for game in games:
            alike = self._by_fingerprint[game.imported.partition(".")[0]]
            unmatched = (e for e in alike if e.endings[-1] not in ids and e.name not in matched)
            if entry := self._by_id.get(game.imported) or next(unmatched, None):
                matched.add(entry.name)
                self._note_kept(entry, game)
            elif game.imported in self.new:
                self.already_kept += 1
            elif game.imported in self._removed:
                self.removed_earlier += 1
            else:
                self.new[game.imported] = replace(game, order=self._next_order + len(self.new))

    def _note_kept(self, entry: IndexEntry, game: ImportedGame) -> None:
        self.already_kept += 1
        had_cards = any(player.cards for player in entry.summary.players)
        has_same_names = [player.name for player in entry.summary.players] == [
            player.name for player in game.players
        ]
        if (
            entry.imported
            and has_same_names
            and not had_cards
            and any(p.cards for p in game.players)
        ):
            same = replace(game, imported=entry.endings[-1], order=entry.imported.order)
            self.with_new_cards.append((entry, same))
