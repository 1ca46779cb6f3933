"""The base of the screens that show a game, and of those on which a turn is played."""

from typing import ClassVar

from msgspec.structs import replace
from rich.text import Text
from textual.binding import Binding

from yakcli.core.errors import IllegalMove
from yakcli.core.moves import PASS, Move, MoveRequest, Roll
from yakcli.engine.game import Game
from yakcli.report.board import view_of
from yakcli.report.layout import boxed, padded
from yakcli.report.terminal import ACCENT, MARKED, QUIET, RenderOptions, clipped, wrapped
from yakcli.strategies.base import DEFAULT_LINES, known_strategist, strategist_of
from yakcli.strategies.report import strategy_blocks
from yakcli.tui.board import Scene, board_for
from yakcli.tui.controls import ThrowControls
from yakcli.tui.screen import BaseScreen, key, sentence
from yakcli.tui.widgets import clickable

MESSAGE_HEIGHT = 3
RULES = key("i", "rules", "rules", "read the rules of this game")
STRATEGY = key("s", "strategy", "strategy", "read a short strategy for this game")
TURN_KEYS: list[Binding] = [
    key("space", "throw", "throw", "throw the dice that are not held (or click Roll)"),
    key("1", "die(0)", "dice", "hold or release a die, or pick it for a card (or click it)", "1-8"),
    *(key(str(index + 1), f"die({index})") for index in range(1, 8)),
    key("down,j,tab", "select('down')", "choose", "choose a trick or a card (also j, k)", "arrows"),
    key("up,k,shift+tab", "select('up')"),
    key("left", "select('left')"),
    key("right", "select('right')"),
    key("enter", "accept", help="do what the line above the keys says"),
]


class GameScreen(BaseScreen):
    """A board, a message or the latest moves, and in a wide window the log."""

    has_side: ClassVar[bool] = True

    @property
    def scene(self) -> Scene:
        """What the board shows now."""
        raise NotImplementedError

    def heading_items(self) -> list[Text]:
        game, spelled = self.scene.game, self.yak.render_options.spelled
        name = Text(game.ruleset.rules.name, "bold")
        if game.over:
            return [name, Text("game over", ACCENT)]
        status = map(spelled, view_of(game).status(game.position, self.scene.is_pad))
        return [name, Text(self.describe_mover(game), ACCENT), *map(Text, status)]

    def describe_mover(self, game: Game) -> str:
        return f"{clipped(game.names[game.mover], 20)} to move"

    def draw_main(self, render: RenderOptions, height: int) -> list[Text]:
        foot = [*self.draw_news(render), self.draw_prompt(render)]
        # A long message covers the board's last lines, since making room would move the buttons.
        has_buttons = not (self.scene.is_pad or self.scene.game.over)
        room = max(1, height - (MESSAGE_HEIGHT + 1 if has_buttons else len(foot)))
        board = self.draw_board(render, room)[:room]
        above = (room - len(board)) // 2
        lines = [*[Text()] * above, *board, *[Text()] * (room - len(board) - above)]
        return [*lines[: max(1, height - len(foot))], *foot]

    def draw_board(self, render: RenderOptions, height: int) -> list[Text]:
        return board_for(self.scene.game).draw(self.scene, render, height)

    def draw_news(self, render: RenderOptions, height: int = MESSAGE_HEIGHT) -> list[Text]:
        """Draw the message, or else the latest moves, in at least `height` lines."""
        lines = self.draw_message(render)
        if not lines:
            latest = _log_lines(self.scene.game, render, render.width - 2, height)
            lines = [Text.assemble(" ", line) for line in latest]
        return [*[Text()] * (height - len(lines)), *lines]

    def draw_side(self, render: RenderOptions, height: int) -> list[Text]:
        room = max(1, height - 2)
        lines = _log_lines(self.scene.game, render, render.width - 5, room)
        lines += [Text()] * (room - len(lines))
        inside = [padded(Text.assemble(" ", line), render.width - 3) for line in lines]
        return boxed(inside, render, title=" Moves ")

    def action_rules(self) -> None:
        ruleset = self.scene.game.ruleset
        self.show_page(ruleset.rules.name, ruleset.explain())

    def action_strategy(self) -> None:
        ruleset = self.scene.game.ruleset
        with self.yak.show_progress() as progress:
            strategist = known_strategist(ruleset) or strategist_of(ruleset, DEFAULT_LINES)
            strategy = strategist.strategy(progress)
        self.show_page("Strategy", strategy_blocks(strategy))


def _log_lines(game: Game, render: RenderOptions, width: int, count: int) -> list[Text]:
    """Tell the latest moves in at most `count` lines. Only the last one is not dimmed."""
    lines: list[Text] = []
    while (step := game.last) and len(lines) < count:
        game = step.before
        if not step.move.only_marks:
            words = render.spelled(f"{step.describe()}.")
            first, *rest = wrapped(words, width - 2, QUIET if lines else "")
            lines = [first, *(Text.assemble("  ", line) for line in rest), *lines]
    return lines[-count:]


class TurnScreen(GameScreen):
    """A screen on which a turn is played with yak's dice, by keys or clicks."""

    game: Game
    controls: ThrowControls

    def make(self, move: Move) -> None:
        """Make a legal move that the player asked for."""
        raise NotImplementedError

    @property
    def has_turn(self) -> bool:
        """Whether this screen may move now, with yak's dice."""
        raise NotImplementedError

    def require_turn(self) -> None:
        """Refuse if this screen may not move now."""
        self.game.require_in_progress()

    def with_selection(self, scene: Scene) -> Scene:
        controls = self.controls
        selected, picked = controls.selected, list(controls.picked)
        return replace(scene, is_active=True, selected=selected, picked=picked, card=controls.card)

    def draw_prompt(self, render: RenderOptions) -> Text:
        scene = self.scene
        if self.prompt or not scene.is_active:
            return super().draw_prompt(render)
        if not scene.selected:
            return Text(f" {sentence(self.controls.advice)}.")
        position = scene.game.position
        words = view_of(scene.game).describe(position, scene.selected)
        return self.enter_line(words if position.dice else "throw the dice")

    def enter_line(self, words: str) -> Text:
        words = self.yak.render_options.spelled(words)
        return clickable(Text.assemble((" Enter: ", ACCENT), words), "accept")

    def is_in_footer(self, action: str) -> bool:
        """Keep the same keys all through a turn, since they are buttons too."""
        if action == "throw":
            return self.has_turn
        if action in ("die(0)", "select('down')"):
            return self.has_turn and self.game.ruleset.has_decisions
        return True

    def key_display(self, binding: Binding) -> str:
        if binding.action == "die(0)":
            return f"1-{len(self.game.ruleset.dice_names)}"
        return super().key_display(binding)

    def action_throw(self) -> None:
        self.require_turn()
        self.make(self.game.parse_move(MoveRequest(Roll.verb))[0])

    def action_die(self, index: int) -> None:
        self.require_turn()
        if move := self.controls.toggle_die(index):
            self.make(move)

    def action_select(self, direction: str) -> None:
        self.require_turn()
        self.controls.move_selection(direction)

    def action_accept(self) -> None:
        self.require_turn()
        if not (move := self.controls.selected):
            raise IllegalMove("nothing is chosen yet")
        self.make(move)

    def action_pass(self) -> None:
        self.require_turn()
        self.make(self.game.parse_move(MoveRequest(PASS.verb))[0])

    def action_column(self, index: int) -> None:
        """Choose one card, which has a column of the menu."""
        self.require_turn()
        if index < len(self.controls.menu):
            self.controls.choose_card(index)

    def action_box(self, trick: int) -> None:
        """Score a trick. A cross is only selected, since the click may be a slip."""
        self.require_turn()
        name = self.game.ruleset.require_tricks().names[trick]
        if not self.game.position.dice:
            raise IllegalMove("throw the dice first")
        move, _ = self.game.parse_move(MoveRequest("score", (name,)))
        if move.is_cross:
            self.controls.choose(move)
            self.say(f"To cross {name}, press Enter or click the line below.", MARKED)
        else:
            self.make(move)
