"""A chunk is some of one match's games, and the unit of work here or on another machine.

Bot processes start afresh for each chunk, and chunks are cut the same way whatever --jobs is and
wherever a run was resumed. So even a bot that keeps state gives the same results.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import lru_cache
from typing import Any
from weakref import WeakKeyDictionary

import msgspec
import numpy as np
from msgspec import Raw, Struct

from yakcli.analysis.batch import AtRandom, BatchSeat
from yakcli.analysis.families import simulator_for
from yakcli.analysis.progress import silent
from yakcli.arena.schedule import Lineup, Match
from yakcli.arena.tally import GameRecord, finishing_ranks
from yakcli.bots.entrants import Entrant
from yakcli.bots.machine_faults import folder_here
from yakcli.bots.process import BotProcess, Conditions
from yakcli.bots.referee import Forfeit, built_in, external, referee, scripted
from yakcli.core import generator
from yakcli.core.errors import MachineFault
from yakcli.core.protocol import Seat
from yakcli.core.text import pastable
from yakcli.engine.game import new_game
from yakcli.games.build import ruleset_from

# The fewest and the most deals in a chunk. Early ones are small, so that results come soon.
_STEPPED, _BATCHED = (10, 200), (500, 4000)

_FEW_GAMES = 6  # With fewer, the engine plays the random bot sooner than a batch does.

_called_off: set[str] = set()
_running: WeakKeyDictionary[BotProcess, str] = WeakKeyDictionary()  # Each with its run.
_Seated = dict[int, tuple[int, list[int]]]  # By seat: a total, and the choices that led to it.


class Chunk(Struct, frozen=True):
    run: str
    conditions: Conditions
    bots: tuple[Entrant, ...]
    seed: int
    match: Match
    games: range


class ChunkResult(Struct):
    lines: list[bytes]
    stderr: dict[int, bytes]


def cut(match: Match, batched: bool) -> Iterator[range]:
    (fewest, most), start = _BATCHED if batched else _STEPPED, 0
    while start < match.games:
        deals = min(max(fewest, start // match.games_a_deal), most)
        yield (games := range(start, min(match.games, start + deals * match.games_a_deal)))
        start = games.stop


def call_off(run: str) -> None:
    """Drop a run's chunks and end its bots, on a cluster's worker that outlives the run."""
    _called_off.add(run)
    for bot, its_run in list(_running.items()):
        if its_run == run:
            bot.kill()


def play_chunk(chunk: Chunk) -> ChunkResult:
    match, ruleset, lines = chunk.match, ruleset_from(chunk.conditions.rules), []
    seeds = {
        index: generator.nth_seed(chunk.seed, match.seed_number(index)) for index in chunk.games
    }
    files = _bots_files(chunk.run, chunk.bots, folder_here(chunk.conditions.directory))
    batched = _play_batches(chunk, seeds)
    with ExitStack() as running:
        processes = {
            entrant: running.enter_context(BotProcess(chunk.bots[entrant], chunk.conditions))
            for entrant in match.lineup
            if not chunk.bots[entrant].built_in
        }
        _running.update(dict.fromkeys(processes.values(), chunk.run))
        drivers = {
            each: built_in(bot, each)
            if (bot := chunk.bots[each].built_in)
            else external(processes[each])
            for each in match.lineup
        }
        for index, seed in seeds.items():
            if chunk.run in _called_off:
                break
            seating, known = match.seating(index), batched.get(index, {})
            names = [chunk.bots[entrant].name for entrant in seating]
            forfeits: list[Forfeit] = []
            if len(known) == len(seating):
                totals, choices = [t for t, _ in known.values()], [c for _, c in known.values()]
            else:
                game, choices, forfeits = referee(
                    new_game(ruleset, [Seat(name) for name in names], seed),
                    [
                        scripted(known[s][1]) if s in known else drivers[e]
                        for s, e in enumerate(seating)
                    ],
                )
                totals = list(game.position.totals)
            for forfeit in forfeits:
                _check_files(forfeit.player, files[forfeit.player])
            lines.append(_line(match, index, seed, names, totals, forfeits, choices))
    return ChunkResult(
        lines, {each: bytes(bot.stderr) for each, bot in processes.items() if bot.stderr}
    )


@lru_cache(maxsize=8)
def _bots_files(run: str, bots: tuple[Entrant, ...], folder: str | None) -> dict[str, list[str]]:
    """List the files that each bot's command named when this process first played for the run."""
    return {
        bot.name: [
            path
            for path in (os.path.join(folder or "", word) for word in bot.command)
            if bot.kind == "python" or os.path.isfile(path)
        ]
        for bot in bots
    }


def _check_files(name: str, paths: list[str]) -> None:
    """Raise MachineFault if a bot's script has been taken away, since that is no lost game."""
    for path in paths:
        if not os.path.isfile(path):
            raise MachineFault(f"the bot {name} could not go on: {pastable(path)} was removed")


def _play_batches(chunk: Chunk, seeds: dict[int, int]) -> dict[int, _Seated]:
    """Play ahead the seats that no other seat affects, and return them by game."""
    simulator = simulator_for(ruleset_from(chunk.conditions.rules))
    if simulator is None:
        return {}
    by_seating: dict[Lineup, list[int]] = {}
    for index in chunk.games:
        by_seating.setdefault(chunk.match.seating(index), []).append(index)
    played: dict[int, _Seated] = {index: {} for index in chunk.games}
    for seating, games in by_seating.items():
        seats: list[BatchSeat | None] = []
        for entrant in seating:
            solo = chunk.bots[entrant].solo
            too_few = solo == AtRandom() and len(games) < _FEW_GAMES
            seats.append(BatchSeat(solo, entrant) if solo and not too_few else None)
        own_seeds = np.array([seeds[index] for index in games], np.uint64)
        for seat, results in simulator.play(seats, own_seeds, True, silent).seats.items():
            by_game = zip(games, results.totals.tolist(), results.choices, strict=True)
            for index, total, choices in by_game:
                played[index][seat] = total, choices
    return played


def _line(
    match: Match,
    index: int,
    seed: int,
    names: list[str],
    totals: list[int],
    forfeits: list[Forfeit],
    choices: Sequence[Any],
) -> bytes:
    ranks = finishing_ranks(names, totals, forfeits)
    best = max(ranks)
    record = GameRecord(
        game=match.games_before + index + 1,
        match=match.number,
        deal=match.deal(index),
        seed=seed,
        players=names,
        totals=totals,
        winners=[name for name, rank in zip(names, ranks, strict=True) if rank == best],
        forfeits=forfeits,
        choices=Raw(msgspec.json.encode(choices)),
    )
    return msgspec.json.encode(record) + b"\n"
