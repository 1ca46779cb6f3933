"""A replay steps through a game. Each frame has a position, and the move that was made in it."""

from collections.abc import Callable
from functools import cache

from msgspec.structs import replace
from rich.text import Text

from yakcli.analysis.ranking import GradedMove
from yakcli.core.errors import BadInput, IllegalMove, YakError
from yakcli.core.moves import NO_CHANCE, PASS, Roll
from yakcli.core.text import joined
from yakcli.engine.game import Game, Step
from yakcli.lessons.tutor import Tutor
from yakcli.tui import screen
from yakcli.tui.keyboard import as_command
from yakcli.tui.screen import Prompt, edited
from yakcli.views.terminal import GOOD, HELD, QUIET, RenderOptions


class Replay:
    def __init__(self, game: Game, tutor: Tutor) -> None:
        self._game, self._tutor = game, tutor
        self._moves = [each for each in game.plays() if not each[1].move.only_marks]
        self._grade = cache(self._work_out_grade)
        self.frame = 0  # One past the last move is the game as it stands.

    @property
    def is_at_end(self) -> bool:
        return self.frame == len(self._moves)

    @property
    def shown(self) -> Game:
        return self._game if self.is_at_end else self._moves[self.frame][1].before

    @property
    def drawn(self) -> Game:
        """Return the game to draw, which for a turn from the pad has its dice on the table."""
        game = self.shown
        behind = (
            None
            if self.is_at_end
            else game.position.final_decision(self._moves[self.frame][1].move)
        )
        return Game(game.setup, behind[0]) if behind else game

    @property
    def number(self) -> int:
        """Return the number in the log of the move that comes next."""
        return len(self._game.steps()) + 1 if self.is_at_end else self._moves[self.frame][0]

    def step(self, frames: int) -> None:
        self.frame = max(0, min(len(self._moves), self.frame + frames))

    def go_to(self, number: int) -> None:
        last = len(self._game.steps())
        if not 1 <= number <= last + 1:
            raise BadInput(f"there is no move {number}: the log has {last}, numbered from 1")
        self.frame = sum(each < number for each, _ in self._moves)

    def find_mistake(self, direction: int) -> None:
        for frame in range(
            self.frame + direction, len(self._moves) if direction > 0 else -1, direction
        ):
            if (graded := self._grade(frame)) and graded.is_mistake:
                self.frame = frame
                return
        raise IllegalMove(f"there is no {'later' if direction > 0 else 'earlier'} mistake")

    def _work_out_grade(self, frame: int) -> GradedMove | None:
        step = self._moves[frame][1]
        seat = self._game.seat_now(step.before, step.seat)
        if seat is not None and self._game.position.secrets(seat):
            return None  # Even a loss would give a card away.
        return self._tutor.grade(step.before, step.move)

    def render(self, render: RenderOptions) -> RenderOptions:
        if self.is_at_end:
            return render
        move = self._moves[self.frame][1].move
        return replace(render, one_band=True, selected=move, hand=self._game.over)

    def commentary(self, render: RenderOptions) -> list[Text]:
        if self.is_at_end:
            return [
                Text("This is the end of the game." if self._game.over else "The game stands here.")
            ]
        (number, step), graded = self._moves[self.frame], self._grade(self.frame)
        told = _decision_words(step) if graded else step.narrate()
        lines = screen.said(f"Move {number} of {self._moves[-1][0]}: {told}.", render)
        if graded is None:
            is_untold = step.move.is_from_pad and not step.before.position.final_decision(step.move)
            words = "Not graded, for no dice were typed." * self._game.ruleset.has_decisions
            return lines + screen.said(words * is_untold, render, QUIET)
        verdict = "The best move."
        if graded.loss:
            best = self._tutor.best(step.before, graded)
            verdict = f"{graded.grade}: it {self._tutor.cost(graded)}. {best}"
        return lines + screen.said(verdict, render, HELD if graded.is_mistake else GOOD)


def _decision_words(step: Step) -> str:
    """Say what the player chose, without what chance made of it, which the grade ignores."""
    move, name = step.move, step.player.name
    if step.chance == NO_CHANCE or move.is_from_pad:
        return step.narrate()
    if isinstance(move, Roll):
        return f"{name} held {joined(move.hold or ()) or 'nothing'}"
    return f"{name} passed" if move == PASS else f"{name} played {joined(move.arguments)}"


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
    def __init__(self, replay: Replay, save: Callable[[Game, str], object]) -> None:
        self._replay, self._save = replay, save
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
        self._replay.step(_STEPS.get(key, 0))
        if key in ("m", "b"):
            self._replay.find_mistake(1 if key == "m" else -1)
        elif key == "p":
            self._replay.shown.require_in_progress()
            advice = "Name a new file, to play on in from here."
            self._prompt = Prompt("File: ", advice, f"from-move-{self._replay.number}.json")
        self.is_done = key == "q"

    def _type(self, prompt: Prompt, key: str) -> None:
        if key == "enter" and prompt.text:
            self._save(self._replay.shown, prompt.text)
            self.new_file, self.is_done = prompt.text, True
        elif key == "escape":
            self._prompt = None
        prompt.text = edited(prompt.text, key)

    def lines(self, render: RenderOptions, height: int) -> list[Text]:
        prompt, render = self._prompt, self._replay.render(render)
        told = screen.said(prompt.advice, render) if prompt else self._replay.commentary(render)
        told += screen.said(self._error, render, HELD)
        footer = prompt.footer(render) if prompt else screen.key_line(_KEYS, render)
        return screen.game_screen(self._replay.drawn, render, height, (), told, footer)
