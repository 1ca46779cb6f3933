"""Starting a bot's program, and cleaning up after it and every process that it starts."""

import errno
import os
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack
from typing import IO, cast

from yakcli.bots.entrants import Entrant
from yakcli.bots.host import READY
from yakcli.bots.tracebacks import summarize_crash
from yakcli.core.errors import SystemFailure, as_system_failure
from yakcli.core.text import printable, quoted, shell_quoted
from yakcli.games import RULES_VARIABLE
from yakcli.system.children import (
    Deadline,
    describe_end,
    exit_status,
    make_temporary_file,
    remove_file,
)

if sys.platform == "win32":
    from yakcli.system import windows

    platform = windows
else:
    from yakcli.system import posix

    platform = posix

if sys.platform == "linux":
    from yakcli.bots import forks

SECONDS_FOR_HOST = 60
_SECONDS_TO_DRAIN = 0.5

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


def end_run(run: str) -> None:
    """Stop the fork servers that this process has started for a run."""
    if sys.platform == "linux":
        forks.stop_servers(run)


def working_folder() -> str:
    try:
        return os.getcwd()
    except FileNotFoundError:
        raise SystemFailure("the working folder has been deleted", "Change to another") from None


def _require_folder(folder: str | None) -> None:
    folder = folder or working_folder()
    try:
        os.stat(folder)
    except OSError as error:
        reason = f"cannot use the bots' folder {shell_quoted(folder)}: {error.strerror}"
        raise SystemFailure(reason) from None


def _watch_for_removal(folder: str, cleanup: ExitStack) -> Callable[[], bool]:
    """Return a test of whether a folder has been removed, even if another now has its name.

    Inode numbers cannot tell, since on some network drives they change from call to call.
    """
    _require_folder(folder)
    try:
        descriptor = os.open(folder, os.O_RDONLY)
    except PermissionError:  # Windows opens no folder, but neither does it remove a running bot's.
        return lambda: False
    cleanup.callback(os.close, descriptor)
    had_links = os.fstat(descriptor).st_nlink > 0  # Not every drive counts them.

    def was_removed() -> bool:
        try:
            return had_links and os.fstat(descriptor).st_nlink == 0
        except OSError:  # A network drive's handle has gone stale.
            return True

    return was_removed


class CannotRun(Exception):
    """A bot's program that the system will not run. The message names it, and says why."""


class Launch:
    """One run of a bot's program.

    Creating it starts the program, or raises CannotRun or SystemFailure. `on_stderr` is called from
    another thread with whatever the program writes to standard error. `host` is the module that
    runs a FILE.py. Hosts with the same `run` share a fork server, which `end_run` stops.
    """

    def __init__(
        self,
        entrant: Entrant,
        rules: bytes,
        folder: str | None,
        on_stderr: Callable[[bytes], None],
        host: str,
        run: str | None,
    ) -> None:
        self._name, self._folder = entrant.name, entrant.folder_in(folder_here(folder))
        self._stderr_tail = b""
        self._drain_error: str | None = None
        self._has_ended = False
        self._has_host = entrant.kind == "python"
        with ExitStack() as cleanup:
            try:
                self._folder_was_removed = _watch_for_removal(self._folder or os.curdir, cleanup)
                self._write_rules(rules, cleanup)
                self.program = platform.Program(self.rules_file, cleanup)
                self._start_program(entrant, host, run)
                self._start_draining(on_stderr)
            except (OSError, RuntimeError) as error:  # The second is a thread that cannot start.
                raise self._start_failure(_explain_system_error(error)) from None
            self._cleanup = cleanup.pop_all()

    def _start_failure(self, reason: str) -> SystemFailure:
        return SystemFailure(f"could not start the bot {self._name}: {reason}")

    def _write_rules(self, rules: bytes, cleanup: ExitStack) -> None:
        descriptor, self.rules_file = make_temporary_file(".json")
        cleanup.callback(remove_file, self.rules_file)
        with open(descriptor, "wb") as file:
            file.write(rules)

    def _start_program(self, entrant: Entrant, host: str, run: str | None) -> None:
        prefix = [sys.executable, "-P", "-m", host] if self._has_host else []
        if sys.platform == "linux" and prefix and run:
            forked = forks.fork_host(run, prefix, entrant, self._folder, self.rules_file)
            if forked:
                self.program.adopt(forked)
                return
        environment = {**os.environ, **entrant.environment, RULES_VARIABLE: self.rules_file}
        try:
            self.program.start([*prefix, *entrant.command], self._folder, environment)
        except OSError as error:
            if prefix or error.filename != entrant.command[0]:
                raise
            _require_folder(self._folder)  # The program may have gone with its folder.
            if error.errno == errno.EAGAIN or as_system_failure(error):
                raise
            raise CannotRun(f"{quoted(entrant.command[0])}: {error.strerror}") from None

    def _start_draining(self, on_stderr: Callable[[bytes], None]) -> None:
        def drain() -> None:
            with cast(IO[bytes], self.program.process.stderr) as stream:
                try:
                    while data := stream.read(65536):
                        on_stderr(data)
                        self._stderr_tail = (self._stderr_tail + data)[-65536:]
                except MemoryError:
                    self._drain_error = "yak ran out of memory"

        self._drain = threading.Thread(target=drain, daemon=True)
        self._drain.start()

    def await_host(self) -> bytes:
        """Wait for a FILE.py's host, and return what it wrote before it was ready.

        Only yak's code has run, so a failure is not the bot's.
        """
        deadline, received = Deadline(SECONDS_FOR_HOST), b""
        while self._has_host and not received.endswith(READY):
            if (data := self.program.receive(deadline)) is None:
                raise self._start_failure(f"Python did not start in {deadline.seconds} s")
            if not data:
                Deadline(_SECONDS_TO_DRAIN).wait(self._drains_within)
                how = describe_end(self.program.process)
                raise self._start_failure(f"Python {how} ({self.error_summary or 'no message'})")
            received += data
        return received.removesuffix(READY)

    @property
    def error_summary(self) -> str:
        """The line of standard error that names the error and its location, or else the last."""
        return printable(summarize_crash(self._stderr_tail.decode(errors="replace")))

    def exit_status(self, deadline: Deadline) -> int | None:
        return exit_status(self.program.process, deadline)

    def end(self) -> None:
        """Kill what is left, and clean up."""
        self._has_ended = True
        self._cleanup.close()
        Deadline(_SECONDS_TO_DRAIN).wait(self._drains_within)

    def end_after_failure(self) -> None:
        """End a program that has failed, and raise SystemFailure if the system was the cause.

        What the program printed and how it ended are ignored, or else any bot could stop a whole
        tournament.
        """
        if self._has_ended:
            return
        try:
            missing = self._find_missing_file()
        finally:
            self.end()
        if reason := missing or self._drain_error:
            raise SystemFailure(f"the bot {self._name} could not go on: {reason}")

    def _find_missing_file(self) -> str | None:
        _require_folder(self._folder)
        if self._folder and self._folder_was_removed():
            return f"its folder {shell_quoted(self._folder)} was replaced"
        if not os.path.exists(self.rules_file):
            return f"its copy of the rules, {shell_quoted(self.rules_file)}, was removed"
        return None

    def _drains_within(self, seconds: float) -> bool:
        self._drain.join(seconds)
        return not self._drain.is_alive()


def _explain_system_error(error: OSError | RuntimeError) -> str:
    """Say why one of yak's own system calls failed."""
    if (shortage := as_system_failure(error)) or not isinstance(error, OSError):
        return str(shortage or error)
    if error.errno == errno.EAGAIN:
        return "no more processes can be started. Close other programs, or raise ulimit -u"
    if error.filename:
        return f"{shell_quoted(str(error.filename))}: {error.strerror}"
    return str(error.strerror)
