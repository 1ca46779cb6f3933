"""Fast simulation of many scorecard games in the C kernel.

The simulated bots ignore their rivals, so each seat is played separately, a turn at a time for all
games. The dice and the moves are the same as the engine gives for the same seeds.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, partial
from itertools import pairwise
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from yakcli.core import rng
from yakcli.core.dice import Dice
from yakcli.core.moves import Move
from yakcli.core.rng_arrays import Words, mix_seeds
from yakcli.games.scorecard.position import PadScore
from yakcli.games.scorecard.rules import ScorecardRules
from yakcli.games.scorecard.ruleset import ScorecardRuleset
from yakcli.games.scorecard.scoring import Scoring
from yakcli.solver.batch import AtRandom, Batch, BatchSeat, SeatResults, SoloStrategy
from yakcli.solver.goals import Points
from yakcli.solver.kernel import play
from yakcli.solver.kernel.library import in_threads, slices
from yakcli.solver.kernel.play import (
    GameArrays,
    LookupPlayer,
    Offsets,
    Policy,
    TurnEndings,
    TurnPlayer,
)
from yakcli.solver.kernel.step import Stepper
from yakcli.solver.scorecard.best_play import best_play_of
from yakcli.solver.scorecard.turn import keep_graph
from yakcli.system.progress import Progress, silent

MAX_POLICY_BYTES = 192 * 2**20
_FEW_STATES = 2**14  # With this few, it is faster to solve them all in advance.


class _CardPlayer:
    """The kernel's players of one round's card, for one strategy."""

    def __init__(self, scoring: Scoring, strategy: SoloStrategy, max_bytes: int) -> None:
        best_play = best_play_of(scoring)
        transitions = best_play.transitions
        self.turn_player = TurnPlayer(transitions.holds)
        self.blank_slot, self._state_count = best_play.blank_slot, transitions.state_count
        self.policy = None  # Random play needs none.
        if strategy != AtRandom():
            to_come = np.frombuffer(best_play.table.whole()) if strategy == Points() else None
            self.policy = Policy(transitions.holds, to_come, max_bytes)
            if transitions.state_count <= _FEW_STATES:
                self.policy.add_all(np.concatenate(list(transitions.layers())))

    @cached_property
    def lookup_player(self) -> LookupPlayer | None:
        policy, tables = self.policy, self.turn_player.holds.tables
        if policy and policy.is_complete and play.fits_lookup_tables(tables, self._state_count):
            return LookupPlayer(self.turn_player, policy)
        return None


class ScorecardSimulator:
    """A `Simulator` that plays in the kernel, and reuses its best moves between batches."""

    def __init__(self, ruleset: ScorecardRuleset) -> None:
        self._ruleset, self._rules = ruleset, ruleset.rules
        max_bytes = MAX_POLICY_BYTES // len(set(ruleset.scorings))  # The cards share the limit.
        self._card_player = cache(partial(_CardPlayer, max_bytes=max_bytes))
        self._lock = Lock()  # A cluster's worker may call `play` from several threads.

    def play(
        self,
        seats: Sequence[BatchSeat | None],
        seeds: Words,
        record_moves: bool,
        progress: Progress,
    ) -> Batch:
        with self._lock:
            results = {
                seat: self._play_seat(seat, bot, seeds, record_moves, progress)
                for seat, bot in enumerate(seats)
                if bot
            }
            for seat, bot in enumerate(seats):
                if bot and record_moves and not all(seats):
                    results[seat].turns = self._whole_turns(seat, bot, seeds)
        return Batch(results, np.full(len(seeds), len(self._rules.order) * self._rules.rounds))

    def _whole_turns(self, seat: int, bot: BatchSeat, seeds: Words) -> list[list[Move]]:
        """Return by game each turn of a seat, as the move that would enter it on the pad."""

        @cache
        def move(box: int, points: int, extra_bonus: int) -> Move:
            return PadScore(self._rules.order[box], points, all_alike=extra_bonus > 0)

        by_turn = [
            map(move, turn.box.tolist(), turn.points.tolist(), turn.condition_bonus.tolist())
            for turn in self.turns_of(seat, bot, seeds)
        ]
        return list(map(list, zip(*by_turn, strict=True)))

    def turns_of(self, seat: int, bot: BatchSeat, seeds: Words) -> Iterator[TurnEndings]:
        """Play one seat of the same games as `play`, and yield how each of its turns ends."""
        states, totals = np.zeros((2, len(seeds)), np.int32)
        games = GameArrays(mix_seeds(seeds), mix_seeds(seeds, bot.entrant), states, totals)
        for round_, scoring in enumerate(self._ruleset.scorings, 1):
            card = self._card_player(scoring, bot.play)
            if card.policy:
                card.policy.caches_rows = True  # Other seats reach many of the same states.
            states[:] = card.blank_slot
            for offsets in turn_offsets(self._rules, round_, seat):
                yield card.turn_player.play_turn_in_detail(games, card.policy, offsets)

    def _play_seat(
        self, seat: int, bot: BatchSeat, seeds: Words, record_moves: bool, progress: Progress
    ) -> SeatResults:
        rules = self._rules
        cards = [self._card_player(scoring, bot.play) for scoring in self._ruleset.scorings]
        # A LookupPlayer cannot record moves. To bound memory, only the last round's card has one.
        lookups = [
            card.lookup_player if card is cards[-1] and not record_moves else None for card in cards
        ]

        bot_keys = mix_seeds(seeds, bot.entrant) if bot.play == AtRandom() else seeds

        def play_games(block: slice, progress: Progress) -> SeatResults:
            keys, decisions = mix_seeds(seeds[block]), []
            states, totals = np.zeros((2, len(keys)), np.int32)
            games = GameArrays(keys=keys, bot_keys=bot_keys[block], states=states, totals=totals)
            for round_, (card, lookup) in enumerate(zip(cards, lookups, strict=True), 1):
                turns = turn_offsets(self._rules, round_, seat)
                if lookup:
                    lookup.play_card(keys, card.blank_slot, turns, games.totals)
                    continue
                games.states[:] = card.blank_slot
                for offsets in turns:
                    decisions.append(
                        card.turn_player.play_turn(games, card.policy, offsets, record_moves)
                    )
                    progress("Playing", len(decisions), rules.rounds * len(rules.order))
            recorded = [turn for turn in decisions if turn is not None]
            return SeatResults(games.totals, _choices(np.hstack(recorded)) if record_moves else [])

        if any(card.policy and not card.policy.is_complete for card in cards):
            # With all games in one block, each state that they reach is solved only once.
            results = play_games(slice(None), progress)
            for policy in filter(None, (card.policy for card in cards)):
                policy.caches_rows = True  # A further batch would reach many of the same states.
            return results
        blocks, parts = slices(len(seeds), play.GAMES_PER_BLOCK), []
        for part in in_threads(lambda block: play_games(block, silent), blocks):
            parts.append(part)
            progress("Playing", len(parts), len(blocks))
        totals = np.concatenate([part.totals for part in parts])
        return SeatResults(totals, [game for part in parts for game in part.choices])


def _choices(decisions: NDArray[np.int16]) -> list[list[int]]:
    """Turn an array of decisions by game and throw into a list for each game, dropping the -1s."""
    is_choice = decisions >= 0
    choices, ends = decisions[is_choice].tolist(), is_choice.sum(axis=1).cumsum().tolist()
    return [choices[start:end] for start, end in pairwise([0, *ends])]


def stepper_of(scoring: Scoring, round_: int, shown: Callable[[Dice], Sequence[int]]) -> Stepper:
    """Prepare to step the first seat's card. `shown` gives the start of some dice's observation."""
    best_play, outcomes = best_play_of(scoring), keep_graph(scoring).outcomes
    side_of = scoring.die.faces.index
    return Stepper(
        best_play.transitions.holds,
        best_play.blank_slot,
        turn_offsets(scoring.rules, round_, seat=0),
        sides=np.array([list(map(side_of, dice)) for dice in outcomes], np.intp),
        shown=np.array(list(map(shown, outcomes)), np.float32),
    )


def turn_offsets(rules: ScorecardRules, round_: int, seat: int) -> list[Offsets]:
    """Return the generator's offsets for each turn of one card.

    A throw is numbered by the throws before it, and a choice by those up to and including its own.
    """
    counters = (rng.counter(round_, seat, turn, 0) for turn in range(1, len(rules.order) + 1))
    return [
        Offsets(
            dice=[rng.offset(rng.DICE, counter + thrown) for thrown in range(rules.throws)],
            choices=[rng.offset(rng.BOT, counter + thrown + 1) for thrown in range(rules.throws)],
            draw=rng.offset(rng.CROSS, counter),
        )
        for counter in counters
    ]
