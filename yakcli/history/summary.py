"""A summary is all that the statistics need of one finished game."""

from collections.abc import Iterator
from functools import lru_cache
from hashlib import sha256
from typing import Any

import msgspec
from msgspec import Struct

from yakcli.analysis.losses import Losses, can_grade_unasked, losses_in, whole_decisions
from yakcli.analysis.progress import Progress
from yakcli.core.family import Ruleset
from yakcli.engine.game import Game
from yakcli.games.rules_file import load_ruleset, preset_names

_MOST_CHANGES = 3  # Of a bundled ruleset, that its label spells out.


class PlayerSummary(Struct, array_like=True):
    name: str
    total: int | None  # None in a game that a forfeit cut short.
    share: float  # Of the win.
    is_bot: bool = False
    bonuses: int = 0
    most_bonuses: int = 0  # 0 where that is not known, too.
    losses: Losses | None = None


class Summary(Struct, array_like=True):
    rules: str  # The ruleset's name.
    variant: str  # What tells these rules from others of that name.
    players: list[PlayerSummary]
    has_decisions: bool = False
    awaits_grades: bool = False

    @property
    def label(self) -> str:
        return label_of(self.rules, self.variant)


def label_of(rules: str, variant: str) -> str:
    return f"{rules} ({variant})" if variant else rules


def summarise(game: Game) -> Summary:
    ruleset, winners, bonuses = game.ruleset, game.winners, [0] * len(game.names)
    for _, step in game.plays() if ruleset.most_bonuses else ():
        seat = game.seat_now(step.before, step.seat)
        if seat is not None and ruleset.wins_bonus(step.before.position, step.move, step.chance):
            bonuses[seat] += 1
    players = [
        PlayerSummary(
            seat.name,
            total,
            (seat.name in winners) / len(winners) if len(bonuses) > 1 else 0.0,
            bool(seat.bot),
            won,
            ruleset.most_bonuses,
        )
        for seat, total, won in zip(game.setup.seats, game.position.totals, bonuses, strict=True)
    ]
    has_decisions = ruleset.has_decisions
    return Summary(ruleset.rules.name, variant_of(ruleset), players, has_decisions, has_decisions)


def grade(summary: Summary, game: Game, progress: Progress) -> None:
    """Fill in the losses, unless that would take a long solve."""
    if can_grade_unasked(game.ruleset):
        for player, made in zip(summary.players, whole_decisions(game, progress), strict=True):
            player.losses = None if made is None else losses_in(made)
        summary.awaits_grades = False


@lru_cache(maxsize=16)
def variant_of(ruleset: Ruleset) -> str:
    """Return nothing for a bundled ruleset, its few changes as --set has them, or else a digest."""
    rules = dict(_keys(msgspec.to_builtins(ruleset.rules)))
    if ruleset.rules.name in preset_names():
        usual = dict(_keys(msgspec.to_builtins(load_ruleset(ruleset.rules.name).rules)))
        changed = [key for key in usual | rules if usual.get(key) != rules.get(key)]
        changes = [f"{key}={rules.get(key, 'false')}" for key in changed if key != "format"]
        if len(changes) <= _MOST_CHANGES and "order" not in changed:
            return ", ".join(sorted(changes))
    return "#" + sha256(msgspec.json.encode(rules, order="sorted")).hexdigest()[:8]


def _keys(table: dict[str, Any], path: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _keys(value, f"{path}{key}.")
        else:
            yield (
                path + key,
                value if isinstance(value, str) else msgspec.json.encode(value).decode(),
            )
