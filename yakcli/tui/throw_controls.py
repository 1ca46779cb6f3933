"""These are the keys of a turn whose dice yak throws."""

from msgspec.structs import replace
from rich.text import Text

from yakcli.core.errors import IllegalMove
from yakcli.core.moves import NO_CHANCE, PASS, Chance, Move, MoveRequest, Roll
from yakcli.engine.game import Game
from yakcli.tui.screen import ARROWS, Keys, key_line, neighbour
from yakcli.tui.tutor import Tutor
from yakcli.views.families import view_of
from yakcli.views.terminal import RenderOptions


class ThrowControls:
    """Controls belong to one position. A key may give a move, which the caller then makes."""

    def __init__(self, game: Game) -> None:
        self._game, self._view, self._position = game, view_of(game), game.position
        choices = self._view.menu(game.position)
        self._menu = [[choice.move for choice in column] for column in choices]
        listed = (choice for column in choices for choice in column)
        self._most_points = max(listed, key=lambda choice: choice.points, default=None)
        self._can_throw = any(isinstance(move, Roll) for move in game.position.legal_moves())
        self._chosen: Move | None = None  # By an arrow key or a hint.

    @property
    def _is_secret(self) -> bool:
        """Whether the choices would show a hand to the other people at the terminal."""
        seat, people = self._position.seat, sum(not s.bot for s in self._game.setup.seats)
        return seat is not None and people > 1 and bool(self._position.secrets(seat))

    @property
    def _selected(self) -> Move | None:
        """What Enter plays: the move that the screen has led to, and never a cross unasked."""
        position, last, best = self._position, self._game.last, self._most_points
        if self._chosen or best is None:
            return self._chosen
        if self._is_secret:
            return PASS
        wants_a_throw = best.is_cross or (last and last.move.only_marks)
        if wants_a_throw and self._can_throw and len(position.held) < len(position.dice):
            return self._game.parse_move(MoveRequest("roll"))[0]
        return None if best.is_cross and len(position.legal_moves()) > 1 else best.move

    def press(self, key: str) -> tuple[Move, Chance] | None:
        selected = self._selected
        if key == "space":
            return self._game.parse_move(MoveRequest("roll"))
        if key in tuple("123456789"):
            verb = "release" if int(key) - 1 in self._position.held else "hold"
            return self._game.parse_move(MoveRequest(verb, (key,), at=True))
        if key == "enter" and selected:
            return selected, NO_CHANCE
        if key == "enter" and self._menu:
            raise IllegalMove("nothing scores, so choose your cross with the arrows")
        if key in ARROWS and self._most_points:
            if selected and not isinstance(selected, Roll):
                self._chosen = neighbour(self._menu, selected, key)
            else:
                self._chosen = self._most_points.move
        return None

    def choose(self, move: Move) -> None:
        self._chosen = move

    def hint(self, tutor: Tutor, minds_the_win: bool) -> str:
        self._chosen, text = tutor.hint(self._game, minds_the_win)
        return text

    def shown(self, render: RenderOptions) -> RenderOptions:
        hand = not self._is_secret or self._chosen is not None
        return replace(render, one_band=True, selected=self._selected, hand=hand)

    def enter_line(self, render: RenderOptions) -> list[Text]:
        if not (selected := self._selected):
            return [Text()]
        return key_line([("Enter:", self._view.describe(self._position, selected))], render)

    def keys(self) -> Keys:
        dice = self._position.dice
        keys = [("space", "throw")] * self._can_throw
        keys += [(f"1-{len(dice)}", "hold")] * (self._can_throw and bool(dice))
        has_choice = bool(self._menu) and len(self._position.legal_moves()) > 1
        return keys + [("arrows", "choose")] * has_choice
