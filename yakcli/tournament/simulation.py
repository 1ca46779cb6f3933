"""A simulation is many solitaire games of one built-in bot."""

from functools import partial

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from yakcli.analysis import jobs
from yakcli.analysis.coach import BatchSeat
from yakcli.analysis.distribution import Distribution
from yakcli.analysis.families import simulator_for
from yakcli.analysis.progress import Progress, silent
from yakcli.analysis.rng_arrays import nth_seeds
from yakcli.bots import seated
from yakcli.bots.strategies import strategy_named
from yakcli.core.errors import BadInput
from yakcli.core.family import Ruleset, Seat
from yakcli.engine.game import new_game
from yakcli.games.families import ruleset_from
from yakcli.tournament.pools import local_pool

MOST_GAMES = 10**12
_BATCHED, _STEPPED = 2**20, 200  # Games in a chunk.


class Simulation(Struct):
    rules: str
    bot: str
    seed: int
    games: int
    totals: Distribution
    turns: float  # The mean number in a game.

    @property
    def standard_error(self) -> float | None:
        """Return the standard error of the mean total, which one game does not have."""
        return self.totals.sd / (self.games - 1) ** 0.5 if self.games > 1 else None


class _Games(Struct, frozen=True):
    rules: bytes
    bot: str
    seed: int
    numbers: range


def cards_need_rivals(ruleset: Ruleset) -> bool:
    """Tell whether cards are played only on others' throws, so that solitaire plays none."""
    rules = msgspec.to_builtins(ruleset.rules)
    return bool(rules.get("cards", {}).get("mode") == "combat")


def simulate(ruleset: Ruleset, bot: str, games: int, seed: int, progress: Progress) -> Simulation:
    """Play the games. Only whole numbers are summed, so their order makes no difference."""
    if not 1 <= games <= MOST_GAMES:
        raise BadInput(f"--games must be from 1 to {MOST_GAMES:,}")
    rules = msgspec.json.encode(ruleset.rules)
    ruleset = ruleset_from(rules)
    seated.prepare(ruleset, [bot], progress)
    is_batched = strategy_named(bot).solo and simulator_for(ruleset)
    counts, turns = np.zeros(0, np.int64), 0

    def within_chunk(label: str, done: int, total: int) -> None:
        played = int(counts.sum())
        progress(label, played + min(size, games - played) * done // total, games)

    # A batch shares its work among threads, and a few games are not worth starting a process.
    size = _BATCHED if is_batched else _STEPPED
    processes = 1 if is_batched or games <= size else jobs.count()
    with local_pool(processes) as pool:
        chunks = (
            _Games(rules, bot, seed, range(games)[at:][:size]) for at in range(0, games, size)
        )
        work = partial(_play, progress=within_chunk if processes == 1 else silent)
        for more, more_turns in pool.map(work, chunks):
            counts = np.pad(counts, (0, max(0, len(more) - len(counts))))
            counts[: len(more)] += more
            turns += more_turns
            progress("Playing", int(counts.sum()), games)
    totals = Distribution(counts.tolist())
    return Simulation(ruleset.rules.name, bot, seed, games, totals, turns / games)


def _play(games: _Games, progress: Progress) -> tuple[NDArray[np.intp], int]:
    """Return the number of games by final total, and the number of turns in all.

    The array has shape (highest total + 1,), and entry t counts the games that ended on t.
    """
    ruleset, seeds = ruleset_from(games.rules), nth_seeds(games.seed, games.numbers)
    solo, simulator = strategy_named(games.bot).solo, simulator_for(ruleset)
    if solo and simulator:
        batch = simulator.play([BatchSeat(solo)], seeds, False, progress)
        return np.bincount(batch.seats[0].totals), batch.turns
    totals, turns = [], 0
    for seed in seeds.tolist():
        game = seated.play_seated(new_game(ruleset, [Seat(games.bot, games.bot)], seed))
        totals.append(game.position.totals[0])
        turns += len({step.before.position.turn for step in game.steps()})
    return np.bincount(totals), turns
