"""The screen of `yak play`."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread

from msgspec import Struct
from rich.text import Text

from yakcli.analysis.coach import WinChances
from yakcli.analysis.hints import has_quick_chances, win_chances
from yakcli.analysis.jobs import limited_to
from yakcli.analysis.progress import silent
from yakcli.analysis.ranking import GradedMove
from yakcli.core.errors import BadFile, YakError
from yakcli.core.moves import Chance, InputWarning, Move, MoveRequest
from yakcli.engine.game import Edit, Game, Step
from yakcli.games.grammar import EDIT_VERBS, parse_request
from yakcli.lessons.play import rematch_of
from yakcli.lessons.tutor import Tutor
from yakcli.service import PLAYER_USAGE, ChangedElsewhere, GameService, GameUpdate
from yakcli.tui import screen
from yakcli.tui.controls import PadControls, ThrowControls
from yakcli.tui.keyboard import as_command
from yakcli.tui.screen import Prompt, edited
from yakcli.views.terminal import GOOD, HELD, RenderOptions

_THROW_KEYS = [
    ("space", "throw the dice that are not held"),
    ("1-8", "hold or release the die at that position"),
    ("arrows", "choose a trick, a card or the pass (so do j, k and Tab)"),
    ("Enter", "do what the line above the keys says: throw, score, or follow the hint"),
    ("h", "hint: the best moves, and why"),
    ("m", "switch to the score pad, for real dice"),
]
_PAD_KEYS = [
    ("0-9", "type the turn's points, as in 18, or its final dice, as in 66612"),
    ("x", "a cross"),
    ("arrows", "choose the box (so does Tab)"),
    ("Enter", "write it down"),
    ("e, f", "as in 20e: all alike, for the extra bonus; 23456f: in one throw"),
    ("h", "as in 66612h: a hint for those dice"),
    ("Esc", "clear what is typed; until then, letters are text and not commands"),
    ("m", "switch to dice that yak throws; on the pad, m, n, u and y wait for Enter"),
]
_OTHER_KEYS = [
    ("u, y", "undo your last move; redo what you undid"),
    ("a", "amend an earlier entry, and keep all that came after"),
    ("p", "add, drop or rename a player"),
    (":", "type any move, as in roll --dice 66123"),
    ("w", "hide or show the chances to win"),
    ("r, n", "once the game is over: review it; start a rematch"),
    ("q", "quit; the game is saved after every move"),
]
_PROMPTS = {
    "p": ("player ", f"Give {PLAYER_USAGE}."),
    ":": ("yak ", "Type a move, as in roll --dice 66123."),
}
_COMMANDS = {*"ahmnpqruwy:"}
# On the pad any letter may begin a word, so the commands that can lose an entry wait for Enter.
_CONFIRMED = {"u": "undo", "y": "redo", "m": "let yak throw the dice", "n": "start a rematch"}


def _amend_usage(game: Game) -> str:
    if not game.ruleset.tricks:
        return "PLAYER TURN POINTS, as in Ann 3 24"
    return "PLAYER TRICK POINTS, as in Ann sixes 24; or --to TRICK or --dice DICE for the points"


class BackgroundChances:
    """The chances to win, computed in a thread so that no key waits for them."""

    def __init__(self) -> None:
        self._asked: Game | None = None
        self._queue: SimpleQueue[Game] = SimpleQueue()
        self._answer: tuple[Game, WinChances | None] | None = None
        self._has_news = False

    def take_news(self) -> bool:
        """Tell whether an answer has come since this was last asked."""
        had_news = self._has_news
        if had_news:
            self._has_news = False
        return had_news

    def of(self, game: Game) -> WinChances | None:
        """Return the game's chances if they are ready, and otherwise ask for them."""
        if self._asked is None:
            Thread(target=self._work, daemon=True).start()
        if game is not self._asked:
            self._asked = game
            self._queue.put(game)
        answer = self._answer
        return answer[1] if answer and answer[0] is game else None

    def _work(self) -> None:
        while True:
            game, chances = self._queue.get(), None
            if self._queue.empty():  # Otherwise the player has already moved on.
                # Whatever goes wrong here, the game goes on, and yak odds says what it is.
                with suppress(Exception), limited_to(1):
                    chances = win_chances(game.ruleset, game.position, silent)
                self._answer, self._has_news = (game, chances), True


class _HeldMove(Struct):
    """A move that the tutor has held back."""

    move: Move
    chance: Chance
    graded: GradedMove
    request: MoveRequest | None


class Session:
    """A screen that makes the moves that the keys give, and says what happened."""

    def __init__(
        self,
        service: GameService,
        game: Game,
        message: str = "",
        chances: BackgroundChances | None = None,
        tutor: Tutor | None = None,
        is_pad: bool = False,
    ) -> None:
        self._service, self._tutor, self._is_pad = service, tutor or Tutor(), is_pad
        self._show(game, game.steps()[-4:])
        self._message, self._style = message, ""
        self._chances, self._shows_chances = chances, True
        self._prompt: Prompt | None = None
        self._held_move: _HeldMove | None = None
        self._helping = self.is_done = self.wants_review = False
        self.news = ""  # What last became of the game in the history.
        self.warnings: list[InputWarning] = []  # All that were shown, to print on leaving.

    def warn(self, warnings: Sequence[InputWarning]) -> None:
        """Show warnings in place of the message, if there are any."""
        if warnings:
            self.warnings += warnings
            texts = (f"{each.message} {'; '.join(each.commands)}".strip() for each in warnings)
            self._message, self._style = f"Warning: {'. '.join(texts)}", HELD

    def _show(self, game: Game, steps: Sequence[Step]) -> None:
        self.game, self._steps = game, steps
        is_pad = self._is_pad and not game.position.dice
        self._controls = PadControls(game) if is_pad else ThrowControls(game)

    def press(self, key: str) -> None:
        self._message = ""
        try:
            if self._prompt and key != "ctrl-d":
                self._type(self._prompt, key)
            elif isinstance(self._controls, PadControls) and self._is_for_pad(self._controls, key):
                self._type_on_pad(self._controls, key)
            elif (key := as_command(key)) == "q":
                self.is_done = True
            elif self._helping or key == "?":
                self._helping = not self._helping
            elif self._held_move:
                self._settle(self._held_move, key)
            else:
                self._act(key)
        except BadFile:
            raise
        except YakError as error:
            self._message, self._style = error.brief, HELD

    def _is_for_pad(self, pad: PadControls, key: str) -> bool:
        """Tell whether a key goes to the pad's entry. Once anything is typed, every letter does."""
        if self._held_move or key in ("?", "ctrl-d") or (self._helping and len(key) > 1):
            return False
        letter = key.lower()
        return bool(pad.text) or letter not in _COMMANDS or letter in _CONFIRMED

    def _type_on_pad(self, pad: PadControls, key: str) -> None:
        self._helping = False  # A word typed over the help must not lose its first letter.
        if key == "enter" and (letter := pad.text.lower()) in _CONFIRMED:
            pad.press("escape")
            self._act(letter)
        elif meant := pad.press(key):
            self._make(*meant, pad.flags)
        elif command := _CONFIRMED.get(pad.text.lower()):
            self._message, self._style = f"Press Enter to {command}.", ""
        elif pad.wants_hint and key.lower() == "h":
            self._act("h")

    def _act(self, key: str) -> None:
        if key == "a":
            self._prompt = Prompt("amend ", f"Give {_amend_usage(self.game)}.")
        elif key in _PROMPTS:
            self._prompt = Prompt(*_PROMPTS[key])
        elif key == "h":
            self._message, self._style = self._controls.hint(self._tutor, self._shows_chances), GOOD
        elif key == "w":
            self._shows_chances = not self._shows_chances
        elif key == "m":
            self._is_pad = not self._is_pad
            self._show(self.game, self._steps)
        elif key == "u":
            self._change(self._service.undo)
        elif key == "y":
            self._change(self._service.redo)
        elif key == "r" and self.game.over:
            self.is_done = self.wants_review = True
        elif key == "n" and self.game.over:
            (rematch, backup), self.news = self._service.start(rematch_of(self.game)), ""
            self._show(rematch, rematch.steps())
            self._message, self._style = f"The last game is now {backup}." if backup else "", ""
        elif meant := self._controls.press(key):
            self._make(*meant)

    def _type(self, prompt: Prompt, key: str) -> None:
        if key == "enter" and prompt.text.strip():
            request = parse_request(prompt.lead + prompt.text)
            if request.verb in EDIT_VERBS:
                self._change(lambda: self._service.play(request))
            else:
                self._make(*self.game.parse_move(request), request)
        if key in ("enter", "escape"):  # After a refusal it stays, so that it can be put right.
            self._prompt = None
        prompt.text = edited(prompt.text, key)

    def _make(self, move: Move, chance: Chance, request: MoveRequest | None = None) -> None:
        if graded := self._tutor.objection(self.game, move):
            self._held_move = _HeldMove(move, chance, graded, request)
        else:
            self._change(lambda: self._service.apply(move, chance, request))

    def _settle(self, held: _HeldMove, key: str) -> None:
        """Enter and space do nothing here, since they may be pressed out of habit."""
        if key in ("g", "b", "t", "escape"):
            self._held_move = None
        if key == "g":
            self._change(lambda: self._service.apply(held.move, held.chance, held.request))
        elif key == "b":
            self._message, self._style = self._tutor.describe_best(self.game, held.graded), GOOD
            self._controls.choose(held.graded.best)

    def _change(self, ask: Callable[[], GameUpdate | None]) -> bool:
        self._service.shown = self.game
        try:
            change = ask()
        except ChangedElsewhere:
            self._show(self._service.load(), [])
            raise
        if change and change.undone:
            self._show(change.after, [])
            self._message, self._style = "Undone. To put it back, press y.", ""
        elif change:
            self._show(change.after, change.after.steps(change.before))
            if change.news and self._steps and isinstance(self._steps[-1].move, Edit):
                self._message, self._style = f"{self._steps[-1].narrate()}. {change.news}", ""
        if change:
            self.news = change.news
            self.warn(change.warnings)
        return bool(change)

    def lines(self, render: RenderOptions, height: int) -> list[Text]:
        if self._helping:
            return screen.help_screen([*(_PAD_KEYS if self._is_pad else _THROW_KEYS), *_OTHER_KEYS])
        render = self._controls.shown(render)
        message, style = self._message, self._style
        if self._held_move:
            message, style = f"That {self._tutor.describe_loss(self._held_move.graded)}.", HELD
        elif not message:
            message, style = self._prompt.advice if self._prompt else self.news, ""
        told, chances = screen.said(message, render, style), self._chances_line(render)
        footer = self._footer(render)
        return screen.game_screen(self.game, render, height, self._steps, told, footer, chances)

    @property
    def _has_chances(self) -> bool:
        game = self.game
        return not game.over and has_quick_chances(game.ruleset, game.position)

    def _chances_line(self, render: RenderOptions) -> Text | None:
        if not (self._chances and self._shows_chances and self._has_chances):
            return None
        return screen.chances_line(self.game, self._chances.of(self.game), render)

    def _footer(self, render: RenderOptions) -> list[Text]:
        if self._prompt:
            return self._prompt.footer(render)
        if self._held_move:
            keys = [("t", "think again"), ("b", "see the best move"), ("g", "go on")]
            return [Text(), *screen.key_line(keys, render)]
        keys = self._controls.keys()
        if isinstance(self._controls, PadControls) and self._controls.text:
            keys.append(("?", "help"))
            return [*self._controls.enter_line(render), *screen.key_line(keys, render)]
        keys += [("r", "review"), ("n", "rematch")] if self.game.over else [("h", "hint")]
        if self._has_chances and not self._is_pad:
            keys.append(("w", "chances"))
        keys.append(("u", "undo"))
        if self._is_pad:
            keys += [("a", "amend"), ("p", "players")]
        keys += [("?", "help"), ("q", "quit")]
        return [*self._controls.enter_line(render), *screen.key_line(keys, render)]
