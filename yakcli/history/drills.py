"""Drills: decisions in which a plausible move is clearly wrong.

The plausible move is one that the player once made, or else the one that is best for this turn
alone.
"""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count, islice

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from yakcli.coach.base import evaluator_for
from yakcli.core import rng
from yakcli.core.errors import BadInput
from yakcli.core.family import Position, Ruleset, Seat
from yakcli.core.moves import Roll
from yakcli.core.text import listed, quoted
from yakcli.engine.game import Game, Setup, new_game
from yakcli.engine.variants import ruleset_label, variant_of
from yakcli.history.index import GameFolder, IndexEntry
from yakcli.history.store import game_tag
from yakcli.solver.goals import Points, PointsThisTurn
from yakcli.solver.ranking import best_of, grade_move, loss_of
from yakcli.system import files

CLEAR_LOSS = 2.0  # A move that loses this many points is clearly wrong.
_LOG_NAME = ".practice"
_RECENT_GAMES = 100  # How many of a player's games are searched for mistakes.
_MAX_GAMES_WITHOUT_DRILL = 200  # The search gives up after this many seeded games in a row.
_SEATS = Seat("Ann"), Seat("Bob")  # Some decisions are about an opponent's throw.


class Drill(Struct, frozen=True):
    """A position to decide in."""

    key: str  # Its name in the practice log: a seed, or "TAG:MOVE" for a stored game's move.
    game: Game
    source: str = ""  # For a player's own mistake, the game that it was made in.


class _LogEntry(Struct):
    """How one player has done in the drills of one ruleset."""

    corrected: list[str] = field(default=[], name="mended")  # The keys of their own mistakes.
    missed: list[int] = []  # The seeds of the drills to ask again.


class PracticeLog:
    """A player's past answers, saved in the history's file `.practice`.

    Errors in reading or writing that file are ignored, since losing it loses no game.
    """

    def __init__(self, folder: str | None, player: str | None, ruleset: Ruleset) -> None:
        self._folder = folder
        self._key = f"{player or ''}: {ruleset_label(ruleset.rules.name, variant_of(ruleset))}"
        self._ruleset = ruleset
        self._entry = (_read_log(folder) if folder else {}).get(self._key, _LogEntry())

    def due_drills(self, mistakes: Iterator[Drill]) -> Iterator[Drill]:
        """Yield the uncorrected mistakes, then the drills that were missed, and then new ones."""
        yield from (drill for drill in mistakes if drill.key not in self._entry.corrected)
        for seed in self._entry.missed:
            if drill := _seeded_drill(self._ruleset, seed):
                yield drill
        yield from seeded_drills(self._ruleset, rng.fresh_seed())

    def record(self, drill: Drill, is_right: bool) -> None:
        """Save the first answer to a drill."""
        entry = self._entry
        if not drill.source:
            entry.missed = [seed for seed in entry.missed if seed != int(drill.key)]
            if not is_right:
                entry.missed.append(int(drill.key))
        elif is_right:
            entry.corrected.append(drill.key)
        if self._folder:
            _write_log(self._folder, _read_log(self._folder) | {self._key: entry})


def _read_log(folder: str) -> dict[str, _LogEntry]:
    path = os.path.join(folder, _LOG_NAME)
    with suppress(OSError, ValueError, msgspec.DecodeError), open(path, "rb") as file:
        return msgspec.json.decode(file.read(), type=dict[str, _LogEntry])
    return {}


def _write_log(folder: str, log: dict[str, _LogEntry]) -> None:
    with suppress(OSError):
        os.makedirs(folder, exist_ok=True)
        files.write(os.path.join(folder, _LOG_NAME), msgspec.json.encode(log))


def rename_in_practice_log(folder: str, old: str, new: str) -> None:
    """Add a player's past answers to those under another name."""
    log = _read_log(folder)
    if keys := [key for key in log if key.startswith(f"{old}: ")]:
        for key in keys:
            entry, merged = log.pop(key), log.setdefault(new + key.removeprefix(old), _LogEntry())
            merged.corrected += entry.corrected
            merged.missed += entry.missed
        _write_log(folder, log)


def require_player(name: str, known: Sequence[str]) -> None:
    if name not in known:
        hint = f"the history knows {listed(known[:16])}" if known else ""
        raise BadInput(f"no game of {quoted(name)} is kept", hint)


def choose_player(games: Sequence[IndexEntry], name: str | None) -> str | None:
    """Return the named player, who must have a game, or else the person with the most games."""
    people = Counter(
        player.name for stored in games for player in stored.summary.players if not player.is_bot
    )
    if name is not None:
        require_player(name, sorted(people))
    return name or max(people, key=people.__getitem__, default=None)


def own_mistakes(
    folder: GameFolder, games: Sequence[IndexEntry], player: str | None, ruleset: Ruleset
) -> Iterator[Drill]:
    """Yield the mistakes in a player's games: the latest game first, and its costliest first."""
    rules, evaluator = (ruleset.rules.name, variant_of(ruleset)), evaluator_for(ruleset, Points())
    matching = [
        stored for stored in games if (stored.summary.rules, stored.summary.variant) == rules
    ]
    for stored in reversed(matching[-_RECENT_GAMES:]):
        game, mistakes = folder.load_played(stored), []
        source = f"{player}'s game of {stored.local_date.date()}"
        for number, step in game.plays():
            if game.seat_now(step.before, step.seat) != game.names.index(player or ""):
                continue
            graded = grade_move(evaluator, step.before.position, step.move)
            if graded and graded.loss >= CLEAR_LOSS:
                before = _with_nothing_held(step.before.setup, graded.position)
                drill = Drill(f"{game_tag(game)}:{number}", before, source)
                mistakes.append((-graded.loss, number, drill))
        yield from (drill for *_, drill in sorted(mistakes))


def seeded_drills(ruleset: Ruleset, seed: int) -> Iterator[Drill]:
    """Yield drills from the games of a seed, for as long as the rules offer any."""
    drills = (_seeded_drill(ruleset, rng.nth_seed(seed, number)) for number in count())
    while drill := next(filter(None, islice(drills, _MAX_GAMES_WITHOUT_DRILL)), None):
        yield drill


def _seeded_drill(ruleset: Ruleset, seed: int) -> Drill | None:
    """Play a seed's game with the best moves, and make a drill of one trap (see `_is_trap`)."""
    evaluator = evaluator_for(ruleset, Points())
    game, traps = new_game(ruleset, _SEATS, seed), []
    while not game.over:
        if _is_trap(ruleset, game.position):
            traps.append(_with_nothing_held(game.setup, game.position))
        game = game.apply(best_of(evaluator.rank(game.position)).move)
    # Most traps are about which box to fill, so half of the drills prefer one about a hold.
    holds = [trap for trap in traps if isinstance(trap.position.legal_moves()[-1], Roll)]
    bits = rng.random_u64(seed, rng.TOSS, 0)
    choice, prefers_hold = divmod(bits, 2)
    if holds and prefers_hold:
        traps = holds
    return Drill(str(seed), traps[choice % len(traps)]) if traps else None


def _with_nothing_held(setup: Setup, position: Position) -> Game:
    """Return a drill's game. Dice that were left held would become part of the answer."""
    return Game(setup, replace(position, held=()) if position.held else position)


def _is_trap(ruleset: Ruleset, position: Position) -> bool:
    """Tell whether the move that is best for this turn is clearly wrong for the game."""
    if len(position.legal_moves()) < 2:
        return False
    ranking = evaluator_for(ruleset, Points()).rank(position)
    for_this_turn = evaluator_for(ruleset, PointsThisTurn()).rank(position)
    if for_this_turn == ranking:  # Turns are independent, so take the second-best move instead.
        return sorted(ranked.loss for ranked in ranking)[1] >= CLEAR_LOSS
    return loss_of(ranking, best_of(for_this_turn).move) >= CLEAR_LOSS
