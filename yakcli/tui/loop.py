"""The loop draws a screen, and hands each key to it."""

from collections.abc import Callable
from typing import Protocol

from rich.text import Text

from yakcli.tui.keyboard import Keyboard
from yakcli.views.terminal import RenderOptions, open_console, render_options


class Screen(Protocol):
    is_done: bool

    def press(self, key: str) -> None: ...

    def lines(self, render: RenderOptions, height: int) -> list[Text]: ...


def run(screen: Screen, has_news: Callable[[], bool] = lambda: False) -> None:
    console = open_console()
    with Keyboard(console) as keyboard:
        keyboard.draw(screen.lines(render_options(console), console.height))
        for key in keyboard.presses(has_news):
            if key != "redraw":
                screen.press(key)
            if screen.is_done:
                break
            keyboard.draw(screen.lines(render_options(console), console.height))
