"""The screen of `yak practice`."""

from msgspec.structs import replace
from rich.text import Text

from yakcli.core.errors import YakError
from yakcli.lessons.practice import Practice
from yakcli.tui import screen
from yakcli.tui.controls import ThrowControls
from yakcli.tui.keyboard import as_command
from yakcli.views.terminal import GOOD, HELD, RenderOptions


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
