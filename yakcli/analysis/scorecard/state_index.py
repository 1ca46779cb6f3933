"""Each state of a card has a slot, a whole number, in the coach's tables."""

import msgspec

from yakcli.games.scorecard.scoring import CardState, Scoring


class StateIndex:
    """From its lowest bits up, a slot holds the open tricks, `extra_earned` and the `need`."""

    def __init__(self, scoring: Scoring) -> None:
        self._scoring = scoring
        self.tricks = len(scoring.names)
        self.extra_bit = 1 << self.tricks if scoring.rules.extra_bonus else 0
        self.need_shift = self.tricks + bool(self.extra_bit)
        self.needs = scoring.fresh.need + 1
        self.slots = self.needs << self.need_shift

    def slot(self, state: CardState) -> int:
        return state.need << self.need_shift | self.extra_bit * state.extra_earned | state.open

    @property
    def subject(self) -> object:
        """The rules that a table depends on, which leaves out names and the number of rounds."""
        rules = self._scoring.rules
        bare = msgspec.structs.replace(rules, format=1, name="", rounds=1, order=(), tricks={})
        return bare, self._scoring.tricks
