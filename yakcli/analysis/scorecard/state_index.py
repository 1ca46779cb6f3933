"""The table of best play: the points still to come from each card state, and what it costs."""

from math import comb

import msgspec

from yakcli.core.errors import BadInput
from yakcli.games.scorecard.rules import most_points
from yakcli.games.scorecard.scoring import CardState, Scoring

MOST_KEEPS = 60_000
MOST_SLOTS = 2**24  # At 8 bytes each.
MOST_LEFT_SLOTS = 2**17
MOST_TRICKS_WITH_JOKER = 20  # Its cases are tabled for each set of open tricks.
MOST_WORK = 2 * 10**11  # Slots x keeps x throws: a few minutes.
_QUICK_DISTRIBUTION = 10**8


class StateIndex:
    """A state's slot holds, from the lowest bits up: open tricks, extra_earned, need."""

    def __init__(self, scoring: Scoring) -> None:
        rules = scoring.rules
        self.scoring = scoring
        self.tricks = len(scoring.names)
        self.open_bits = (1 << self.tricks) - 1
        self.extra_bit = 1 << self.tricks if rules.extra_bonus else 0
        self.need_shift = self.tricks + bool(rules.extra_bonus)
        self.slots = scoring.fresh.need + 1 << self.need_shift
        self.left_tricks = scoring.left_count if scoring.fresh.need else 0  # Those that matter.
        self.left_slots = scoring.fresh.need + 1 << self.left_tricks
        self.keeps = comb(rules.dice + rules.sides, rules.dice)

    def slot(self, state: CardState) -> int:
        return state.need << self.need_shift | self.extra_bit * state.extra_earned | state.open

    @property
    def subject(self) -> object:
        """The rules that the table depends on: not names, nor the number of rounds."""
        rules = msgspec.structs.replace(self.scoring.rules, name="", rounds=1, order=(), tricks={})
        return rules, self.scoring.tricks

    @property
    def is_solvable(self) -> bool:
        has_joker = self.scoring.joker.is_in_play
        return (
            self.keeps <= MOST_KEEPS
            and (self.tricks <= MOST_TRICKS_WITH_JOKER or not has_joker)
            and self.slots <= MOST_SLOTS
            and self.left_slots <= MOST_LEFT_SLOTS
            and self.slots * self.keeps * self.scoring.rules.throws <= MOST_WORK
        )

    @property
    def has_quick_distribution(self) -> bool:
        rules = self.scoring.rules
        scores = sum(most_points(rules, trick) + rules.extra_bonus for trick in self.scoring.tricks)
        return self.slots * (self.keeps + 3 * scores) <= _QUICK_DISTRIBUTION

    def check_size(self, one_turn: bool) -> None:
        if self.keeps > MOST_KEEPS if one_turn else not self.is_solvable:
            raise BadInput(
                f"{self.scoring.rules.name} is too large to solve: {self.slots:,} card states, "
                f"each with {self.keeps:,} ways to hold dice",
                "Use fewer tricks, dice or sides, or a lower bonus.needs",
            )
