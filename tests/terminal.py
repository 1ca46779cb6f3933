"""A real pseudo-terminal, with the screen that a person would see."""

import contextlib
import os
import select
import subprocess
import sys
import time

import pyte

from tests.helpers import need_posix
from yakcli.report.terminal import RenderOptions
from yakcli.system.platforms import IS_WINDOWS

# Makes standard input the controlling terminal, and then runs the command.
_LAUNCHER = (
    "import fcntl, os, sys, termios; fcntl.ioctl(0, termios.TIOCSCTTY, 0); "
    "os.execvp(sys.argv[1], sys.argv[1:])"
)


def draw_in_unicode(monkeypatch):
    """Have commands draw boards as they do on a console. On Windows, a pipe gets only ASCII."""
    if IS_WINDOWS:
        monkeypatch.setattr(
            "yakcli.report.terminal.RenderOptions", lambda width, *_: RenderOptions(width)
        )


class Terminal:
    """A command running in a pseudo-terminal. `variables` are added to its environment."""

    def __init__(self, *command, columns=80, lines=24, **variables):
        need_posix("a pseudo-terminal")
        import termios

        self.ours, self.theirs = os.openpty()
        termios.tcsetwinsize(self.theirs, (lines, columns))
        self.modes_at_start = termios.tcgetattr(self.theirs)
        self.screen = pyte.Screen(columns, lines)
        self.screen.write_process_input = self.send
        self._stream = pyte.ByteStream(self.screen)
        self.raw = b""
        self.process = subprocess.Popen(
            [sys.executable, "-S", "-c", _LAUNCHER, *command],
            **dict.fromkeys(("stdin", "stdout", "stderr"), self.theirs),
            env={**os.environ, "LC_ALL": "C.UTF-8", **variables},
            start_new_session=True,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.ours)
        os.close(self.theirs)

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display)

    def send(self, keys):
        os.write(self.ours, keys.encode())

    def _read(self):
        """Read until the output pauses, so that a screen is not checked half drawn."""
        with contextlib.suppress(OSError):
            while select.select([self.ours], [], [], 0.02)[0]:
                data = os.read(self.ours, 65536)
                self.raw += data
                self._stream.feed(data)

    def until(self, condition):
        """Read output until `condition` returns true."""
        deadline = time.monotonic() + 60
        while True:
            self._read()
            if condition():
                return
            assert time.monotonic() < deadline, f"timed out at this screen:\n{self.text}"

    def expect(self, *words):
        """Wait until all these words are on the screen."""
        self.until(lambda: all(word in self.text for word in words))

    def finish(self):
        """Wait for the command to end, and return its exit code."""
        self.until(lambda: self.process.poll() is not None)
        self._read()
        return self.process.returncode


def at_terminal(script, **options):
    """Run a shell script to its end, and return its terminal, with the exit code as `code`."""
    with Terminal("bash", "-c", script, **options) as terminal:
        terminal.code = terminal.finish()
    return terminal
