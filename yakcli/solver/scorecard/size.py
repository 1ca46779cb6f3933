"""The numbering of a card's states, and the limits on what is solved.

A slot is a state's index in the coach's tables. The work of a solve is estimated from the number of
slots, of keeps (ways to hold dice) and of throws. That decides which solves are quick, which state
their cost first, and which are refused.
"""

from math import comb

import msgspec

from yakcli.core.errors import BadInput
from yakcli.games.scorecard.rules import max_points
from yakcli.games.scorecard.scoring import CardState, Scoring
from yakcli.system import jobs
from yakcli.system.progress import Progress, announce_if_long

MAX_KEEPS = 60_000
MAX_SLOTS = 2**27  # At 8 bytes each.
MAX_LEFT_SLOTS = 2**17
MAX_TRICKS = 24  # The engine is asked about each set of open tricks,
MAX_TRICKS_WITH_JOKER = 20  # and with a joker, for each face too.
MAX_WORK = 10**12  # Slots x keeps x throws.
_QUICK_TABLES = 10**9  # Slots x keeps.
_SMALL_DUEL = 1024  # Pairs of states, as after five open tricks each in Yakzee.
_SMALL_DUEL_WORK = 3 * 10**6  # Those pairs x keeps.
_QUICK_DISTRIBUTION = 10**8  # Slots x the work on each slot's keeps and totals.
# Rough speeds of one core, in keeps x throws a second: for each slot, and for each target's chance.
_POINTS_SPEED = 2e9
_DISTRIBUTIONS_SPEED = 4e8
_TARGETS_SPEED = 2.5e9


class StateIndex:
    """The slots of states. From the lowest bit: the open tricks, `extra_earned`, then `need`."""

    def __init__(self, scoring: Scoring) -> None:
        self._scoring = scoring
        self.tricks = len(scoring.names)
        self.extra_bit = 1 << self.tricks if scoring.rules.extra_bonus else 0
        self.need_shift = self.tricks + bool(self.extra_bit)
        self.needs = scoring.blank_state.need + 1
        self.slots = self.needs << self.need_shift

    def slot(self, state: CardState) -> int:
        extra = self.extra_bit if state.extra_earned else 0
        return state.need << self.need_shift | extra | state.open

    @property
    def cache_key(self) -> object:
        """The cache key of a table: the rules, without names or the number of rounds."""
        rules = self._scoring.rules
        bare = msgspec.structs.replace(
            rules, format=1, name="", labels=msgspec.UNSET, rounds=1, order=(), tricks={}
        )
        return bare, [trick.unworded for trick in self._scoring.tricks]


def keep_count(scoring: Scoring) -> int:
    return comb(scoring.rules.dice + len(scoring.die.distinct), scoring.rules.dice)


def is_solvable(scoring: Scoring) -> bool:
    index = StateIndex(scoring)
    return (
        keep_count(scoring) <= MAX_KEEPS
        and index.tricks <= (MAX_TRICKS_WITH_JOKER if scoring.joker.is_in_play else MAX_TRICKS)
        and index.slots <= MAX_SLOTS
        and index.needs << scoring.bonus.trick_count <= MAX_LEFT_SLOTS
        and index.slots * keep_count(scoring) * scoring.rules.throws <= MAX_WORK
    )


def announce_solve(scoring: Scoring, progress: Progress, *, distributions: bool = False) -> None:
    """State the cost of the table for points, or of that of distributions, if it takes long."""
    speed, slot_bytes = (_DISTRIBUTIONS_SPEED, 24) if distributions else (_POINTS_SPEED, 12)
    slots, name = StateIndex(scoring).slots, scoring.rules.name
    seconds = slots * keep_count(scoring) * scoring.rules.throws / speed / jobs.count()
    work = f"computing the distributions of {name}" if distributions else f"solving {name}"
    announce_if_long(progress, work, seconds, slots * slot_bytes)


def seconds_for_targets(scoring: Scoring, chances: int) -> float:
    """Estimate the time to fill a table of targets with so many chances."""
    return chances * keep_count(scoring) * scoring.rules.throws / _TARGETS_SPEED / jobs.count()


def has_quick_tables(scoring: Scoring) -> bool:
    work = StateIndex(scoring).slots * keep_count(scoring)
    return is_solvable(scoring) and work <= _QUICK_TABLES


def is_small_duel(scoring: Scoring, own: CardState, rival: CardState) -> bool:
    """Tell whether so few tricks are open that the rest of a duel can be solved exactly."""
    turns, rival_turns = own.open.bit_count(), rival.open.bit_count()
    if not rival_turns:
        return turns == 1 or _states_after(scoring, turns) * keep_count(scoring) <= _QUICK_TABLES
    pairs = _states_after(scoring, turns) * _states_after(scoring, rival_turns)
    max_pairs = min(_SMALL_DUEL, _SMALL_DUEL_WORK / keep_count(scoring))
    return max(turns, rival_turns) == 1 or pairs <= max_pairs


def _states_after(scoring: Scoring, open_tricks: int) -> int:
    """Estimate how many states can follow one with so many open tricks."""
    open_set_count = open_tricks + 1 if scoring.is_in_order else 1 << open_tricks
    left_tricks = min(open_tricks, scoring.bonus.trick_count)
    # A bonus for a total adds states with each left trick. A bonus for all of them adds few.
    needs = 1 if scoring.bonus.needs_all else min(StateIndex(scoring).needs, 1 + left_tricks)
    return open_set_count * needs


def has_quick_distribution(scoring: Scoring) -> bool:
    rules = scoring.rules
    totals = sum(max_points(rules, trick) + rules.extra_bonus for trick in scoring.tricks)
    return StateIndex(scoring).slots * (keep_count(scoring) + 3 * totals) <= _QUICK_DISTRIBUTION


def require_solvable(scoring: Scoring) -> None:
    if not is_solvable(scoring):
        raise too_large(scoring)


def require_solvable_turn(scoring: Scoring) -> None:
    if keep_count(scoring) > MAX_KEEPS:
        raise too_large(scoring)


def too_large(scoring: Scoring) -> BadInput:
    return BadInput(
        f"{scoring.rules.name} is too large to solve: {StateIndex(scoring).slots:,} card states, "
        f"each with {keep_count(scoring):,} ways to hold dice",
        "Use fewer tricks, dice or sides, or a lower bonus.needs",
    )
