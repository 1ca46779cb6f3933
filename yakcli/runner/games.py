"""The one function that plays many games: in batches where it can, and otherwise in the engine."""

from collections.abc import Generator, Iterable
from functools import partial

import numpy as np
from msgspec.structs import replace

from yakcli.bots.launch import end_run
from yakcli.coach.base import simulator_for
from yakcli.core.family import Ruleset
from yakcli.core.rng_arrays import Words
from yakcli.runner.chunks import Bot, Chunk, Played
from yakcli.runner.move_by_move import WholeTurns, play_in_engine
from yakcli.solver.batch import AtRandom, BatchSeat, SoloStrategy
from yakcli.system.pools import Pool
from yakcli.system.progress import Progress, WorkDone, silent


def play_games(
    chunks: Iterable[Chunk], pool: Pool, done: WorkDone | None = None
) -> Generator[Played, None, None]:
    """Play chunks in a pool, and yield their games in order. `done` counts the games."""
    done = done or WorkDone(silent, "", 0)

    def play_here(chunk: Chunk) -> Played:
        return _play_chunk(pool.id, chunk, done.part(len(chunk.numbers)))

    play = partial(_play_chunk, pool.id) if pool.has_workers else play_here
    try:
        for played in pool.map(play, chunks):
            done.advance(len(played.seeds))
            yield played
    finally:
        end_run(pool.id)


def batch_strategy(bot: Bot, ruleset: Ruleset) -> SoloStrategy | None:
    """Return how a batch plays a bot's seat, or None if the engine must play it."""
    # With nothing to decide, all bots play alike.
    strategy = bot.solo if ruleset.has_decisions else AtRandom()
    return strategy if strategy and simulator_for(ruleset) else None


def _play_chunk(run: str, chunk: Chunk, progress: Progress = silent) -> Played:
    seeds, ruleset = chunk.seeds(), chunk.ruleset
    if chunk.playtest and (playtest := chunk.playtest(ruleset)).is_batched:
        details = playtest.play([str(bot.built_in) for bot in chunk.bots], seeds, progress)
        totals = list(details.totals[-1])
        return Played(chunk=chunk, seeds=seeds, totals=totals, turns=details.turns, details=details)
    strategies = [None if chunk.playtest else batch_strategy(bot, ruleset) for bot in chunk.bots]
    if len(strategies) == 1 and strategies[0]:
        return _play_solitaire_batch(chunk, seeds, BatchSeat(strategies[0]), progress)
    played, known = _play_batches(chunk, seeds, strategies)
    if known:
        play_in_engine(run, played, known, progress)
    return replace(played, choices=(), lines=chunk.encode(played)) if chunk.encode else played


def _play_solitaire_batch(
    chunk: Chunk, seeds: Words, seat: BatchSeat, progress: Progress
) -> Played:
    """Play up to millions of games, with no work in Python for each."""
    simulator = simulator_for(chunk.ruleset)
    assert simulator
    batch = simulator.play([seat], seeds, chunk.recorded >= len(seeds), progress)
    totals, choices = batch.seats[0].totals, batch.seats[0].choices
    if 0 < chunk.recorded < len(seeds):  # Recording every game would be far slower.
        choices = simulator.play([seat], seeds[: chunk.recorded], True, silent).seats[0].choices
    return Played(chunk=chunk, seeds=seeds, totals=[totals], turns=batch.turns, choices=[choices])


def _play_batches(
    chunk: Chunk, seeds: Words, strategies: list[SoloStrategy | None]
) -> tuple[Played, dict[int, WholeTurns]]:
    """Play the seats that no other seat affects.

    Also return, for each game that the engine must finish, the turns of the seats that were played.
    """
    count, seats = chunk.seatings.shape
    played = Played(
        chunk=chunk,
        seeds=seeds,
        totals=list(np.zeros((seats, count), np.int32)),
        turns=np.zeros(count, np.int64),
        choices=[[[]] * count for _ in range(seats)],
    )
    known: dict[int, WholeTurns] = {}
    # Games whose seats have the same strategies, in the same order, make one batch.
    strategy_ids = np.array([strategies.index(each) for each in strategies])[chunk.seatings]
    games_by_strategies: dict[tuple[int, ...], list[int]] = {}
    for game, row in enumerate(map(tuple, strategy_ids.tolist())):
        games_by_strategies.setdefault(row, []).append(game)
    for row, games in games_by_strategies.items():
        bots = chunk.seatings[games].T.astype(np.uint64)
        lineup = [
            BatchSeat(strategy, bots[seat]) if (strategy := strategies[strategy_id]) else None
            for seat, strategy_id in enumerate(row)
        ]
        results = {}
        if any(lineup) and (simulator := simulator_for(chunk.ruleset)):
            batch = simulator.play(lineup, seeds[games], True, silent)
            results, played.turns[games] = batch.seats, batch.turns
        for seat, result in results.items():
            played.totals[seat][games], column = result.totals, played.choices[seat]
            for game, choices in zip(games, result.choices, strict=True):
                column[game] = choices
        if not all(lineup):
            for place, game in enumerate(games):
                known[game] = {seat: result.turns[place] for seat, result in results.items()}
    return played, known
