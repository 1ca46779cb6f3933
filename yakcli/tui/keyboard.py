"""Reading keys from the terminal, and the loop that hands them to a screen."""

import os
import re
import select
import signal
import sys
import termios
import tty
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from typing import Protocol

from rich.console import Console
from rich.control import Control
from rich.text import Text

from yakcli.views.terminal import RenderOptions, open_console, render_options

_NAMES = {
    **{
        f"\x1b{lead}{end}": name
        for lead in "[O"
        for end, name in zip("ABCDHF", ("up", "down", "right", "left", "home", "end"), strict=True)
    },
    "\x1b[1~": "home",
    "\x1b[4~": "end",
    "\x1b": "escape",
    "\x7f": "backspace",
    "\b": "backspace",
    "\t": "down",
    "\x1b[Z": "up",
    "\r": "enter",
    "\n": "enter",
    "\x04": "ctrl-d",
}
_SUSPEND = "\x1a"
# One key press. A sequence is taken whole, so that its letters are never read as keys.
_KEY = re.compile(
    r"""
    \x1b+ \[ (?: \[. | M... | [0-?]* [ -/]* [@-~]? )  # Linux's F1 to F5, a click, any other CSI
    | \x1b+ O [0-9;]* .?                              # F1 to F4, and some terminals' arrows
    | \x1b [\]P_^X] .*? (?: \x07 | \x1b\\ )           # A terminal's report
    | \x1b [^\x1b]                                    # Alt with a key
    | .
    """,
    re.DOTALL | re.VERBOSE,
)
_UNFINISHED = re.compile(rb"\x1b(\[\[|[\[O][0-?]*)?\Z")


def keys_in(typed: str) -> list[str]:
    """Split input into characters and named keys, without Alt, function and unknown keys."""
    return [_NAMES.get(key, key) for key in _KEY.findall(typed) if key in _NAMES or len(key) == 1]


def as_command(key: str) -> str:
    """Return what a key means where no text is being typed."""
    return {"k": "up", "j": "down", " ": "space", "ctrl-d": "q"}.get(key.lower(), key.lower())


class Keyboard:
    """A terminal that gives one key at a time, and is restored on exit."""

    def __init__(self, console: Console) -> None:
        self._console, self._input = console, sys.stdin.fileno()

    def __enter__(self) -> "Keyboard":
        modes = termios.tcgetattr(self._input)
        with ExitStack() as restore:
            restore.enter_context(suppress(OSError, termios.error))  # The terminal may be gone.
            restore.callback(termios.tcsetattr, self._input, termios.TCSAFLUSH, modes)
            tty.setcbreak(self._input, termios.TCSANOW)
            # Ctrl-Z comes as a key, so that the terminal can be put back before we stop.
            ours = termios.tcgetattr(self._input)
            ours[tty.CC][termios.VSUSP] = os.fpathconf(self._input, "PC_VDISABLE")
            termios.tcsetattr(self._input, termios.TCSANOW, ours)
            self._screen = restore.enter_context(self._console.screen())
            self._restore = restore.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._restore.close()

    def draw(self, lines: list[Text]) -> None:
        self._console.control(Control.home())
        self._screen.update(Text("\n", no_wrap=True, overflow="crop").join(lines))

    def presses(self, has_news: Callable[[], bool]) -> Iterator[str]:
        """Yield characters and named keys until the terminal closes, and "redraw" when needed."""
        size = self._console.size
        while True:
            if not select.select([self._input], [], [], 0.05)[0]:
                if size != (size := self._console.size) or has_news():
                    yield "redraw"
                continue
            try:
                typed = os.read(self._input, 4096)
                # The bytes of an escape sequence may come apart.
                while _UNFINISHED.search(typed) and select.select([self._input], [], [], 0.05)[0]:
                    if not (more := os.read(self._input, 4096)):
                        break
                    typed += more
            except OSError:
                return
            if not typed:
                return
            for key in keys_in(typed.decode(errors="ignore")):
                if key == _SUSPEND:
                    self.__exit__()
                    os.killpg(0, signal.SIGTSTP)
                    self.__enter__()
                yield "redraw" if key == _SUSPEND else key


class Screen(Protocol):
    is_done: bool

    def press(self, key: str) -> None: ...

    def lines(self, render: RenderOptions, height: int) -> list[Text]: ...


def run(screen: Screen, has_news: Callable[[], bool] = lambda: False) -> None:
    """Draw a screen and hand each key to it, until it is done."""
    console = open_console()
    with Keyboard(console) as keyboard:
        keyboard.draw(screen.lines(render_options(console), console.height))
        for key in keyboard.presses(has_news):
            if key != "redraw":
                screen.press(key)
            if screen.is_done:
                break
            keyboard.draw(screen.lines(render_options(console), console.height))
