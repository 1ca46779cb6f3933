"""Many solitaire games of one built-in bot."""

from functools import partial

import msgspec
import numpy as np
from msgspec import Struct

from yakcli.analysis.coach import Player, Progress, coach_for, silent
from yakcli.analysis.distribution import Distribution
from yakcli.analysis.rng_arrays import Array, nth_seeds
from yakcli.arena.pool import local_pool, ruleset_from
from yakcli.bots import builtin
from yakcli.core.errors import BadInput
from yakcli.core.protocol import Ruleset, Seat
from yakcli.engine.game import new_game

MOST_GAMES = 10**12
_BATCHED, _STEPPED = 2**20, 200  # Games in a chunk.


class _Chunk(Struct, frozen=True):
    rules: bytes
    bot: str
    seed: int
    games: range


def simulate(
    ruleset: Ruleset, bot: str, games: int, seed: int, jobs: int, progress: Progress
) -> tuple[Distribution, float]:
    """The totals, and the mean number of turns. Only whole numbers are summed, in any order."""
    if not 1 <= games <= MOST_GAMES:
        raise BadInput(f"--games must be from 1 to {MOST_GAMES:,}")
    rules = msgspec.json.encode(ruleset.rules)
    ruleset = ruleset_from(rules)
    builtin.prepare(ruleset, [bot], progress)
    counts, turns = np.zeros(0, np.int64), 0

    def within_chunk(label: str, done: int, total: int) -> None:
        played = int(counts.sum())
        progress(label, played + min(size, games - played) * done // total, games)

    with local_pool(jobs) as pool:
        size = min(-(-games // jobs), _BATCHED if coach_for(ruleset).can_batch else _STEPPED)
        chunks = (
            _Chunk(rules, bot, seed, range(games)[at:][:size]) for at in range(0, games, size)
        )
        work = partial(_play, progress=within_chunk if jobs == 1 else silent)
        for more, more_turns in pool.map(work, chunks):
            counts = np.pad(counts, (0, max(0, len(more) - len(counts))))
            counts[: len(more)] += more
            turns += more_turns
            progress("Playing", int(counts.sum()), games)
    return Distribution(counts.tolist()), turns / games


def _play(chunk: _Chunk, progress: Progress) -> tuple[Array, int]:
    ruleset, seeds = ruleset_from(chunk.rules), nth_seeds(chunk.seed, chunk.games)
    if coach_for(ruleset).can_batch:
        batch = coach_for(ruleset).batch([Player(chunk.bot)], seeds, False, progress)
        return np.bincount(batch.totals[0]), batch.turns
    totals, turns = [], 0
    for seed in seeds.tolist():
        game = builtin.play_seated(new_game(ruleset, [Seat(chunk.bot, chunk.bot)], seed))
        totals.append(game.position.totals[0])
        turns += len({step.before.position.turn for step in game.steps()})
    return np.bincount(totals), turns
