"""One run of a bot's program, from its start to the end of all that it started."""

import os
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from subprocess import DEVNULL, PIPE
from typing import IO, cast

import psutil

from yakcli.bots.entrants import Entrant
from yakcli.bots.family import RULES_VARIABLE, kill_family
from yakcli.bots.patience import Patience
from yakcli.core.text import printable

_SECONDS_TO_END = 5
_SECONDS_TO_DRAIN = 0.5

# Each bot has a guard that waits on a pipe from us. If we end without cleaning up, even by
# kill -9, the pipe closes and the guard does it. The trap needs no new process.
_GUARD = """
trap '[ -n "$bot" ] && kill -s KILL -- "-$bot"; exec rm -f "$0"' EXIT
read -r bot; read -r _
"$1" -P -m yakcli.bots.family "$0" $bot
"""


class Launch:
    """A launch starts the program at once, and raises OSError if that cannot be run."""

    def __init__(
        self, entrant: Entrant, rules: bytes, directory: str | None, keep: Callable[[bytes], None]
    ) -> None:
        self._stderr_tail = b""
        self._folder = directory if directory and os.path.isdir(directory) else None
        with ExitStack() as cleanup:
            self._write_rules(rules, cleanup)
            self._start_guard(cleanup)
            self._start_program(entrant, cleanup)
            self._start_draining(keep)
            self._cleanup = cleanup.pop_all()

    def _write_rules(self, rules: bytes, cleanup: ExitStack) -> None:
        descriptor, self._rules_file = tempfile.mkstemp(prefix="yak-", suffix=".json")
        cleanup.callback(_remove, self._rules_file)
        with open(descriptor, "wb") as file:
            file.write(rules)

    def _start_guard(self, cleanup: ExitStack) -> None:
        # It shares our stdout, so whoever reads that to its end has waited for the guard too.
        self._guard = subprocess.Popen(
            ["/bin/sh", "-c", _GUARD, self._rules_file, sys.executable],
            bufsize=0,
            stdin=PIPE,
            stderr=DEVNULL,
            start_new_session=True,
        )
        self._to_guard = cast(IO[bytes], self._guard.stdin)
        cleanup.callback(_exit_status, self._guard, Patience(_SECONDS_TO_END))
        cleanup.callback(self._to_guard.close)

    def _start_program(self, entrant: Entrant, cleanup: ExitStack) -> None:
        self._strangers = set(psutil.pids())
        host = [sys.executable, "-P", "-m", "yakcli.bots.host"] if entrant.kind == "python" else []
        self._process = subprocess.Popen(
            [*host, *entrant.command],
            bufsize=0,
            stdin=PIPE,
            stdout=PIPE,
            stderr=PIPE,
            cwd=self._folder,
            env={**os.environ, RULES_VARIABLE: self._rules_file},
            start_new_session=True,
        )
        self.input = cleanup.enter_context(cast(IO[bytes], self._process.stdin))
        self.output = cleanup.enter_context(cast(IO[bytes], self._process.stdout))
        cleanup.callback(self._kill_all)
        self._to_guard.write(b"%d\n" % self._process.pid)

    def _start_draining(self, keep: Callable[[bytes], None]) -> None:
        def drain() -> None:
            with cast(IO[bytes], self._process.stderr) as stream:
                while data := stream.read(65536):
                    keep(data)
                    self._stderr_tail = (self._stderr_tail + data)[-4096:]

        self._drain = threading.Thread(target=drain, daemon=True)
        self._drain.start()

    @property
    def last_words(self) -> str:
        lines = self._stderr_tail.decode(errors="replace").strip().splitlines()
        return printable(lines[-1].strip()[:300]) if lines else ""

    def exit_status(self, patience: Patience) -> int | None:
        return _exit_status(self._process, patience)

    def hang_up(self, patience: Patience) -> int | None:
        """End the program's input, and let it finish by itself."""
        self.input.close()
        return self.exit_status(patience)

    def kill(self) -> None:
        with suppress(OSError):
            os.killpg(self._process.pid, signal.SIGKILL)

    def _kill_all(self) -> None:
        with suppress(OSError, MemoryError):  # Then the guard has its turn.
            kill_family(self._process.pid, self._rules_file, self._strangers)
            self._guard.kill()
        self.kill()
        self.exit_status(Patience(_SECONDS_TO_END))

    def end(self) -> None:
        """Kill what is left, and clean up. A second call does nothing."""
        self._cleanup.close()
        Patience(_SECONDS_TO_DRAIN).wait(self._drains_within)

    def _drains_within(self, seconds: float) -> bool:
        self._drain.join(seconds)
        return not self._drain.is_alive()


def how_it_ended(status: int) -> str:
    return f"was killed by signal {-status}" if status < 0 else f"exited with {status}"


def _exit_status(process: subprocess.Popen[bytes], patience: Patience) -> int | None:
    def exits_within(seconds: float) -> bool:
        with suppress(subprocess.TimeoutExpired):
            process.wait(seconds)
        return process.returncode is not None

    return process.returncode if patience.wait(exits_within) else None


def _remove(path: str) -> None:
    with suppress(OSError):
        os.unlink(path)
