"""Fast simulation of many scorecard games in the C kernel.

The simulated bots ignore their rivals, so each seat is played separately, a turn at a time for all
games. The dice and the moves are the same as the engine gives for the same seeds.
"""

from collections.abc import Sequence
from functools import cache, cached_property
from itertools import pairwise
from threading import Lock
from typing import assert_never

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from yakcli.analysis.coach import AtRandom, Batch, BatchSeat, SeatResults, SoloPlay
from yakcli.analysis.goals import Points, PointsThisTurn
from yakcli.analysis.kernel.library import in_threads, slices
from yakcli.analysis.kernel.play import (
    GAMES_PER_BLOCK,
    Games,
    LookupPlayer,
    Offsets,
    Policy,
    TurnPlayer,
    fits_lookup_tables,
)
from yakcli.analysis.kernel.tables import Floats
from yakcli.analysis.progress import Progress, silent
from yakcli.analysis.ranking import TIE
from yakcli.analysis.rng_arrays import Words, keys_of
from yakcli.analysis.scorecard.best_play import BestPlay, best_play_of
from yakcli.core import rng
from yakcli.games.scorecard.ruleset import ScorecardRuleset
from yakcli.games.scorecard.scoring import Scoring

MAX_POLICY_BYTES = 192 * 2**20
_FEW_STATES = 2**14  # With this few, it is faster to solve them all in advance.


class _CardPlay(Struct, dict=True):
    """Everything needed to play one round's card with one strategy."""

    turn_player: TurnPlayer
    policy: Policy | None  # None plays at random.
    fresh_state: int
    states: int

    @cached_property
    def lookup_player(self) -> LookupPlayer | None:
        policy = self.policy
        if policy and policy.is_complete and fits_lookup_tables(policy.holds.tables, self.states):
            return LookupPlayer(self.turn_player, policy)
        return None


class ScorecardSimulator:
    """The scorecard implementation of `Simulator`."""

    def __init__(self, ruleset: ScorecardRuleset) -> None:
        self._ruleset, self._rules = ruleset, ruleset.rules
        self._card_play = cache(self._new_card_play)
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
        rules = self._rules
        cards = [self._card_play(scoring, player.play) for scoring in self._ruleset.scorings]
        # A lookup player cannot record. To bound memory, only the last round's card has one.
        lookups = [
            card.lookup_player if card is cards[-1] and not record else None for card in cards
        ]

        bot_keys = keys_of(seeds, player.entrant) if player.play == AtRandom() else seeds

        def play_games(block: slice, progress: Progress) -> SeatResults:
            keys, decisions = keys_of(seeds[block]), []
            states, totals = np.zeros((2, len(keys)), np.int32)
            games = Games(keys=keys, bot_keys=bot_keys[block], states=states, totals=totals)
            for round_, (card, lookup) in enumerate(zip(cards, lookups, strict=True), 1):
                turns = [
                    _offsets(rng.counter(round_, seat, turn, 0), rules.throws)
                    for turn in range(1, len(rules.order) + 1)
                ]
                if lookup:
                    lookup.play_card(keys, card.fresh_state, turns, games.totals)
                    continue
                games.states[:] = card.fresh_state
                for offsets in turns:
                    decisions.append(
                        card.turn_player.play_turn(games, card.policy, offsets, record)
                    )
                    progress("Playing", len(decisions), rules.rounds * len(rules.order))
            recorded = [turn for turn in decisions if turn is not None]
            return SeatResults(games.totals, _choices(np.hstack(recorded)) if record else [])

        if any(card.policy and not card.policy.is_complete for card in cards):
            results = play_games(slice(None), progress)  # A state is solved once for all its games.
            for policy in filter(None, (card.policy for card in cards)):
                policy.keeps_rows = True
            return results
        blocks, parts = slices(len(seeds), GAMES_PER_BLOCK), []
        for part in in_threads(lambda block: play_games(block, silent), blocks):
            parts.append(part)
            progress("Playing", len(parts), len(blocks))
        totals = np.concatenate([part.totals for part in parts])
        return SeatResults(totals, [game for part in parts for game in part.choices])

    def _new_card_play(self, scoring: Scoring, play: SoloPlay) -> _CardPlay:
        best_play, cards = best_play_of(scoring), len(set(self._ruleset.scorings))
        turn_player = TurnPlayer(best_play.transitions.holds)
        fresh, states = best_play.index.slot(scoring.blank_state), best_play.transitions.state_count
        return _CardPlay(
            turn_player=turn_player,
            policy=_policy(best_play, play, cards),
            fresh_state=fresh,
            states=states,
        )


def _choices(decisions: NDArray[np.int16]) -> list[list[int]]:
    """Turn an array of decisions by game and throw into a list for each game, dropping the -1s."""
    is_choice = decisions >= 0
    choices, ends = decisions[is_choice].tolist(), is_choice.sum(axis=1).cumsum().tolist()
    return [choices[start:end] for start, end in pairwise([0, *ends])]


def _policy(best_play: BestPlay, play: SoloPlay, cards: int) -> Policy | None:
    """Make the policy of one card. `cards` different cards share the memory limit."""
    future: Floats | None
    match play:
        case AtRandom():
            return None
        case Points():
            future = np.frombuffer(best_play.table.whole())
        case PointsThisTurn():
            future = None
        case _:
            assert_never(play)
    transitions = best_play.transitions
    policy = Policy(transitions.holds, future, TIE, MAX_POLICY_BYTES // cards)
    if transitions.state_count <= _FEW_STATES:
        layers = map(transitions.states_with, range(1, best_play.index.tricks + 1))
        policy.add_all(np.concatenate(list(layers)))
    return policy


def _offsets(counter: int, throws: int) -> Offsets:
    """Return the generator's offsets for the turn that begins at this counter."""
    return Offsets(
        dice=[rng.offset(rng.DICE, counter + thrown) for thrown in range(throws)],
        choices=[rng.offset(rng.BOT, counter + thrown + 1) for thrown in range(throws)],
        draw=rng.offset(rng.CROSS, counter),
    )
