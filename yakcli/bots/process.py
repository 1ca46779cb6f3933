"""The line protocol with a bot's process.

Every wait has a deadline, so no bot can block yak.
"""

import tempfile
from contextlib import closing

from msgspec import Struct

from yakcli.bots.children import Deadline, describe_exit
from yakcli.bots.entrants import Entrant
from yakcli.bots.launch import CannotRun, Launch
from yakcli.core import limits
from yakcli.core.errors import BadInput, SystemFailure
from yakcli.core.text import quoted

CAUSES = ("timeout", "crash", "closed-pipe", "flood", "illegal-move")
MAX_STDERR_BYTES = 2**20
_MAX_SECONDS = 86_400
SECONDS_TO_EXIT = 0.5  # How long to wait for a bot that may be exiting.


class BotConditions(Struct, frozen=True):
    """What bots play under: rules and time limits. A first answer gets `startup` extra."""

    rules: bytes
    timeout: float
    startup: float
    directory: str | None = None

    def __post_init__(self) -> None:
        if not 0 < self.timeout <= _MAX_SECONDS:
            raise BadInput(f"--timeout must be over 0 and at most {_MAX_SECONDS} seconds")
        if not 0 <= self.startup <= _MAX_SECONDS:
            raise BadInput(f"--startup must be from 0 to {_MAX_SECONDS} seconds")


class BotError(Exception):
    """A bot's failure, for which it forfeits a game. `cause` is one of CAUSES."""

    def __init__(self, cause: str, detail: str, is_unplayed: bool = False) -> None:
        super().__init__(detail)
        self.cause, self.is_unplayed = cause, is_unplayed


class BotProcess:
    """A bot's process, which starts on the first `ask`, and again after `stop`."""

    def __init__(
        self, entrant: Entrant, conditions: BotConditions, keeps_end: bool = False
    ) -> None:
        self.entrant, self.conditions, self._keeps_end = entrant, conditions, keeps_end
        # Its first MAX_STDERR_BYTES bytes over all restarts, or with `keeps_end` its last ones.
        self.stderr = bytearray()
        self.seconds_taken = 0.0  # For its last answer.
        self._launch: Launch | None = None

    def __enter__(self) -> "BotProcess":
        return self

    def __exit__(self, error: object, *_: object) -> None:
        with closing(self):
            if error is None and self._launch:
                self.end_input()
                self._launch.exit_status(Deadline(SECONDS_TO_EXIT))

    def start(self) -> Launch:
        """Start the program, or raise CannotRun or SystemFailure."""
        rules, directory = self.conditions.rules, self.conditions.directory
        self._launch = Launch(self.entrant, rules, directory, self._store_stderr)
        self._is_first_answer = True
        return self._launch

    def warm_up(self) -> None:
        """Start a FILE.py's Python before it is needed, so that several can start at once."""
        if self.entrant.kind == "python":
            self.start()

    def end_input(self) -> None:
        if self._launch:
            self._launch.program.end_input()

    def _store_stderr(self, data: bytes) -> None:
        if self._keeps_end:
            self.stderr += data
            del self.stderr[:-MAX_STDERR_BYTES]
        else:
            self.stderr += data[: MAX_STDERR_BYTES - len(self.stderr)]

    def save_stderr(self) -> str | None:
        """Write its standard error to a temporary file, and return the path.

        This is for failures with no tournament folder to log in. Return None if there is nothing
        to write or nowhere to write it, which must not hide the failure itself.
        """
        if not self.stderr:
            return None
        try:
            descriptor, path = tempfile.mkstemp(prefix="yak-bot-", suffix=".log")
            with open(descriptor, "wb") as file:
                file.write(self.stderr)
        except OSError:
            return None
        return path

    def kill(self) -> None:
        """Kill the bot from another thread. The asking thread sees a crash, and cleans up."""
        if launch := self._launch:
            launch.program.kill()

    def close(self) -> None:
        launch, self._launch = self._launch, None
        if launch:
            launch.end()

    def stop(self) -> None:
        """End a bot that has failed, and raise SystemFailure if the system was the cause."""
        launch, self._launch = self._launch, None
        if launch:
            launch.end_after_failure()

    def ask(self, line: bytes) -> str:
        """Send a line and return the answer, or raise BotError or SystemFailure."""
        try:
            launch = self._launch or self.start()
        except CannotRun as error:  # It passed the start check, so something has changed.
            reason = f"the bot {self.entrant.name} can no longer be run: {error}"
            raise SystemFailure(reason) from None
        if self._is_first_answer:
            launch.await_host()
        elif launch.program.is_readable(0):
            raise _flood_error(_receive(launch))
        limit = self.conditions.timeout + (self.conditions.startup if self._is_first_answer else 0)
        deadline, self._is_first_answer = Deadline(limit), False
        _send(launch, line, deadline)
        answer = b""
        while b"\n" not in answer and len(answer) <= limits.MAX_LINE_BYTES:
            if not deadline.wait(launch.program.answers_within):
                raise _timeout_error(
                    launch,
                    f"it gave no answer in {limit:g} s; "
                    "a bot must end its answer with a newline, and flush its output",
                )
            answer += _receive(launch)
        self.seconds_taken = deadline.used
        answer, _, extra = answer.partition(b"\n")
        if len(answer) > limits.MAX_LINE_BYTES:
            raise BotError("flood", "its answer was over the limit of 64 KiB")
        if extra:
            raise _flood_error(extra)
        return answer.decode(errors="replace").strip()


def _send(launch: Launch, line: bytes, deadline: Deadline) -> None:
    try:
        is_sent = launch.program.send(line, deadline)
    except BrokenPipeError:
        raise _closed_pipe_error(launch, "input") from None
    if not is_sent:
        raise _timeout_error(launch, "it stopped reading its input")


def _receive(launch: Launch) -> bytes:
    if data := launch.program.read(limits.MAX_LINE_BYTES):
        return data
    raise _closed_pipe_error(launch, "output")


def _flood_error(extra: bytes) -> BotError:
    text = quoted(extra[:80].decode(errors="replace").partition("\n")[0])
    return BotError("flood", f"it wrote more than one line, {text}; send other text to stderr")


def _timeout_error(launch: Launch, detail: str) -> BotError:
    is_running = launch.exit_status(Deadline(0)) is None
    return BotError("timeout", detail) if is_running else _closed_pipe_error(launch, "output")


def _closed_pipe_error(launch: Launch, pipe: str) -> BotError:
    status = launch.exit_status(Deadline(SECONDS_TO_EXIT))
    if status is None:
        return BotError("closed-pipe", f"it closed its {pipe}; a bot must keep both pipes open")
    return BotError("crash", exit_report(launch, status))


def exit_report(launch: Launch, status: int) -> str:
    launch.end_after_failure()
    report = f"it {describe_exit(status)}"
    if launch.error_summary:
        return f"{report}: {launch.error_summary}"
    if status == 0:
        return f"{report}; a bot must keep running, and answer line after line"
    return report
