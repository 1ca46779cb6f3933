"""Starting a bot's program, and cleaning up after it and every process that it starts."""

import errno
import os
import re
import select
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

from yakcli.bots import RULES_VARIABLE, children, host
from yakcli.bots.children import SECONDS_TO_END, Deadline, describe_end, exit_status
from yakcli.bots.descendants import kill_descendants
from yakcli.bots.entrants import Entrant
from yakcli.core.errors import SystemFailure, as_system_failure
from yakcli.core.text import printable, quoted, shell_quoted

_SECONDS_FOR_HOST = 60
_SECONDS_TO_DRAIN = 0.5
_POLLS_AWAKE = 100  # About a tenth of a millisecond.

# Each bot has a watchdog, a shell that waits on a pipe from yak. If yak ends without cleaning up,
# even by kill -9, the pipe closes and the watchdog cleans up. Its trap needs no new process.
_WATCHDOG = """
trap '[ -n "$bot" ] && kill -s KILL -- "-$bot"; exec rm -f "$0"' EXIT
read -r bot; read -r _
"$1" -P -m yakcli.bots.descendants "$0" $bot
"""


# These choose which line of a crash to quote. Interpreters often end with a stack or a version.
_ERROR_LINE = re.compile(r"(?!\s).*(Error|Exception|error:|panic)")
# A file and a line number, as Python and Node.js print them.
_LOCATION_LINE = re.compile(r'\s*File "(.+)", line (\d+)|(?:file://)?(/.+):(\d+)$')

_absent_folders: set[str | None] = set()  # Bots' folders that this cluster worker never had.


def allow_missing_folder(folder: str) -> None:
    """Have a cluster worker run bots in its working folder if it does not have `folder`."""
    if os.path.isdir(folder):
        _absent_folders.discard(folder)
    else:
        _absent_folders.add(folder)


def folder_here(folder: str | None) -> str | None:
    """Return where this process runs bots that belong in `folder`. None is its working folder."""
    return None if folder in _absent_folders else folder


def working_folder() -> str:
    try:
        return os.getcwd()
    except FileNotFoundError:
        raise SystemFailure("the working folder has been deleted", "Change to another") from None


def _folder_identity(folder: str | None) -> tuple[int, int]:
    """Return a folder's device and inode, which change if the folder is replaced."""
    folder = folder or working_folder()
    try:
        found = os.stat(folder)
    except OSError as error:
        reason = f"cannot use the bots' folder {shell_quoted(folder)}: {error.strerror}"
        raise SystemFailure(reason) from None
    return found.st_dev, found.st_ino


class CannotRun(Exception):
    """A bot's program that the system will not run. The message names it, and says why."""


class Launch:
    """One run of a bot's program.

    Creating it starts the program, or raises CannotRun or SystemFailure. `on_stderr` is called from
    another thread with whatever the program writes to standard error.
    """

    def __init__(
        self, entrant: Entrant, rules: bytes, folder: str | None, on_stderr: Callable[[bytes], None]
    ) -> None:
        self._name, self._folder = entrant.name, entrant.folder_in(folder_here(folder))
        self._folder_identity = self._folder and _folder_identity(self._folder)
        self._stderr_tail = b""
        self._drain_error: str | None = None
        self._has_host = entrant.kind == "python"
        with ExitStack() as cleanup:
            try:
                self._write_rules(rules, cleanup)
                with children.signals_blocked():
                    self._start_watchdog(cleanup)
                    self._start_program(entrant, cleanup)
                self._start_draining(on_stderr)
            except (OSError, RuntimeError) as error:  # The second is a thread that cannot start.
                raise self._start_failure(_explain_system_error(error)) from None
            self._cleanup = cleanup.pop_all()

    def _start_failure(self, reason: str) -> SystemFailure:
        return SystemFailure(f"could not start the bot {self._name}: {reason}")

    def _write_rules(self, rules: bytes, cleanup: ExitStack) -> None:
        descriptor, self._rules_file = tempfile.mkstemp(prefix="yak-", suffix=".json")
        cleanup.callback(_remove, self._rules_file)
        with open(descriptor, "wb") as file:
            file.write(rules)

    def _start_watchdog(self, cleanup: ExitStack) -> None:
        # It shares our stdout, so whoever reads that to its end has waited for the watchdog too.
        self._watchdog = subprocess.Popen(
            ["/bin/sh", "-c", _WATCHDOG, self._rules_file, sys.executable],
            bufsize=0,
            stdin=PIPE,
            stderr=DEVNULL,
            start_new_session=True,
        )
        self._to_watchdog = cast(IO[bytes], self._watchdog.stdin)
        cleanup.callback(exit_status, self._watchdog, Deadline(SECONDS_TO_END))
        cleanup.callback(self._to_watchdog.close)

    def _start_program(self, entrant: Entrant, cleanup: ExitStack) -> None:
        self._older_pids = set(psutil.pids())
        prefix = [sys.executable, "-P", "-m", host.__name__] if self._has_host else []
        try:
            self._process = subprocess.Popen(
                [*prefix, *entrant.command],
                bufsize=0,
                stdin=PIPE,
                stdout=PIPE,
                stderr=PIPE,
                cwd=self._folder,
                env={**os.environ, **entrant.environment, RULES_VARIABLE: self._rules_file},
                start_new_session=True,
            )
        except OSError as error:
            if prefix or error.filename != entrant.command[0]:
                raise
            _folder_identity(self._folder)  # The program may have gone with its folder.
            if error.errno == errno.EAGAIN or as_system_failure(error):
                raise
            raise CannotRun(f"{quoted(entrant.command[0])}: {error.strerror}") from None
        self.input = cleanup.enter_context(cast(IO[bytes], self._process.stdin))
        self.output = cleanup.enter_context(cast(IO[bytes], self._process.stdout))
        cleanup.callback(self._kill_all)
        self._to_watchdog.write(b"%d\n" % self._process.pid)
        os.set_blocking(self.input.fileno(), False)
        self._readable, self._writable = select.poll(), select.poll()
        self._readable.register(self.output, select.POLLIN)
        self._writable.register(self.input, select.POLLOUT)

    def is_readable(self, seconds: float) -> bool:
        """Wait up to this long for the program's output, and tell whether there is any."""
        return bool(self._readable.poll(seconds * 1000))

    def answers_within(self, seconds: float) -> bool:
        """Wait as `is_readable` does, but stay awake at first.

        Most bots answer in less time than it takes to put this process to sleep and wake it.
        """
        for _ in range(_POLLS_AWAKE if seconds else 0):
            if self._readable.poll(0):
                return True
            os.sched_yield()  # The bot may be waiting for this core.
        return self.is_readable(seconds)

    def is_writable(self, seconds: float) -> bool:
        return bool(self._writable.poll(seconds * 1000))

    def _start_draining(self, on_stderr: Callable[[bytes], None]) -> None:
        def drain() -> None:
            with cast(IO[bytes], self._process.stderr) as stream:
                try:
                    while data := stream.read(65536):
                        on_stderr(data)
                        self._stderr_tail = (self._stderr_tail + data)[-4096:]
                except MemoryError:
                    self._drain_error = "yak ran out of memory"

        self._drain = threading.Thread(target=drain, daemon=True)
        self._drain.start()

    def await_host(self) -> None:
        """Wait for a FILE.py's host. Only yak's code has run, so a failure is not the bot's."""
        deadline, received = Deadline(_SECONDS_FOR_HOST), b""
        while self._has_host and not received.endswith(host.READY):
            if not deadline.wait(self.is_readable):
                raise self._start_failure(f"Python did not start in {deadline.seconds} s")
            if not (data := self.output.read(4096)):
                Deadline(_SECONDS_TO_DRAIN).wait(self._drains_within)
                how = describe_end(self._process)
                raise self._start_failure(f"Python {how} ({self.error_summary or 'no message'})")
            received += data

    @property
    def error_summary(self) -> str:
        """The line of standard error that names the error and its location, or else the last."""
        lines = self._stderr_tail.decode(errors="replace").strip().splitlines()[-30:]
        named = [index for index, line in enumerate(lines) if _ERROR_LINE.match(line)]
        if not named:
            return printable(lines[-1].strip()[:300]) if lines else ""
        summary = lines[named[-1]].strip()[:300]
        if locations := list(filter(None, map(_LOCATION_LINE.match, lines[: named[-1]]))):
            path, number = filter(None, locations[-1].groups())
            summary += f" ({os.path.basename(path)}, line {number})"
        return printable(summary)

    def exit_status(self, deadline: Deadline) -> int | None:
        return exit_status(self._process, deadline)

    def kill(self) -> None:
        with suppress(OSError):
            os.killpg(self._process.pid, signal.SIGKILL)

    def _kill_all(self) -> None:
        with suppress(OSError, MemoryError):  # On failure, the watchdog does it instead.
            kill_descendants(self._process.pid, self._rules_file, self._older_pids)
            self._watchdog.kill()
        self.kill()
        self.exit_status(Deadline(SECONDS_TO_END))

    def end(self) -> None:
        """Kill what is left, and clean up."""
        self._cleanup.close()
        Deadline(_SECONDS_TO_DRAIN).wait(self._drains_within)

    def end_after_failure(self) -> None:
        """End a program that has failed, and raise SystemFailure if the system was the cause.

        What the program printed and how it ended are ignored, or else any bot could stop a whole
        tournament.
        """
        if self.output.closed:  # It has been ended already.
            return
        try:
            missing = self._find_missing_file()
        finally:
            self.end()
        if reason := missing or self._drain_error:
            raise SystemFailure(f"the bot {self._name} could not go on: {reason}")

    def _find_missing_file(self) -> str | None:
        identity = _folder_identity(self._folder)
        if self._folder and identity != self._folder_identity:
            return f"its folder {shell_quoted(self._folder)} was replaced"
        if not os.path.exists(self._rules_file):
            return f"its copy of the rules, {shell_quoted(self._rules_file)}, was removed"
        return None

    def _drains_within(self, seconds: float) -> bool:
        self._drain.join(seconds)
        return not self._drain.is_alive()


def _explain_system_error(error: OSError | RuntimeError) -> str:
    """Say why one of yak's own system calls failed."""
    if shortage := as_system_failure(error):
        return str(shortage)
    if not isinstance(error, OSError):
        return "no more threads can be started. Close other programs, or raise ulimit -u or -v"
    if error.errno == errno.EAGAIN:
        return "no more processes can be started. Close other programs, or raise ulimit -u"
    if error.filename:
        return f"{shell_quoted(str(error.filename))}: {error.strerror}"
    return str(error.strerror)


def _remove(path: str) -> None:
    with suppress(OSError):
        os.unlink(path)
