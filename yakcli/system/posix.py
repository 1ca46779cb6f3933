"""Child processes on Linux and macOS. windows.py has the same names for Windows.

A bot's watchdog runs this as: python -m yakcli.system.posix RULES_FILE [PID]
"""

import os
import select
import signal
import subprocess
import sys
import zlib
from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import ExitStack, contextmanager, suppress
from subprocess import DEVNULL, PIPE
from typing import IO, Any, cast

import psutil

from yakcli.system.children import PIPE_BYTES, SECONDS_TO_END, Child, Deadline, exit_status
from yakcli.system.platforms import usable_cores

assert sys.platform != "win32"  # For mypy.

# A minimal bot, which starts a child process, reads a line and answers it.
TRIVIAL_BOT = "/bin/sh", "-c", "(read -r _; echo ok); read -r _"
HOW_TO_RUN = "compile it or give it a #! line, then chmod +x it and put ./ before it"
MAX_WORKERS = sys.maxsize
_POLLS_AWAKE = 100  # About a tenth of a millisecond.
_TERMINAL_SIGNALS = signal.SIGINT, signal.SIGHUP, signal.SIGQUIT  # Sent to the whole group.

# Each bot has a watchdog, a shell that waits on a pipe from yak. If yak ends without cleaning up,
# even by kill -9, the pipe closes and the watchdog cleans up. Its trap needs no new process.
_WATCHDOG = """
trap '[ -n "$bot" ] && kill -s KILL -- "-$bot"; exec rm -f "$0"' EXIT
read -r bot; read -r _
"$1" -P -m yakcli.system.posix "$0" $bot
"""


class Program:
    """A bot's process, with its pipes. `cleanup` kills it and every process that it starts."""

    def __init__(self, rules_file: str, cleanup: ExitStack) -> None:
        self._rules_file, self._cleanup = rules_file, cleanup
        self._older_pids = set(psutil.pids())
        with signals_blocked():
            # It shares our stdout, so whoever reads that to its end has waited for it too.
            self._watchdog = subprocess.Popen(
                ["/bin/sh", "-c", _WATCHDOG, rules_file, sys.executable],
                bufsize=0,
                stdin=PIPE,
                stderr=DEVNULL,
                start_new_session=True,
            )
        self._to_watchdog = cast(IO[bytes], self._watchdog.stdin)
        cleanup.callback(exit_status, self._watchdog, Deadline(SECONDS_TO_END))
        cleanup.callback(self._to_watchdog.close)

    def start(self, command: Sequence[str], folder: str | None, env: Mapping[str, str]) -> None:
        """Start the program. An OSError whose `filename` is the program means it cannot be run."""
        with signals_blocked():
            process = subprocess.Popen(
                command,
                bufsize=0,
                stdin=PIPE,
                stdout=PIPE,
                stderr=PIPE,
                cwd=folder,
                env=env,
                start_new_session=True,
            )
            self.adopt(process)

    def adopt(self, process: Child) -> None:
        """Take over a process that has just started, as the leader of a new session."""
        self.process = process
        self._input = self._cleanup.enter_context(cast(IO[bytes], process.stdin))
        self._output = self._cleanup.enter_context(cast(IO[bytes], process.stdout)).fileno()
        self._cleanup.callback(self._kill_all)
        self._to_watchdog.write(b"%d\n" % process.pid)
        os.set_blocking(self._input.fileno(), False)
        os.set_blocking(self._output, False)
        self._readable, self._writable = select.poll(), select.poll()
        self._readable.register(self._output, select.POLLIN)
        self._writable.register(self._input, select.POLLOUT)
        # On one core, staying awake only keeps the bot from running.
        self._polls_awake = _POLLS_AWAKE if usable_cores() > 1 else 0

    def send(self, data: bytes, deadline: Deadline) -> bool:
        """Write to its input, and tell whether that was done in time, or raise BrokenPipeError."""
        while data:
            try:
                data = data[os.write(self._input.fileno(), data) :]
            except BlockingIOError:
                if not deadline.wait(lambda seconds: self._writable.poll(seconds * 1000)):
                    return False
        return True

    def end_input(self) -> None:
        self._input.close()

    def is_readable(self, seconds: float) -> bool:
        """Wait up to this long for its output, and tell whether there is any or it has ended."""
        return bool(self._readable.poll(seconds * 1000))

    def receive(self, deadline: Deadline) -> bytes | None:
        """Return some of its output, which is empty at its end, or None if none comes in time."""
        while True:
            try:
                return os.read(self._output, PIPE_BYTES)
            except BlockingIOError:
                if not deadline.wait(self._answers_within):
                    return None

    def _answers_within(self, seconds: float) -> bool:
        """Wait as `is_readable` does, but stay awake at first.

        Most bots answer in less time than it takes to put this process to sleep and wake it.
        """
        for _ in range(self._polls_awake if seconds else 0):
            if self._readable.poll(0):
                return True
            os.sched_yield()  # The bot may be waiting for this core.
        return self.is_readable(seconds)

    def kill(self) -> None:
        with suppress(OSError):
            os.killpg(self.process.pid, signal.SIGKILL)

    def _kill_all(self) -> None:
        with suppress(OSError, MemoryError):  # On failure, the watchdog does it instead.
            kill_descendants(self.process.pid, self._rules_file, self._older_pids)
            self._watchdog.kill()
        self.kill()
        exit_status(self.process, Deadline(SECONDS_TO_END))


def process_name(rules_file: str) -> str:
    """Return the name of a forked host, by which the processes that it forks in turn are found.

    Their $YAK_RULES does not show, since the system keeps only a program's first environment.
    """
    return f"yak-{zlib.crc32(os.fsencode(rules_file)):08x}"


def kill_descendants(
    leader: int | None, rules_file: str, older_pids: Set[int] = frozenset()
) -> None:
    """Kill the bot's session, every process with its $YAK_RULES, and the children of both.

    `leader` is the bot's pid. `older_pids` existed before it, so skipping them saves time.
    """
    tried: set[int] = set()
    # A process may start another between being found and being killed.
    while found := _descendants(leader, rules_file, older_pids) - tried:
        tried |= found
        for pid in found:
            with suppress(ProcessLookupError, PermissionError):
                os.kill(pid, signal.SIGKILL)


def _descendants(leader: int | None, rules_file: str, older_pids: Set[int]) -> set[int]:
    descendants: set[int] = set()
    parents: dict[int, int] = {}
    for pid in filter(None, psutil.pids()):  # To getsid and kill, 0 means the caller.
        # On macOS, `environ` can raise any OSError, or SystemError, for someone else's process.
        with suppress(psutil.Error, OSError, SystemError):
            if os.getsid(pid) == leader:
                descendants.add(pid)
            elif pid not in older_pids:
                process = psutil.Process(pid)
                parents[pid] = process.ppid()
                is_fork = process.name() == process_name(rules_file)
                if is_fork or rules_file in process.environ().values():
                    descendants.add(pid)
    while (
        children := {pid for pid, parent in parents.items() if parent in descendants} - descendants
    ):
        descendants |= children
    return descendants


@contextmanager
def signals_blocked(*numbers: int) -> Iterator[None]:
    """Block Ctrl-Z and these signals, here and in any process that is started meanwhile.

    If a child is stopped between fork and exec, its parent can neither stop nor continue, and
    the shell never shows its prompt again.
    """
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTSTP, *numbers])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def start_worker(command: Sequence[str], handle: int, **options: Any) -> subprocess.Popen[bytes]:
    """Start a process that inherits one end of a pipe, and leaves Ctrl-C to its parent."""
    with signals_blocked(*_TERMINAL_SIGNALS):
        return subprocess.Popen(command, pass_fds=[handle], **options)


def connect_worker(handle: int) -> Any:
    """Set up a process from `start_worker`, and return its end of the pipe as a Connection."""
    from multiprocessing.connection import Connection

    # A handler, unlike a mask or SIG_IGN, is not inherited by the bots that a worker starts.
    for number in _TERMINAL_SIGNALS:
        signal.signal(number, lambda *_: None)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTSTP, *_TERMINAL_SIGNALS])
    return Connection(handle)


if __name__ == "__main__":
    kill_descendants(int(sys.argv[2]) if sys.argv[2:] else None, sys.argv[1])
