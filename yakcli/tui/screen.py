"""The base of all screens, and the screen that shows a page of text.

A screen's `BINDINGS` are its one table of keys. They run its actions, and its footer and its help
are made from them.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, ClassVar, cast

from msgspec import Struct
from msgspec.structs import replace
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.screen import Screen

from yakcli.core.text import printable
from yakcli.report.output import Block
from yakcli.report.terminal import ACCENT, MARKED, QUIET, RenderOptions, wrapped
from yakcli.report.text import render_blocks
from yakcli.tui.widgets import Lines, clickable, typing_line

if TYPE_CHECKING:
    from yakcli.tui.app import YakApp

DOUBLE_PRESS_SECONDS = 0.4  # A key or a click that comes again so soon may be a slip.
_MAX_TYPED_LENGTH = 200


def key(keys: str, action: str, label: str = "", help: str = "", shown_as: str = "") -> Binding:
    """Bind keys to an action. `label` is for the footer, and `help` for the help.

    Priority makes Textual run the action before it reads the next key, so that keys typed ahead
    always reach the screen that is current by then.
    """
    display = shown_as or keys.partition(",")[0]
    return Binding(keys, action, label, key_display=display, tooltip=help, priority=True)


HELP = key("question_mark", "help", "help", "show this help", "?")
NEW_GAME = key("n", "app.new_game", "new game", "start a rematch or another game")
QUIT = key("q", "app.quit", "quit", "quit")


def edited(text: str, key_name: str, character: str | None) -> str | None:
    """Return typed text after a key, or None if the key does not edit text."""
    if key_name == "backspace":
        return text[:-1]
    if key_name == "ctrl+u":
        return ""
    if character and printable(character) == character:
        return (text + character)[:_MAX_TYPED_LENGTH]
    return None


def sentence(message: str) -> str:
    return message[:1].upper() + message[1:]


class Prompt(Struct):
    """A question at the foot of a screen, with the answer that is being typed."""

    lead: str
    advice: str
    on_answer: Callable[[str], None]
    text: str = ""


class BaseScreen(Screen[None], inherit_bindings=False):
    """A heading, a main area, a side area in a wide window, and a footer of keys."""

    has_side: ClassVar[bool] = False

    def __init__(self) -> None:
        super().__init__()
        self.message, self.message_style = "", ""
        self.prompt: Prompt | None = None
        self.is_left = False  # Whether a new game has taken its place.

    @property
    def yak(self) -> YakApp:
        return cast("YakApp", self.app)

    def compose(self) -> ComposeResult:
        options = self.yak.render_options
        yield Lines(self._draw_heading, "heading", options)
        with Horizontal(id="body"):
            yield Lines(self.draw_main, "main", options)
            if self.has_side:
                yield Lines(self.draw_side, "side", options)
        yield Lines(lambda render, _: [self._draw_footer(render.width)], "keys", options)

    def redraw(self) -> None:
        for lines in self.query(Lines):
            lines.redraw()

    def heading_items(self) -> list[Text]:
        raise NotImplementedError

    def _draw_heading(self, render: RenderOptions, height: int) -> list[Text]:
        return [Text.assemble(" ", Text.assemble((render.dot, QUIET)).join(self.heading_items()))]

    def draw_main(self, render: RenderOptions, height: int) -> list[Text]:
        raise NotImplementedError

    def draw_side(self, render: RenderOptions, height: int) -> list[Text]:
        return []

    def current_message(self) -> tuple[str, str]:
        """Return the text and the style of what the screen has to say."""
        if self.prompt and not self.message:
            return self.prompt.advice, ""
        return self.message, self.message_style

    def draw_message(self, render: RenderOptions) -> list[Text]:
        message, style = self.current_message()
        lines = (
            wrapped(render.spelled(printable(message)), render.width - 2, style) if message else []
        )
        return [Text.assemble(" ", line) for line in lines]

    def draw_prompt(self, render: RenderOptions) -> Text:
        if not self.prompt:
            return Text()
        return typing_line(f" {self.prompt.lead}", self.prompt.text, render.width)

    def say(self, message: str, style: str = "") -> None:
        self.message, self.message_style = message, style

    def show_error(self, message: str) -> None:
        self.say(sentence(message), MARKED)

    def skip_animation(self) -> bool:
        """End any animation, and tell whether there was one."""
        return False

    def type_key(self, key_name: str, character: str | None) -> bool:
        """Take a key as text, and tell whether it was taken. If not, it goes to the bindings."""
        if not (prompt := self.prompt):
            return False
        if key_name == "enter" and prompt.text.strip():
            prompt.on_answer(prompt.text)  # If it is refused, the text stays to be corrected.
        if key_name in ("enter", "escape"):
            self.prompt = None
        elif (text := edited(prompt.text, key_name, character)) is not None:
            prompt.text = text
        return True

    def is_in_footer(self, action: str) -> bool:
        """Tell whether an action is useful enough now to be in the footer."""
        return True

    def key_display(self, binding: Binding) -> str:
        return binding.key_display or ""

    @property
    def key_table(self) -> list[Binding]:
        return cast("list[Binding]", self.BINDINGS)

    def _draw_footer(self, width: int) -> Text:
        if self.prompt:
            return Text.assemble(" ", ("enter", ACCENT), " do it  ", ("esc", ACCENT), " go back")
        items = [
            clickable(
                Text.assemble((self.key_display(binding), ACCENT), " ", binding.description),
                binding.action,
            )
            for binding in self.key_table
            if binding.description and self.is_in_footer(binding.action)
        ]
        # The last two are help and the way out, so those before them make room.
        while len(items) > 2 and sum(item.cell_len + 2 for item in items) > width:
            del items[-3]
        return Text.assemble(" ", Text("  ").join(items))

    def help_blocks(self) -> list[Block]:
        rows = [(self.key_display(each), each.tooltip) for each in self.key_table if each.tooltip]
        return [[("key", "action"), *rows]]

    def action_help(self) -> None:
        self.show_page("Keys", self.help_blocks())

    def show_page(self, title: str, blocks: Sequence[Block]) -> None:
        self.app.push_screen(PageScreen(title, blocks))


class PageScreen(BaseScreen):
    """A page of text that can be scrolled, such as the help, the rules or a review."""

    BINDINGS: ClassVar[list[BindingType]] = [
        key("down,j", "scroll(1)", "scroll", shown_as="up/down"),
        key("up,k", "scroll(-1)"),
        key("pagedown,space", "scroll(20)"),
        key("pageup", "scroll(-20)"),
        NEW_GAME,
        key("escape,enter,q,question_mark,r,i,s", "back", "go back", shown_as="esc"),
    ]

    def __init__(self, title: str, blocks: Sequence[Block]) -> None:
        super().__init__()
        self._title, self._blocks = title, blocks
        self._top = self._hidden = 0

    def heading_items(self) -> list[Text]:
        return [Text(self._title, "bold")]

    def draw_main(self, render: RenderOptions, height: int) -> list[Text]:
        lines = [Text(), *render_blocks(self._blocks, replace(render, width=render.width - 2))]
        self._hidden = max(0, len(lines) - height)
        self._top = min(self._top, self._hidden)
        shown = lines[self._top : self._top + height]
        if self._top < self._hidden:
            shown[-1] = Text("(more below)", QUIET)
        return [Text.assemble(" ", line) for line in shown]

    def action_scroll(self, lines: int) -> None:
        self._top = max(0, self._top + lines)

    def on_mouse_scroll_down(self) -> None:
        self.action_scroll(2)
        self.redraw()

    def on_mouse_scroll_up(self) -> None:
        self.action_scroll(-2)
        self.redraw()

    def action_back(self) -> None:
        self.app.pop_screen()
