"""Simulations: many solitaire games of one built-in bot. This module imports NumPy."""

from functools import partial

import msgspec
import numpy as np
from msgspec import UNSET, UnsetType
from numpy.typing import NDArray

from yakcli.analysis import jobs
from yakcli.analysis.answers import summary_fields
from yakcli.analysis.coach import BatchSeat, coach_of, simulator_for
from yakcli.analysis.distribution import Distribution
from yakcli.analysis.progress import Progress, silent
from yakcli.analysis.rng_arrays import nth_seeds
from yakcli.bots import seated
from yakcli.bots.strategies import strategy_named
from yakcli.core.errors import BadInput
from yakcli.core.family import Ruleset, Seat
from yakcli.core.result import Result
from yakcli.engine.game import new_game
from yakcli.games.families import ruleset_from
from yakcli.tournament.pools import local_pool

MAX_GAMES = 10**12
# The games in one chunk of work, when a simulator plays them and when the engine does.
_SIMULATOR_CHUNK, _ENGINE_CHUNK = 2**20, 200


class ScoreCount(Result, frozen=True):
    score: int
    games: int


class TurnCount(Result, frozen=True):
    turns: int
    games: int


class Simulation(Result, frozen=True):
    """The final totals of many solitaire games."""

    rules: str
    bot: str
    seed: int
    games: int
    mean: float
    standard_error: float | None  # Of the mean. None for a single game.
    turns: float  # The mean number of turns in a game.
    sd: float
    median: int
    percentiles: dict[int, int]
    histogram: tuple[ScoreCount, ...]
    turns_histogram: tuple[TurnCount, ...] | UnsetType = UNSET  # Only for a race to a target.


def simulate(ruleset: Ruleset, bot: str, games: int, seed: int, progress: Progress) -> Simulation:
    """Play the games. Only whole numbers are summed, so their order makes no difference."""
    if not 1 <= games <= MAX_GAMES:
        raise BadInput(f"--games must be from 1 to {MAX_GAMES:,}")
    rules = msgspec.json.encode(ruleset.rules)
    ruleset = ruleset_from(rules)  # The copy that _play gets, so that its tables are prepared.
    seated.prepare(ruleset, [bot], progress)
    is_batched = strategy_named(bot).solo and simulator_for(ruleset)
    counts = turn_counts = np.zeros(0, np.int64)

    def within_chunk(label: str, done: int, total: int) -> None:
        played = int(counts.sum())
        progress(label, played + min(size, games - played) * done // total, games)

    # A batch shares its work among threads, and a few games are not worth starting a process.
    size = _SIMULATOR_CHUNK if is_batched else _ENGINE_CHUNK
    processes = 1 if is_batched or games <= size else jobs.count()
    with local_pool(processes) as pool:
        chunks = (range(start, min(start + size, games)) for start in range(0, games, size))
        work = partial(_play, rules, bot, seed, within_chunk if processes == 1 else silent)
        for chunk_counts, chunk_turns in pool.map(work, chunks):
            counts, turn_counts = _added(counts, chunk_counts), _added(turn_counts, chunk_turns)
            progress("Playing", int(counts.sum()), games)
    totals = Distribution(counts.tolist())
    lengths = [TurnCount(turns, count) for turns, count in enumerate(turn_counts.tolist()) if count]
    return Simulation(
        rules=ruleset.rules.name,
        bot=bot,
        seed=seed,
        games=games,
        mean=totals.mean,
        standard_error=totals.sd / (games - 1) ** 0.5 if games > 1 else None,
        turns=sum(length.turns * length.games for length in lengths) / games,
        histogram=tuple(ScoreCount(score, int(count)) for score, count in totals.weights.items()),
        turns_histogram=tuple(lengths) if coach_of(ruleset).is_race else UNSET,
        **summary_fields(totals),
    )


def _added(counts: NDArray[np.int64], more: NDArray[np.intp]) -> NDArray[np.int64]:
    """Add two arrays of counts, which may differ in length."""
    counts = np.pad(counts, (0, max(0, len(more) - len(counts))))
    counts[: len(more)] += more
    return counts


def _play(
    rules: bytes, bot: str, seed: int, progress: Progress, game_numbers: range
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Count the games by their final total, and by their number of turns."""
    ruleset, seeds = ruleset_from(rules), nth_seeds(seed, game_numbers)
    solo, simulator = strategy_named(bot).solo, simulator_for(ruleset)
    if solo and simulator:
        batch = simulator.play([BatchSeat(solo)], seeds, False, progress)
        return np.bincount(batch.seats[0].totals), np.bincount(batch.turns)
    totals, turns = [], []
    for game_seed in seeds.tolist():
        game = seated.play_seated(new_game(ruleset, [Seat(bot, bot)], game_seed))
        totals.append(game.position.totals[0])
        turns.append(len({step.before.position.turn for step in game.steps()}))
    return np.bincount(totals), np.bincount(turns)
