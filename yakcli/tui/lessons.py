"""The screens of `yak replay` and `yak practice`."""

import sys
import time
from typing import ClassVar

from msgspec.structs import replace
from rich.text import Text
from textual.binding import BindingType

from yakcli.core.errors import IllegalMove
from yakcli.core.moves import Move
from yakcli.play.practice import Practice
from yakcli.play.replay import ReplayCursor
from yakcli.report.terminal import GOOD, MARKED, QUIET, RenderOptions, wrapped
from yakcli.tui.board import Scene
from yakcli.tui.controls import ThrowControls
from yakcli.tui.game_screen import (
    MESSAGE_HEIGHT,
    RULES,
    STRATEGY,
    TURN_KEYS,
    GameScreen,
    TurnScreen,
)
from yakcli.tui.screen import DOUBLE_PRESS_SECONDS, HELP, NEW_GAME, QUIT, Prompt, key


class ReplayScreen(GameScreen):
    """A game, move by move, with each move's grade."""

    BINDINGS: ClassVar[list[BindingType]] = [
        key("left,up,k,backspace", "step(-1)", "back", "go back one move"),
        key("right,down,j,space,enter", "step(1)", "next", "go forward one move"),
        key("m", "mistake(1)", "next mistake", "go to the next mistake"),
        key("b", "mistake(-1)", "previous", "go back to the previous mistake"),
        key("home", f"step({-sys.maxsize})", help="go to the start"),
        key("end", f"step({sys.maxsize})", help="go to the end"),
        key("p", "play_on", "play on", "play on from here, in a new file"),
        NEW_GAME,
        RULES,
        STRATEGY,
        HELP,
        key("q,escape", "leave", "quit", "leave the replay"),
    ]

    def __init__(self, replay: ReplayCursor, can_play_on: bool = True) -> None:
        super().__init__()
        self._replay, self._can_play_on = replay, can_play_on
        self.new_file: str | None = None  # Where the player asked to play on.

    @property
    def scene(self) -> Scene:
        replay = self._replay
        hand_of = replay.current.position.seat if replay.shows_hand else None
        return Scene(replay.displayed, selected=replay.move, hand_of=hand_of)

    def draw_news(self, render: RenderOptions, height: int = MESSAGE_HEIGHT) -> list[Text]:
        comment = self._replay.draw_comment(render, render.width - 2)
        lines = self.draw_message(render) or [Text.assemble(" ", line) for line in comment]
        return [*lines, *[Text()] * (height - len(lines))]

    def is_in_footer(self, action: str) -> bool:
        return action != "play_on" or self._can_play_on

    def action_step(self, count: int) -> None:
        self._replay.advance(count)

    def action_mistake(self, direction: int) -> None:
        self._replay.go_to_mistake(direction)

    def action_play_on(self) -> None:
        def save(path: str) -> None:
            self._replay.save_branch(path)
            self.new_file = path
            self.app.exit()

        if not self._can_play_on:
            raise IllegalMove("to play on from a move, quit and run yak replay")
        self._replay.current.require_in_progress()
        name = f"from-move-{self._replay.number}.json"
        self.prompt = Prompt("File: ", "Name a new file, to play on in from here.", save, name)

    def action_leave(self) -> None:
        if len(self.app.screen_stack) > 1:
            self.app.pop_screen()
        else:
            self.app.exit()


class PracticeScreen(TurnScreen):
    """One drill at a time, answered with the keys and clicks of play."""

    BINDINGS: ClassVar[list[BindingType]] = [*TURN_KEYS, NEW_GAME, RULES, STRATEGY, HELP, QUIT]

    def __init__(self, practice: Practice) -> None:
        super().__init__()
        self._practice, self._answered_at = practice, 0.0
        self._ask()

    def _ask(self) -> None:
        if drill := self._practice.drill:
            self.game, self.controls = drill.game, ThrowControls(drill.game)
            self._text, self._style, self._is_answered = self._practice.question, "bold", False
        else:
            self.app.exit()

    @property
    def scene(self) -> Scene:
        scene = self.with_selection(Scene(self.game, hand_of=self.game.position.seat))
        return replace(scene, is_active=self.has_turn)

    def current_message(self) -> tuple[str, str]:
        return super().current_message() if self.message else (self._text, self._style)

    def draw_side(self, render: RenderOptions, height: int) -> list[Text]:
        return [Text(), *wrapped(self._practice.score, render.width - 2, QUIET)]

    def draw_prompt(self, render: RenderOptions) -> Text:
        return self.enter_line("go on") if self._is_answered else super().draw_prompt(render)

    @property
    def has_turn(self) -> bool:
        return not self._is_answered

    def require_turn(self) -> None:
        if self._is_answered:
            raise IllegalMove("press Enter for the next drill")

    def action_accept(self) -> None:
        if not self._is_answered:
            super().action_accept()
        elif time.monotonic() > self._answered_at + DOUBLE_PRESS_SECONDS:  # Or nobody reads why.
            self._ask()

    def make(self, move: Move) -> None:
        if move.only_marks:
            self.game = self.game.apply(move)
            self.controls = ThrowControls(self.game)
        else:
            self.controls.choose(move)
            is_right, self._text = self._practice.answer(move)
            self._style, self._is_answered = GOOD if is_right else MARKED, True
            self._answered_at = time.monotonic()
