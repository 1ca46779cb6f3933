"""The page's board of ZAZZ: the race, the polyhedral dice, their sum, and the cards."""

import shlex
from typing import Any, NamedTuple

from yakcli.core.moves import PASS
from yakcli.engine.game import Game
from yakcli.engine.log import turns_of
from yakcli.games.zazz.cards import rerolled_by
from yakcli.games.zazz.position import ZazzPosition
from yakcli.games.zazz.ruleset import points_gained
from yakcli.games.zazz.text import spell_sum
from yakcli.report.zazz import shown_throw, shows_a_card
from yakcli.web.board import PadForm, PageBoard, ShownFace, Viewer, last_throw, shown_face


class ShownDie(NamedTuple):
    name: str
    sides: int
    faces: list[ShownFace]  # Empty before the first throw.
    throw: str  # This changes whenever the die is thrown.


class ZazzPage(PageBoard[ZazzPosition]):
    template = "zazz.html"

    def values(self, game: Game[ZazzPosition], viewer: Viewer) -> dict[str, Any]:
        position = game.position
        throws, shown = position.throws, shown_throw(position)
        parts, play = shown.parts, shown.play
        hand = () if viewer.seat is None else position.secrets(viewer.seat)
        cards = [position.card] if position.card else list(hand)
        throw = last_throw(game)
        return {
            "rules": throws.rules,
            "dice": [
                ShownDie(
                    name,
                    die.sides,
                    [
                        shown_face(face, str(face), throws.suits)
                        for face in shown.dice[throws.spans[name]]
                    ],
                    f"{throw} {name in rerolled_by(play or PASS)}",
                )
                for name, die in throws.rules.dice.items()
            ],
            "throw": throw,
            "shows_a_card": shows_a_card(game),
            "thrower": game.names[shown.thrower],
            "points": sum(part.points for part in parts) if shown.dice else None,
            "terms": spell_sum(parts) or "nothing counts",
            "is_blast_off": any(part.kind == "blast_off" for part in parts),
            "cards": {name: (position.kinds[name], cards.count(name)) for name in cards},
            "played": play and position.kinds[play.card],
            "can_pass": viewer.may_move and PASS in position.legal_moves(),
            "turns": [_points(game, seat) for seat in range(len(game.names)) if viewer.is_pad],
            "hand_sizes": [len(hand) for hand in position.hands],
        }

    def pad_form(self, game: Game[ZazzPosition], seat: int, line: str) -> PadForm:
        name, throws = game.names[seat], game.position.throws
        is_filled = int(line) <= len(turns_of(game, seat))
        return PadForm(
            title=f"{'Correct ' if is_filled else ''}{name}'s turn {line}",
            command=shlex.join(["amend", name, line]) if is_filled else "score",
            points=[],
            dice_example=throws.spell(game.ruleset.example_roll()),
        )


def _points(game: Game[ZazzPosition], seat: int) -> list[int]:
    """List what each of a seat's turns scored."""
    return [points_gained(step.played) for _, step, _ in turns_of(game, seat)]
