"""A chunk is some games that follow each other in the log: the unit of work, here or elsewhere.

Bot processes start afresh for each chunk. Theirs are cut the same way whatever --jobs is and
wherever a run was resumed, so even a bot that keeps state gives the same results.
"""

import os
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from weakref import WeakKeyDictionary

import msgspec
import numpy as np
from msgspec import Raw, Struct

from yakcli.analysis.coach import BatchSeat
from yakcli.analysis.families import simulator_for
from yakcli.analysis.progress import silent
from yakcli.bots.entrants import Entrant
from yakcli.bots.launch import folder_here
from yakcli.bots.process import BotProcess, Conditions
from yakcli.bots.referee import Forfeit, built_in, external, given_up, referee, scripted
from yakcli.core.errors import MachineFault
from yakcli.core.family import Seat
from yakcli.core.text import pastable
from yakcli.engine.game import new_game
from yakcli.games.families import ruleset_from
from yakcli.tournament.records import GameRecord, finishing_ranks
from yakcli.tournament.schedule import Fixtures

MOST_TIMEOUTS = 3  # In games in a row, after which a bot forfeits the rest of its chunk.

_called_off: set[str] = set()
_running: WeakKeyDictionary[BotProcess, str] = WeakKeyDictionary()  # Each with its run.
_files: dict[tuple[str, str], list[str]] = {}  # By run and bot, as this process first saw them.
_Ahead = tuple[int, list[int]] | None  # Of a seat that a batch played: its total and its choices.


class Chunk(Struct, frozen=True):
    run: str
    conditions: Conditions
    bots: tuple[Entrant, ...]
    games_before: int
    fixtures: Fixtures


class ChunkResult(Struct):
    games_before: int
    lines: list[bytes]
    stderr: dict[int, bytes]


def call_off(run: str) -> None:
    """Drop a run's chunks and end its bots, on a cluster's worker that outlives the run."""
    _called_off.add(run)
    for bot, its_run in list(_running.items()):
        if its_run == run:
            bot.kill()


def play_chunk(chunk: Chunk) -> ChunkResult:
    fixtures, names = chunk.fixtures, [bot.name for bot in chunk.bots]
    lines: list[bytes] = []
    columns = (each.tolist() for each in msgspec.structs.astuple(fixtures))
    with ExitStack() as running:
        table = _Table(chunk, running)
        for match, deal, seed, seating, ahead in zip(*columns, _play_ahead(chunk), strict=True):
            if chunk.run in _called_off:
                break
            players = tuple([names[entrant] for entrant in seating])
            forfeits: Sequence[Forfeit] = ()
            if None in ahead:
                totals, choices, forfeits = table.play(seed, seating, ahead)
            else:
                totals, choices = zip(*ahead, strict=True)
            best = max(ranks := finishing_ranks(players, totals, forfeits))
            winners = tuple(
                [name for name, rank in zip(players, ranks, strict=True) if rank == best]
            )
            about = chunk.games_before + len(lines) + 1, match, deal, seed, players, totals, winners
            record = GameRecord(*about, tuple(forfeits), Raw(msgspec.json.encode(choices)))
            lines.append(msgspec.json.encode(record) + b"\n")
    stderr = {each: bytes(bot.stderr) for each, bot in table.processes.items() if bot.stderr}
    return ChunkResult(chunk.games_before, lines, stderr)


class _Table:
    """A table plays a chunk's games through the engine, with its bots' processes."""

    def __init__(self, chunk: Chunk, running: ExitStack) -> None:
        self._chunk, self._ruleset = chunk, ruleset_from(chunk.conditions.rules)
        bots = {each: chunk.bots[each] for each in set(chunk.fixtures.seatings.ravel().tolist())}
        self.processes = {
            each: running.enter_context(BotProcess(bot, chunk.conditions))
            for each, bot in bots.items()
            if not bot.built_in
        }
        _running.update(dict.fromkeys(self.processes.values(), chunk.run))
        for process in self.processes.values():
            running.callback(process.end_input)  # This comes first, so all of them end together.
            if self._ruleset.has_decisions:
                process.warm_up()
        self._drivers = {
            each: built_in(bot.built_in, each) if bot.built_in else external(self.processes[each])
            for each, bot in bots.items()
        }
        self._timeouts = Counter[int]()
        for bot in bots.values():
            files = bot.files_in(folder_here(chunk.conditions.directory))
            _files.setdefault((chunk.run, bot.name), list(files.values()))

    def play(
        self, seed: int, seating: Sequence[int], ahead: Sequence[_Ahead]
    ) -> tuple[tuple[int, ...], Sequence[list[int]], Sequence[Forfeit]]:
        seats = [Seat(self._chunk.bots[entrant].name) for entrant in seating]
        drivers = [
            scripted(played[1]) if played else self._drivers[entrant]
            for entrant, played in zip(seating, ahead, strict=True)
        ]
        game, choices, forfeits = referee(new_game(self._ruleset, seats, seed), drivers)
        causes = {forfeit.player: forfeit.cause for forfeit in forfeits}
        for entrant, seat, made in zip(seating, seats, choices, strict=True):
            if cause := causes.get(seat.name):
                self._check_files(seat.name)
            if cause == "timeout":
                self._timeouts[entrant] += 1
            elif cause or made:  # A game that ended before its first decision says nothing.
                self._timeouts[entrant] = 0
            if self._timeouts[entrant] == MOST_TIMEOUTS:
                self._drivers[entrant] = given_up(MOST_TIMEOUTS)
        return game.position.totals, choices, forfeits

    def _check_files(self, name: str) -> None:
        """Raise MachineFault if a bot's script has been taken away, since that is no lost game."""
        for path in _files[self._chunk.run, name]:
            if not os.path.isfile(path):
                raise MachineFault(f"the bot {name} could not go on: {pastable(path)} was removed")


def _play_ahead(chunk: Chunk) -> list[Sequence[_Ahead]]:
    """Play in batches the seats that no other seat affects, and return them by game and seat."""
    seatings = chunk.fixtures.seatings
    played: list[Sequence[_Ahead]] = [[None] * seatings.shape[1]] * len(seatings)
    if (simulator := simulator_for(ruleset_from(chunk.conditions.rules))) is None:
        return played
    solos = [bot.solo for bot in chunk.bots]
    kinds = np.array([solos.index(solo) for solo in solos])[seatings]
    by_kinds: dict[tuple[int, ...], list[int]] = {}
    for game, row in enumerate(map(tuple, kinds.tolist())):
        by_kinds.setdefault(row, []).append(game)
    for row, games in by_kinds.items():
        entrants = seatings[games].T.astype(np.uint64)
        seats = [
            None if (solo := solos[kind]) is None else BatchSeat(solo, entrants[at])
            for at, kind in enumerate(row)
        ]
        batch = simulator.play(seats, chunk.fixtures.seeds[games], True, silent).seats
        by_seat = [
            [*zip(batch[at].totals.tolist(), batch[at].choices, strict=True)]
            if at in batch
            else [None] * len(games)
            for at in range(len(row))
        ]
        for game, ahead in zip(games, zip(*by_seat, strict=True), strict=True):
            played[game] = ahead
    return played
