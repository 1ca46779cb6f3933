"""The screen of `yak play`: a game in a file, with yak's dice or as a score pad."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from typing import ClassVar

from msgspec.structs import replace
from rich.text import Text
from textual.binding import Binding, BindingType

from yakcli.coach.base import WinChances
from yakcli.coach.hints import has_quick_chances, win_chances
from yakcli.core.errors import BadFile, BadInput, IllegalMove
from yakcli.core.moves import NO_CHANCE, Chance, Move, MoveRequest
from yakcli.engine.game import Edit, Game
from yakcli.games.grammar import parse_request
from yakcli.moves.service import PLAYER_USAGE, GameUpdate
from yakcli.play.game_in_play import ChangedElsewhere, GameInPlay
from yakcli.play.replay import ReplayCursor
from yakcli.play.summary import GameSummary, summarise
from yakcli.report.layout import centered
from yakcli.report.output import Block
from yakcli.report.terminal import GOOD, MARKED, QUIET, RenderOptions, clipped
from yakcli.strategies.quoting import lessons_of
from yakcli.system.progress import silent
from yakcli.tui.board import Box, Frame, Scene, can_animate, frames_between
from yakcli.tui.controls import (
    PadControls,
    ThrowControls,
    describe_box,
    next_box,
    read_amendment,
)
from yakcli.tui.game_screen import RULES, STRATEGY, TURN_KEYS, TurnScreen
from yakcli.tui.screen import HELP, NEW_GAME, QUIT, Prompt, edited, key
from yakcli.tui.summary import draw_chances, draw_summary
from yakcli.tui.widgets import banner, typing_line

_POLL_SECONDS = 0.25
_PAD_HELP = (
    "Type a turn as you would say it: {}. An e after it claims the extra bonus, and an f a first "
    "throw; an h after dice asks for a hint. Click a box to fill it, or a filled one to amend it. "
    "On the pad, a letter key needs Enter after it."
)


class PlayScreen(TurnScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("t", "think_again", "think again"),
        key("b", "see_best", "see the best move"),
        key("g", "go_on", "go on"),
        *TURN_KEYS,
        key("escape", "clear", "clear", shown_as="esc"),
        key("r", "review", "review", "review the finished game"),
        key("c", "toggle_board", "board", "switch between the result and the final board"),
        key("v", "replay", "replay", "step through the finished game"),
        key("h", "hint", "hint", "get a hint: the best moves, and why"),
        key("u", "submit('undo')", "undo", "undo your last move"),
        key("y", "submit('redo')", help="redo what you undid"),
        NEW_GAME,
        key("a", "amend", "amend", "amend an earlier entry, and keep all that came after"),
        key("p", "players", "players", "add, drop or rename a player"),
        key("w", "toggle_chances", "chances", "show or hide the chances to win"),
        key("m", "toggle_pad", help="switch between yak's dice and the score pad for real dice"),
        key("colon", "type_move", help="type any move, as in roll --dice 66123", shown_as=":"),
        RULES,
        STRATEGY,
        HELP,
        QUIT,
    ]

    def __init__(self, in_play: GameInPlay, is_pad: bool) -> None:
        super().__init__()
        self._in_play, self._is_pad = in_play, is_pad
        self._shows_chances, self._shows_board = not is_pad, False
        self._chances: WinChances | None = None
        self._summary = GameSummary()
        self.frames: deque[Frame] = deque()  # The first is on the screen until its time is up.
        self._file_error = ""  # The message, while the file cannot be read.
        self.news = ""  # What last became of the game in the history.
        self._set_game()

    def on_mount(self) -> None:
        self._in_play.show_progress = self.yak.show_progress
        self.set_interval(_POLL_SECONDS, self._follow_file)
        self.call_after_refresh(self._ask_coach)

    def warn(self, warnings: Sequence[str]) -> None:
        if warnings:
            self.say(f"Warning: {'. '.join(warnings)}", MARKED)

    # The game, and changes to it

    def _set_game(self) -> None:
        """Take the game's present version, with nothing selected or typed."""
        game = self.game = self._in_play.game
        self._version = self._in_play.version
        mover, is_shared = game.position.seat, len(self._in_play.own_seats(game)) > 1
        is_secret = mover is not None and is_shared and bool(game.position.secrets(mover))
        self.controls, self._pad = ThrowControls(game, is_secret), PadControls(game)
        self._cursor: Box | None = None  # The filled box that is selected, to amend it.

    @property
    def _is_own_turn(self) -> bool:
        return self.game.position.seat in self._in_play.own_seats(self.game)

    @property
    def has_turn(self) -> bool:
        return self._is_own_turn and not self._uses_pad

    @property
    def _uses_pad(self) -> bool:
        return self._is_pad and not self.game.position.dice

    def require_turn(self) -> None:
        self._in_play.require_turn()

    def make(
        self, move: Move, chance: Chance = NO_CHANCE, request: MoveRequest | None = None
    ) -> None:
        confirm = self.controls.early_crosses
        self._change(lambda: self._in_play.propose(move, self._version, chance, request, confirm))

    def _submit(self, request: MoveRequest) -> None:
        confirm = self.controls.early_crosses
        self._change(lambda: self._in_play.submit(request, self._version, confirm))

    def _change(self, change: Callable[[], GameUpdate | None]) -> None:
        """Save a change, and only then animate it. A move may be held back instead."""
        try:
            update = change()
        except ChangedElsewhere:
            self._show(is_own=False)
            raise
        if update is None:
            return
        self._show(is_own=True)
        self.news = update.news
        last = update.after.last
        if update.undone:
            self.say(f"Undone. To put it back, press y{' and Enter' if self._uses_pad else ''}.")
        elif update.news and last and isinstance(last.move, Edit):
            self.say(f"{last.narrate()}. {update.news}")
        self.warn(update.warnings)

    def _follow_file(self) -> None:
        """Show any move that was made elsewhere. A damaged file may yet be repaired."""
        if self.is_left:
            return
        try:
            self._in_play.refresh()
        except BadFile as failure:
            self.show_error(failure.brief)
            self._file_error = self.message
            self.redraw()
        else:
            if self._file_error and self.message == self._file_error:
                self.say("")
                self.redraw()
            self._file_error = ""
        if self._in_play.version != self._version:
            # What was typed for a turn must not pass to the next one.
            old, new = self.game.position, self._in_play.game.position
            is_same_turn = (old.seat, old.turn) == (new.seat, new.turn)
            typed = self._pad.text if is_same_turn or not self._is_own_turn else ""
            self.say("")
            self._show(is_own=False)
            self._pad.type(typed)
            self.redraw()

    def _show(self, is_own: bool) -> None:
        """Go to the present version, by way of any moves that it adds to the one on the screen."""
        before, game, was_own_turn = self.game, self._in_play.game, self._is_own_turn
        if before.opening.setup.seed != game.opening.setup.seed:
            self.say("A new game was started on another screen.", MARKED)
            self.news, self._chances = "", None
        self._set_game()
        self._summary, self._shows_board = GameSummary(), self._shows_board and game.over
        self._ask_coach()
        if self._in_play.own_players and self._is_own_turn and not was_own_turn:
            self.app.bell()
        if not can_animate(before, game, is_own):
            self.skip_animation()
            return
        frames = frames_between(before, game, is_own, self._plain_scene)
        if self.yak.animates:
            self.frames.extend(frames)
            self.run_worker(self._play_frames, exclusive=True)  # type: ignore[arg-type]
        elif not game.over and (moments := [frame.banner for frame in frames if frame.banner]):
            self.say(moments[-1], MARKED)

    async def _play_frames(self) -> None:
        while self.frames:
            await asyncio.sleep(self.frames[0].seconds)
            self.frames.popleft()
            self.redraw()

    def skip_animation(self) -> bool:
        was_running = bool(self.frames)
        self.workers.cancel_node(self)
        self.frames.clear()
        return was_running

    def _ask_coach(self) -> None:
        game, version = self.game, self._version

        def work() -> GameSummary | WinChances | None:
            if version != self._version:  # The player has moved on.
                return None
            if game.over:
                return summarise(game, self._in_play.finished)
            if self._shows_chances and has_quick_chances(game.ruleset, game.position):
                return win_chances(game.ruleset, game.position, silent)
            return None

        def show(answer: GameSummary | WinChances | None) -> None:
            if version == self._version:
                if isinstance(answer, GameSummary):
                    self._summary = answer
                else:
                    self._chances = answer
                self.redraw()

        self.yak.in_background(work, show)

    # Drawing

    def _plain_scene(self, game: Game) -> Scene:
        """Return a scene with nothing selected. A screen of one person shows their hand."""
        own = self._in_play.own_seats(game)
        hand_of = own[0] if len(own) == 1 else None
        return Scene(game, is_pad=self._is_pad and not game.position.dice, hand_of=hand_of)

    @property
    def scene(self) -> Scene:
        if self.frames:
            return self.frames[0].scene
        scene, pad = replace(self._plain_scene(self.game), box=self._cursor), self._pad
        if not self._is_own_turn:
            return scene
        if self._uses_pad:
            offers = list(pad.options)
            return replace(
                scene, is_active=True, selected=pad.chosen, offers=offers, matches=pad.matches
            )
        if self.game.position.dice and not self.controls.hides_hand:
            scene = replace(scene, hand_of=self.game.mover)
        return self.with_selection(scene)

    def describe_mover(self, game: Game) -> str:
        if not self._in_play.own_players:
            return super().describe_mover(game)
        name = clipped(game.names[game.mover], 20)
        is_own = game.mover in self._in_play.own_seats(game)
        return f"YOUR TURN, {name}" if is_own else f"waiting for {name}"

    def draw_board(self, render: RenderOptions, height: int) -> list[Text]:
        game = self.scene.game
        if game.over and not (self.frames or self._shows_board or self._cursor):
            return draw_summary(game, self._summary, render, height, self._shows_chances)
        if not self._shows_chances or len(game.names) < 2:
            return super().draw_board(render, height)
        # During an animation the chances would give its end away.
        chances = None if self.frames else self._chances
        return [draw_chances(game, chances, render), *super().draw_board(render, height - 1)]

    def current_message(self) -> tuple[str, str]:
        if (held := self._in_play.held) and held.graded:
            return f"That {self._in_play.tutor.describe_loss(held.graded)}.", MARKED
        if held:
            return "You can still throw. Cross a trick for 0 all the same?", MARKED
        if self.game.over and not (self.message or self.prompt or self.frames):
            return self.news, QUIET
        return super().current_message()

    def draw_news(self, render: RenderOptions, height: int = 3) -> list[Text]:
        if self.frames and self.frames[0].banner:
            is_lit = len(self.frames) % 2 == 0
            return centered(banner(self.frames[0].banner, render, is_lit=is_lit), render.width)
        is_short = not self.frames and self.game.over
        return super().draw_news(render, 1 if is_short else 2 if self._is_pad else height)

    def draw_prompt(self, render: RenderOptions) -> Text:
        if self._in_play.held:  # Enter would be pressed again out of habit, so it is no answer.
            return Text(" Press or click one of these:", QUIET)
        if self.frames:
            return Text()
        if self.prompt or not self._uses_pad:
            return super().draw_prompt(render)
        game, pad = self.game, self._pad
        lead = f" {clipped(game.names[game.mover], 12)}: " if self._is_own_turn else " "
        line = (
            typing_line(lead, pad.text, render.width // 2) if pad.text or not game.over else Text()
        )
        if command := self._typed_command:
            return line + self.enter_line(command.description or command.tooltip)
        if self._cursor:
            return line + self.enter_line(f"amend {describe_box(game, self._cursor)}")
        if pad.enter_words:
            return line + self.enter_line(pad.enter_words)
        is_empty = self._is_own_turn and not pad.text
        return line + Text(f" as in {pad.examples}" if is_empty else "", QUIET)

    def is_in_footer(self, action: str) -> bool:
        over, is_typing, held = self.game.over, bool(self._pad.text), self._in_play.held
        if action in ("help", "app.quit"):
            return not is_typing or action == "help"
        if action == "see_best":
            return bool(held and held.graded)
        if action in ("think_again", "go_on") or held:
            return action in ("think_again", "go_on") and bool(held)
        if is_typing or action == "clear":
            return is_typing and (
                action == "clear" or (action == "select('down')" and len(self._pad.options) > 1)
            )
        is_useful = {
            **dict.fromkeys(("review", "toggle_board", "replay"), over),
            **dict.fromkeys(("amend", "players"), self._is_pad),
            "hint": self.has_turn and self.game.ruleset.has_decisions,
            "toggle_chances": not over and len(self.game.names) > 1,
            "rules": not over,
            "strategy": not over and self.game.ruleset.has_decisions,
        }
        return is_useful.get(action, True) and super().is_in_footer(action)

    def key_display(self, binding: Binding) -> str:
        display = super().key_display(binding)
        if self._uses_pad and not self._in_play.held and _is_letter(binding):
            return display + ("↵" if self.yak.render_options.unicode else "+enter")
        return display

    def help_blocks(self) -> list[Block]:
        keys = super().help_blocks()
        return [_PAD_HELP.format(self._pad.examples), *keys] if self._is_pad else keys

    # The pad

    def type_key(self, key_name: str, character: str | None) -> bool:
        if self.prompt:
            return super().type_key(key_name, character)
        if self._in_play.held:
            return key_name not in ("t", "b", "g", "q", "escape", "question_mark")
        pad = self._pad
        if not self._uses_pad or key_name == "question_mark" or (character == ":" and not pad.text):
            return False
        if (text := edited(pad.text, key_name, character)) is None:
            return False
        self._cursor = None
        pad.type(text.lstrip())
        return True

    @property
    def _typed_command(self) -> Binding | None:
        """The command whose key or label is all that is typed on the pad."""
        text = self._pad.text.strip().lower()
        commands = (b for b in self.key_table if b.tooltip and _is_letter(b))
        named = (b for b in commands if text and text in (b.key, b.description))
        return next((b for b in named if self.check_action(b.action, ())), None)

    async def action_accept(self) -> None:  # type: ignore[override]
        if not self._uses_pad:
            super().action_accept()
        elif command := self._typed_command:
            self._pad.type("")
            await self.app.run_action(command.action, self)
        elif self._cursor:
            self._amend(self._cursor)
        elif self._pad.asks_for_hint and (typed := self._pad.entry):
            self._pad.type(f"{typed.value} {typed.name}".strip())
            self.action_hint()
        else:
            self._enter(self._pad.accept())

    def _enter(self, move: Move) -> None:
        chance, request = self._pad.options[move]
        try:
            self.make(move, chance, request)
        except (BadInput, IllegalMove):
            self._pad.type("")
            raise

    def action_select(self, direction: str) -> None:
        if not self._uses_pad:
            super().action_select(direction)
        elif self._pad.text:
            self._pad.move_selection(direction)
        else:
            self._cursor = next_box(self.game, self._cursor, direction)

    def action_box(self, trick: int) -> None:
        if not self._uses_pad:
            super().action_box(trick)
            return
        self._cursor = None
        if move := self._pad.click_box(self.game.ruleset.require_tricks().names[trick]):
            self._enter(move)

    def action_amend_box(self, seat: int, index: int) -> None:
        tricks = self.game.ruleset.tricks
        self._pad.type("")
        self._amend(Box(seat, tricks.names[index] if tricks else str(index + 1)))

    def _amend(self, box: Box) -> None:
        self._cursor, player = box, self.game.names[box.seat]

        def amend(text: str) -> None:
            self._submit(read_amendment(text, self.game, player, box.line))
            self._shows_board = self.game.over

        advice = "Type the right points or dice."
        if self.game.ruleset.tricks:
            advice = "Type the right points or dice, x for a cross, or the box that it belongs in."
        self.prompt = Prompt(f"{describe_box(self.game, box)}: ", advice, amend)

    # The other keys

    def action_clear(self) -> None:
        self._pad.type("")
        self._cursor = None
        self.action_think_again()

    def action_think_again(self) -> None:
        self._in_play.held = None
        self.controls = ThrowControls(self.game, self.controls.hides_hand)

    def action_see_best(self) -> None:
        if (held := self._in_play.held) and held.graded:
            self._advise(*self._in_play.best_instead())
            self._in_play.think_again()

    def action_go_on(self) -> None:
        if self._in_play.held:
            self._change(lambda: self._in_play.go_on(self._version))

    def _advise(self, best: Move | None, advice: str) -> None:
        """Give the coach's advice, and select its move, or the pad's entry that stands for it."""
        self.say(advice, GOOD)
        if best:
            controls = self._pad if self._uses_pad else self.controls
            controls.choose(best)

    def action_hint(self) -> None:
        self.require_turn()
        typed = self._pad.entry
        dice = typed.value if self._uses_pad and typed and typed.is_dice else ""
        if self._uses_pad and not dice:
            raise BadInput("for a hint, type the dice and then h")
        self._advise(*self._in_play.hint(self._shows_chances, dice))

    def action_submit(self, verb: str) -> None:
        self._submit(MoveRequest(verb))

    def _ask_for_line(self, lead: str, advice: str) -> None:
        self.prompt = Prompt(lead, advice, lambda text: self._submit(parse_request(lead + text)))

    def action_amend(self) -> None:
        usage = "PLAYER TURN POINTS, as in Ann 3 24"
        if self.game.ruleset.tricks:
            usage = "PLAYER TRICK POINTS, as in Ann sixes 24; or --to TRICK or --dice DICE"
        self._ask_for_line("amend ", f"Give {usage}.")

    def action_players(self) -> None:
        self._ask_for_line("player ", f"Give {PLAYER_USAGE}.")

    def action_type_move(self) -> None:
        self._ask_for_line("yak ", "Type any move, such as roll --dice and then your own dice.")

    def action_toggle_chances(self) -> None:
        self._shows_chances = not self._shows_chances
        self._ask_coach()

    def action_toggle_pad(self) -> None:
        self.game.ruleset.require_pad()
        self._is_pad = not self._is_pad
        self._in_play.held = None
        self._set_game()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.game.over or action not in ("review", "toggle_board", "replay")

    def action_toggle_board(self) -> None:
        self._shows_board, self._cursor = not self._shows_board, None

    def action_review(self) -> None:
        from yakcli.coach.review import review_game
        from yakcli.coach.review_report import for_people, review_text

        with self.yak.show_progress() as progress:
            players = self._summary.players or review_game(self.game, progress)
        blocks = review_text(for_people(self.game, players), 12, self.game.ruleset.spell)
        self.show_page("Review", [*blocks, *lessons_of(self.game)])

    def action_replay(self) -> None:
        from yakcli.tui.lessons import ReplayScreen

        tutor = self._in_play.tutor
        tutor.evaluator(self.game)
        self.app.push_screen(ReplayScreen(ReplayCursor(self.game, tutor), can_play_on=False))


def _is_letter(binding: Binding) -> bool:
    return len(binding.key) == 1 and binding.key.isalpha()
