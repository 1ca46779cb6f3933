"""A session of one-key play knows what each key does, and what the screen then says."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace
from rich.text import Text

from yakcli.analysis.goals import Points
from yakcli.analysis.hint import better_to_win, has_quick_chances, rank_moves
from yakcli.core.errors import BadFile, IllegalMove, YakError
from yakcli.core.move_request import MoveRequest
from yakcli.core.moves import PASS, Move, Roll
from yakcli.engine.game import Game, Step
from yakcli.service import Change, ChangedElsewhere, GameService
from yakcli.tui import screen
from yakcli.tui.chances import BackgroundChances
from yakcli.views.families import view_of
from yakcli.views.family_view import Choice
from yakcli.views.hint import better_words
from yakcli.views.progress import progress_bar
from yakcli.views.terminal import GOOD, HELD, RenderOptions, wrapped


class Session:
    def __init__(
        self,
        service: GameService,
        game: Game,
        message: str = "",
        chances: BackgroundChances | None = None,
    ) -> None:
        self._service, self.game = service, game
        self._steps: Sequence[Step] = game.steps()[-4:]
        self._message, self._style = message, ""
        self._chosen: Move | None = None  # By an arrow key or a hint.
        self._helping = False
        self._chances, self._shows_chances = chances, True

    @property
    def _menu(self) -> list[list[Move]]:
        """The moves that the arrow keys choose from, in columns."""
        return [[choice.move for choice in column] for column in self._choices]

    @property
    def _choices(self) -> list[list[Choice]]:
        return view_of(self.game).menu(self.game.position)

    @property
    def _is_secret(self) -> bool:
        """Whether the choices would show a hand to the other people at the terminal."""
        seat, people = self.game.position.seat, sum(not s.bot for s in self.game.setup.seats)
        return seat is not None and people > 1 and bool(self.game.position.secrets(seat))

    @property
    def _selected(self) -> Move | None:
        """What Enter plays: the move that the screen has led to, and never a cross unasked."""
        position, last, best = self.game.position, self.game.last, self._most_points
        if self._chosen or best is None:
            return self._chosen
        if self._is_secret:
            return PASS
        wants_a_throw = best.is_cross or (last and last.move.only_marks)
        if wants_a_throw and self._can_throw and len(position.held) < len(position.dice):
            return self.game.parse_move(MoveRequest("roll"))[0]
        return None if best.is_cross and len(position.legal_moves()) > 1 else best.move

    @property
    def _can_throw(self) -> bool:
        return any(isinstance(move, Roll) for move in self.game.position.legal_moves())

    @property
    def _most_points(self) -> Choice | None:
        choices = (choice for column in self._choices for choice in column)
        return max(choices, key=lambda choice: choice.points, default=None)

    def press(self, key: str) -> None:
        if key == "redraw":
            return
        if self._helping or key == "?":
            self._helping = not self._helping
            return
        self._message = ""
        try:
            self._act(key)
        except BadFile:
            raise
        except YakError as error:
            self._message, self._style = error.brief, HELD

    def _act(self, key: str) -> None:
        selected = self._selected
        if key == "space":
            self._play(MoveRequest("roll"))
        elif key in tuple("123456789"):
            held = int(key) - 1 in self.game.position.held
            self._play(MoveRequest("release" if held else "hold", (key,), at=True))
        elif key == "enter" and selected:
            self._change(lambda: self._service.apply(selected))
        elif key == "enter" and self._menu:
            raise IllegalMove("nothing scores, so choose your cross with the arrows")
        elif key in ("up", "down", "left", "right") and (best := self._most_points):
            if selected and not isinstance(selected, Roll):
                self._chosen = _neighbour(self._menu, selected, key)
            else:
                self._chosen = best.move
        elif key == "h":
            self._hint()
        elif key == "w":
            self._shows_chances = not self._shows_chances
        elif key == "u":
            self._change(self._service.undo)
            self._steps, self._message, self._style = [], "Undone. To put it back, press y.", ""
        elif key == "y":
            self._change(self._service.redo)

    def _play(self, request: MoveRequest) -> None:
        self._change(lambda: self._service.play(request))

    def _change(self, ask: Callable[[], Change]) -> None:
        self._service.shown = self.game
        try:
            change = ask()
        except ChangedElsewhere:
            self.game, self._steps, self._chosen = self._service.load(), [], None
            raise
        self.game, self._steps, self._chosen = change.after, change.after.steps(change.before), None

    def _hint(self) -> None:
        self.game.require_in_progress()
        with progress_bar() as progress:
            best, *others = rank_moves(
                self.game.ruleset, self.game.position, Points(), progress
            ).moves
            better = None
            if self._shows_chances:
                better = better_to_win(self.game.ruleset, self.game.position, best.move, progress)
        worse = ", ".join(f"{self._words(each.move)} (-{each.loss:.2f})" for each in others[:2])
        self._message = f"Best: {self._words(best.move)}." + (f" Then: {worse}." if others else "")
        if better:
            self._message = f"Best for points: {self._words(best.move)}. "
            self._message += better_words(better, self._words(better.best.move))
        self._style, self._chosen = GOOD, best.move

    def _words(self, move: Move) -> str:
        return view_of(self.game).describe(self.game.position, move)

    def lines(self, render: RenderOptions, height: int) -> list[Text]:
        if self._helping:
            return screen.help_screen()
        selected = self._selected
        hand = not self._is_secret or self._chosen is not None
        render = replace(render, one_band=True, selected=selected, hand=hand)
        message = self._message[:1].upper() + self._message[1:]
        said = wrapped(message, render.width, self._style) if message else []
        footer = self._footer(render, selected)
        return screen.game_screen(
            self.game, render, height, self._steps, said, footer, self._chances_line(render)
        )

    @property
    def _has_chances(self) -> bool:
        game = self.game
        return not game.over and has_quick_chances(game.ruleset, game.position)

    def _chances_line(self, render: RenderOptions) -> Text | None:
        if not (self._chances and self._shows_chances and self._has_chances):
            return None
        return screen.chances_line(self.game, self._chances.of(self.game), render)

    def _footer(self, render: RenderOptions, selected: Move | None) -> list[Text]:
        moves, keys = self.game.position.legal_moves(), []
        if self._can_throw:
            keys.append(("space", "throw"))
        if self._can_throw and self.game.position.dice:
            keys.append((f"1-{len(self.game.position.dice)}", "hold"))
        if self._menu and len(moves) > 1:
            keys.append(("arrows", "choose"))
        keys.append(("r", "review") if self.game.over else ("h", "hint"))
        keys += [("w", "chances")] * self._has_chances
        keys += [("u", "undo"), ("?", "help"), ("q", "quit")]
        enter = (
            screen.key_line([("Enter:", self._words(selected))], render) if selected else [Text()]
        )
        return [*enter, *screen.key_line(keys, render)]


def _neighbour(menu: list[list[Move]], move: Move, key: str) -> Move:
    step = -1 if key in ("up", "left") else 1
    if key in ("left", "right") and len(menu) > 1:
        at = next(at for at, column in enumerate(menu) if move in column)
        column = menu[(at + step) % len(menu)]
        return column[min(menu[at].index(move), len(column) - 1)]
    moves = [each for column in menu for each in column]
    return moves[(moves.index(move) + step) % len(moves)]
