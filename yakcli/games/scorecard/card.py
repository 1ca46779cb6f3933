"""A card is one player's scorecard, with the totals of the rounds before it."""

from msgspec import Struct

from yakcli.games.scorecard.scoring import CardState, Scoring


class Scorecard(Struct, frozen=True):
    boxes: tuple[int | None, ...]  # By trick: its points, 0 for a cross, or None while it is open.
    state: CardState
    bonus: int = 0
    extra_bonus: int = 0
    total: int = 0  # Over all rounds.
    rounds: tuple[int, ...] = ()  # The totals of the finished rounds.

    @property
    def turns(self) -> int:
        """Return the number of turns that its player has had, over all rounds."""
        return len(self.boxes) * (len(self.rounds) + 1) - self.boxes.count(None)

    def filled(self, scoring: Scoring, trick: int, points: int, extra: int = 0) -> "Scorecard":
        state, paid = scoring.fill(self.state, trick, points)
        boxes = (*self.boxes[:trick], points, *self.boxes[trick + 1 :])
        bonuses = self.bonus + paid, self.extra_bonus + extra
        return Scorecard(boxes, state, *bonuses, self.total + points + paid + extra, self.rounds)


def blank_card(scoring: Scoring) -> Scorecard:
    return Scorecard((None,) * len(scoring.names), scoring.fresh)
