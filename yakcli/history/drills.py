"""A drill is a decision in which a plausible move is clearly wrong.

The plausible move is one that the player once made, or else the one that is best for this turn.
"""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

import msgspec
from msgspec import Struct

from yakcli.analysis.families import evaluator_for
from yakcli.analysis.goals import Points, PointsThisTurn
from yakcli.analysis.ranking import best_of, grade_move, loss_of
from yakcli.core import rng
from yakcli.core.errors import BadInput
from yakcli.core.family import Position, Ruleset, Seat
from yakcli.core.moves import Roll
from yakcli.core.text import listed, quoted
from yakcli.engine import files
from yakcli.engine.game import Game, new_game
from yakcli.history.index import GameFolder, KeptGame, label_of, variant_of
from yakcli.history.store import game_tag

CLEAR_LOSS = 2.0  # Points.
_RECENT_GAMES, _MOST_BARREN_GAMES = 100, 200
_SEATS = Seat("Ann"), Seat("Bob")  # Some decisions are about a rival's throw.


class Drill(Struct, frozen=True):
    name: str  # It stands for the drill in the record.
    game: Game
    source: str = ""  # Words for where one of the player's own mistakes was made.


class Record(Struct):
    """The record has the player's own mistakes that are mended, and the drills that they missed."""

    mended: list[str] = []
    missed: list[int] = []  # The seeds of their games.


class Notebook:
    """The notebook keeps each player's record beside the history. Losing it loses no game."""

    def __init__(self, folder: str | None, player: str | None, ruleset: Ruleset) -> None:
        self._path = folder and os.path.join(folder, ".practice")
        self._key = f"{player or ''}: {label_of(ruleset.rules.name, variant_of(ruleset))}"
        self.record = self._read().get(self._key, Record())

    def _read(self) -> dict[str, Record]:
        with (
            suppress(OSError, ValueError, msgspec.DecodeError),
            open(self._path or "", "rb") as file,
        ):
            return msgspec.json.decode(file.read(), type=dict[str, Record])
        return {}

    def note(self, drill: Drill, is_right: bool) -> None:
        record = self.record
        if drill.source:
            record.mended += [drill.name] * is_right
        else:
            others = [seed for seed in record.missed if seed != int(drill.name)]
            record.missed = others + [int(drill.name)] * (not is_right)
        with suppress(OSError):
            if self._path:
                os.makedirs(os.path.dirname(self._path), exist_ok=True)
                files.write(self._path, msgspec.json.encode(self._read() | {self._key: record}))


def usual_player(games: Sequence[KeptGame], asked: str | None) -> str | None:
    """Return the player who was asked for, or else the person with the most games."""
    people = Counter(p.name for each in games for p in each.summary.players if not p.is_bot)
    if asked is not None and asked not in people:
        known = f"the history knows {listed(sorted(people)[:16])}" if people else ""
        raise BadInput(f"no game of {quoted(asked)} is kept", known)
    return asked or max(people, key=people.__getitem__, default=None)


def games_of(games: Sequence[KeptGame], player: str | None) -> list[KeptGame]:
    return [each for each in games if player in [p.name for p in each.summary.players]]


def own_mistakes(
    folder: GameFolder, games: Sequence[KeptGame], player: str | None, ruleset: Ruleset
) -> Iterator[Drill]:
    """Yield those of the latest game first, and the costliest of a game first."""
    rules, evaluator = (ruleset.rules.name, variant_of(ruleset)), evaluator_for(ruleset, Points())
    own = [e for e in games_of(games, player) if (e.summary.rules, e.summary.variant) == rules]
    for kept in own[::-1][:_RECENT_GAMES]:
        game, found = folder.load(kept), []
        source = f"{player}'s game of {kept.local_date.date()}"
        for number, step in game.plays():
            is_own = game.seat_now(step.before, step.seat) == game.names.index(player or "")
            graded = grade_move(evaluator, step.before.position, step.move) if is_own else None
            if graded and graded.loss >= CLEAR_LOSS:
                then = Game(step.before.setup, graded.position)
                found.append(
                    (-graded.loss, number, Drill(f"{game_tag(game)}:{number}", then, source))
                )
        yield from (drill for *_, drill in sorted(found))


def seeded_drill(ruleset: Ruleset, seed: int) -> Drill | None:
    """Return a drill from the game that best play makes of a seed, if it has one."""
    evaluator = evaluator_for(ruleset, Points())
    game, traps = new_game(ruleset, _SEATS, seed), []
    while not game.over:
        if _has_a_trap(ruleset, game.position):
            traps.append(Game(game.setup, game.position))
        game = game.apply(best_of(evaluator.rank(game.position)).move)
    # Most traps are of the box, so half of the drills look for one of the hold.
    holds = [each for each in traps if isinstance(each.position.legal_moves()[-1], Roll)]
    bits = rng.word(seed, rng.TOSS, 0)
    traps = (holds if bits % 2 else []) or traps
    return Drill(str(seed), traps[bits // 2 % len(traps)]) if traps else None


def _has_a_trap(ruleset: Ruleset, position: Position) -> bool:
    if len(position.legal_moves()) < 2:
        return False
    ranking = evaluator_for(ruleset, Points()).rank(position)
    for_this_turn = evaluator_for(ruleset, PointsThisTurn()).rank(position)
    if for_this_turn == ranking:  # No turn bears on a later one, so the runner-up is the lure.
        return sorted(each.loss for each in ranking)[1] >= CLEAR_LOSS
    return loss_of(ranking, best_of(for_this_turn).move) >= CLEAR_LOSS


def seeded_drills(ruleset: Ruleset, seed: int) -> Iterator[Drill]:
    number = barren = 0
    while barren < _MOST_BARREN_GAMES:
        drill = seeded_drill(ruleset, rng.nth_seed(seed, number))
        number, barren = number + 1, 0 if drill else barren + 1
        if drill:
            yield drill


def due_drills(
    ruleset: Ruleset, mistakes: Iterator[Drill], record: Record, count: int
) -> list[Drill]:
    """Take the player's own mistakes, then the drills that they missed, and then new ones."""
    unmended = (drill for drill in mistakes if drill.name not in record.mended)
    missed = filter(None, (seeded_drill(ruleset, seed) for seed in record.missed))
    return list(islice(chain(unmended, missed, seeded_drills(ruleset, rng.fresh_seed())), count))
