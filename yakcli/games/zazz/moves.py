"""ZAZZ has two moves beside Roll and Pass: playing a card, and a throw from the pad."""

from yakcli.core.moves import Move, MoveJson


class PlayCard(Move, frozen=True):
    """Playing a card throws the dice in `reroll` again, and then the throw is scored."""

    verb = "card"
    card: str
    reroll: tuple[str, ...]
    is_chosen: bool  # Whether the player picks these dice, or the card names them.

    @property
    def arguments(self) -> tuple[str, ...]:
        return (self.card, *self.reroll) if self.is_chosen else (self.card,)

    def to_json(self) -> MoveJson:
        return MoveJson(self.text, card=self.card, reroll=self.reroll)


class PadThrow(Move, frozen=True):
    """This is a whole turn as a pad has it: the points that it scored, after any card."""

    verb = "score"
    is_from_pad = True
    points: int

    @property
    def arguments(self) -> tuple[str, ...]:
        return (str(self.points),)


def rerolled_by(move: Move) -> tuple[str, ...]:
    return move.reroll if isinstance(move, PlayCard) else ()
