"""The screen of `yak replay`."""

from msgspec.structs import replace
from rich.text import Text

from yakcli.core.errors import YakError
from yakcli.lessons.replay import Replay
from yakcli.tui import screen
from yakcli.tui.keyboard import as_command
from yakcli.tui.screen import Prompt, edited
from yakcli.views.terminal import GOOD, HELD, QUIET, RenderOptions

_KEYS = [
    ("arrows", "step"),
    ("m", "next mistake"),
    ("b", "last mistake"),
    ("Home/End", "ends"),
    ("p", "play on"),
    ("q", "quit"),
]
_STEPS = {"right": 1, "down": 1, "space": 1, "enter": 1, "left": -1, "up": -1, "backspace": -1}
_STEPS |= {"home": -(10**9), "end": 10**9}


class ReplayScreen:
    def __init__(self, replay: Replay) -> None:
        self._replay = replay
        self._prompt: Prompt | None = None
        self._error, self.is_done = "", False
        self.new_file: str | None = None  # Where the player asked to play on.

    def press(self, key: str) -> None:
        self._error = ""
        try:
            if self._prompt and key != "ctrl-d":
                self._type(self._prompt, key)
            else:
                self._act(as_command(key))
        except YakError as error:
            self._error = error.brief

    def _act(self, key: str) -> None:
        self._replay.advance(_STEPS.get(key, 0))
        if key in ("m", "b"):
            self._replay.go_to_mistake(1 if key == "m" else -1)
        elif key == "p":
            self._replay.current.require_in_progress()
            advice = "Name a new file, to play on in from here."
            self._prompt = Prompt("File: ", advice, f"from-move-{self._replay.number}.json")
        self.is_done = key == "q"

    def _type(self, prompt: Prompt, key: str) -> None:
        if key == "enter" and prompt.text:
            self._replay.save_branch(prompt.text)
            self.new_file, self.is_done = prompt.text, True
        elif key == "escape":
            self._prompt = None
        prompt.text = edited(prompt.text, key)

    def lines(self, render: RenderOptions, height: int) -> list[Text]:
        prompt, replay = self._prompt, self._replay
        if replay.move:
            render = replace(render, one_band=True, selected=replay.move, hand=replay.shows_hand)
        told = screen.said(prompt.advice, render) if prompt else self._commentary(render)
        told += screen.said(self._error, render, HELD)
        footer = prompt.footer(render) if prompt else screen.key_line(_KEYS, render)
        return screen.game_screen(replay.displayed, render, height, (), told, footer)

    def _commentary(self, render: RenderOptions) -> list[Text]:
        replay, style = self._replay, QUIET
        if replay.grade:
            style = HELD if replay.grade.is_mistake else GOOD
        move = screen.said(replay.describe_move(), render)
        return move + screen.said(replay.describe_grade(), render, style)
