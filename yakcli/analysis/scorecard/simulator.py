"""Many scorecard games are played at once, a seat and a turn at a time."""

from collections.abc import Sequence
from functools import cached_property, partial
from threading import Lock
from typing import assert_never

import numpy as np

from yakcli.analysis.batch import AtRandom, Batch, BatchSeat, SeatResults, SoloPlay
from yakcli.analysis.goals import Points, PointsThisTurn
from yakcli.analysis.kernel.play import GAMES_A_BLOCK, Dealer, Games, Offsets, Policy
from yakcli.analysis.kernel.tables import Floats
from yakcli.analysis.kernel.threads import in_threads, slices
from yakcli.analysis.progress import Progress, silent
from yakcli.analysis.ranking import TIE
from yakcli.analysis.rng_arrays import Words, keys_of
from yakcli.analysis.scorecard.best_play import BestPlay
from yakcli.core import generator

_FEW_STATES = 2**14  # With this few, learning all of them beats looking for new ones each turn.


class ScorecardSimulator:
    def __init__(self, best_play: BestPlay) -> None:
        self._best_play, self._rules = best_play, best_play.scoring.rules
        self._policies: dict[SoloPlay, Policy | None] = {}
        self._lock = Lock()  # A Dask worker plays chunks in several threads.

    def play(
        self, seats: Sequence[BatchSeat | None], seeds: Words, record: bool, progress: Progress
    ) -> Batch:
        with self._lock:
            results = {
                seat: self._play_seat(seat, player, seeds, record, progress)
                for seat, player in enumerate(seats)
                if player
            }
        return Batch(results, len(seeds) * len(self._rules.order) * self._rules.rounds)

    def _play_seat(
        self, seat: int, player: BatchSeat, seeds: Words, record: bool, progress: Progress
    ) -> SeatResults:
        if player.play not in self._policies:
            self._policies[player.play] = self._new_policy(player.play)
        policy = self._policies[player.play]
        play = partial(self._play_games, self._dealer, policy, seat, player.entrant, record)
        if policy and not policy.knows_all:  # Each state is solved once for all the games in it.
            return play(seeds, progress)
        blocks, parts = slices(len(seeds), GAMES_A_BLOCK), []
        for part in in_threads(lambda block: play(seeds[block], silent), blocks):
            parts.append(part)
            progress("Playing", len(parts), len(blocks))
        totals = np.concatenate([part.totals for part in parts])
        return SeatResults(totals, [game for part in parts for game in part.choices])

    def _play_games(
        self,
        dealer: Dealer,
        policy: Policy | None,
        seat: int,
        entrant: int,
        record: bool,
        seeds: Words,
        progress: Progress,
    ) -> SeatResults:
        rules, keys = self._rules, keys_of(seeds)
        own_keys = keys if policy else keys_of(seeds, entrant)
        games = Games(keys, own_keys, *np.zeros((2, len(seeds)), np.int32))
        notes, turns = [], len(rules.order)
        for round_ in range(1, rules.rounds + 1):
            games.states[:] = self._best_play.index.slot(self._best_play.scoring.fresh)
            for turn in range(1, turns + 1):
                offsets = _offsets(generator.counter(round_, seat, turn, 0), rules.throws)
                notes.append(dealer.play_turn(games, policy, offsets, record))
                progress("Playing", len(notes), rules.rounds * turns)
        by_game = np.hstack([each for each in notes if each is not None]) if record else ()
        return SeatResults(games.totals, [game[game >= 0].tolist() for game in by_game])

    @cached_property
    def _dealer(self) -> Dealer:
        return Dealer(self._best_play.transitions.holds)

    def _new_policy(self, play: SoloPlay) -> Policy | None:
        future: Floats | None
        match play:
            case AtRandom():
                return None
            case Points():
                future = np.frombuffer(self._best_play.table.whole())
            case PointsThisTurn():
                future = None
            case _:
                assert_never(play)
        transitions = self._best_play.transitions
        policy = Policy(transitions.holds, future, TIE)
        if transitions.state_count <= _FEW_STATES:
            layers = map(transitions.states_with, range(1, len(self._rules.order) + 1))
            policy.learn_all(np.concatenate(list(layers)))
        return policy


def _offsets(counter: int, throws: int) -> Offsets:
    """Place the random words of the turn that begins at this counter, as the engine does."""
    return Offsets(
        dice=[generator.offset(generator.DICE, counter + thrown) for thrown in range(throws)],
        choices=[generator.offset(generator.BOT, counter + thrown + 1) for thrown in range(throws)],
        draw=generator.offset(generator.CROSS, counter),
    )
