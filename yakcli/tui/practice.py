"""A practice asks its drills in turn, scores the answers, and asks the missed ones again."""

from collections import deque
from collections.abc import Callable, Sequence

from msgspec.structs import replace
from rich.text import Text

from yakcli.core.errors import BadInput, YakError
from yakcli.core.moves import Move
from yakcli.core.text import points_lost
from yakcli.history.drills import Drill
from yakcli.lessons.tutor import Tutor
from yakcli.tui import screen
from yakcli.tui.controls import ThrowControls
from yakcli.tui.keyboard import as_command
from yakcli.views.board import view_of
from yakcli.views.terminal import GOOD, HELD, RenderOptions


class Practice:
    def __init__(self, drills: Sequence[Drill], note: Callable[[Drill, bool], None]) -> None:
        self._count, self._note = len(drills), note
        self._waiting = deque(drills)
        self._answered = self._right = 0  # At the first try, which alone is scored.
        self._loss = 0.0

    @property
    def drill(self) -> Drill | None:
        return self._waiting[0] if self._waiting else None

    @property
    def question(self) -> str:
        drill = self._waiting[0]
        which = f"Drill {self._answered + 1} of {self._count}"
        source = f", from {drill.source}" if drill.source else ""
        mover = drill.game.names[drill.game.mover]
        lead = which if self._answered < self._count else "Once more"
        return f"{lead}{source}: what should {mover} do, for the most points?"

    def answer(self, move: Move) -> tuple[bool, str]:
        """Return whether a move is right, and what there is to say about it."""
        drill, tutor = self._waiting[0], Tutor()
        if not (graded := tutor.grade(drill.game, move)):
            raise BadInput("answer with a whole move, as in roll --hold 6,6")
        is_right = not graded.is_mistake
        self._waiting.popleft()
        if self._answered < self._count:
            self._answered += 1
            self._right += is_right
            self._loss += graded.loss
            self._note(drill, is_right)
            self._waiting += [drill] * (not is_right)
        verdict = "Right."
        if graded.loss:
            choice = view_of(drill.game).describe(graded.position, graded.move)
            grade = "Good" if is_right else "Wrong"
            verdict = f"{grade}: choosing to {choice} {tutor.cost(graded)}."
        return is_right, f"{verdict} {tutor.best(drill.game, graded)}"

    @property
    def score(self) -> str:
        if not self._answered:
            return "No drill was answered."
        lost = points_lost(self._loss)
        return f"Score: {self._right} of {self._answered} right, with {lost} points lost."


class PracticeScreen:
    def __init__(self, practice: Practice) -> None:
        self._practice, self.is_done = practice, False
        self._ask()

    def _ask(self) -> None:
        if drill := self._practice.drill:
            self._game, self._controls = drill.game, ThrowControls(drill.game)
            self._message, self._style, self._is_answered = self._practice.question, "", False
        self.is_done = drill is None

    def press(self, key: str) -> None:
        if (key := as_command(key)) == "q":
            self.is_done = True
        elif self._is_answered:
            self._ask()
        else:
            try:
                self._answer(key)
            except YakError as error:
                self._message, self._style = error.brief, HELD

    def _answer(self, key: str) -> None:
        if not (meant := self._controls.press(key)):
            return
        if meant[0].only_marks:
            self._game = self._game.apply(*meant)
            self._controls = ThrowControls(self._game)
        else:
            is_right, self._message = self._practice.answer(meant[0])
            self._style, self._is_answered = GOOD if is_right else HELD, True

    def lines(self, render: RenderOptions, height: int) -> list[Text]:
        render = replace(self._controls.shown(render), hand=True)
        if self._is_answered:
            enter, keys = [Text()], [("Enter", "go on")]
        else:
            enter, keys = self._controls.enter_line(render), self._controls.keys()
        footer = [*enter, *screen.key_line([*keys, ("q", "quit")], render)]
        told = screen.said(self._message, render, self._style)
        return screen.game_screen(self._game, render, height, (), told, footer)
