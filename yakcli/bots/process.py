"""The line protocol with a bot's process, and the check that bots can start.

Every wait has a deadline, so no bot can block yak.
"""

import os
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack, closing

from msgspec import Struct

from yakcli.bots.children import Deadline, describe_exit
from yakcli.bots.entrants import Entrant
from yakcli.bots.launch import CannotRun, Launch
from yakcli.bots.strategies import NAMES
from yakcli.core import limits
from yakcli.core.errors import BadInput, SystemFailure
from yakcli.core.text import nearest, quoted, shell_quoted

CAUSES = ("timeout", "crash", "closed-pipe", "flood", "illegal-move")
MAX_STDERR_BYTES = 2**20
_MAX_SECONDS = 86_400
_SECONDS_TO_EXIT = 0.5  # How long to wait for a bot that may be exiting.
# A minimal bot, which starts a child process, reads a line and answers it.
_PROBE = Entrant("probe", "command", ("/bin/sh", "-c", "(read -r _; echo ok); read -r _"), "/")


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

    def __init__(self, entrant: Entrant, conditions: BotConditions) -> None:
        self.entrant, self.conditions = entrant, conditions
        self.stderr = bytearray()  # Its first MAX_STDERR_BYTES bytes, over all restarts.
        self.seconds_taken = 0.0  # For its last answer.
        self._launch: Launch | None = None

    def __enter__(self) -> "BotProcess":
        return self

    def __exit__(self, error: object, *_: object) -> None:
        with closing(self):
            if error is None and self._launch:
                self.end_input()
                self._launch.exit_status(Deadline(_SECONDS_TO_EXIT))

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
            self._launch.input.close()

    def _store_stderr(self, data: bytes) -> None:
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
            launch.kill()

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
        elif launch.is_readable(0):
            raise _flood_error(_receive(launch))
        limit = self.conditions.timeout + (self.conditions.startup if self._is_first_answer else 0)
        deadline, self._is_first_answer = Deadline(limit), False
        _send(launch, line, deadline)
        answer = b""
        while b"\n" not in answer and len(answer) <= limits.MAX_LINE_BYTES:
            if not deadline.wait(launch.is_readable):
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
    while line:
        try:
            line = line[os.write(launch.input.fileno(), line) :]
        except BrokenPipeError:
            raise _closed_pipe_error(launch, "input") from None
        except BlockingIOError:
            if not deadline.wait(launch.is_writable):
                raise _timeout_error(launch, "it stopped reading its input") from None


def _receive(launch: Launch) -> bytes:
    if data := os.read(launch.output.fileno(), limits.MAX_LINE_BYTES):
        return data
    raise _closed_pipe_error(launch, "output")


def _flood_error(extra: bytes) -> BotError:
    text = quoted(extra[:80].decode(errors="replace").partition("\n")[0])
    return BotError("flood", f"it wrote more than one line, {text}; send other text to stderr")


def _timeout_error(launch: Launch, detail: str) -> BotError:
    is_running = launch.exit_status(Deadline(0)) is None
    return BotError("timeout", detail) if is_running else _closed_pipe_error(launch, "output")


def _closed_pipe_error(launch: Launch, pipe: str) -> BotError:
    status = launch.exit_status(Deadline(_SECONDS_TO_EXIT))
    if status is None:
        return BotError("closed-pipe", f"it closed its {pipe}; a bot must keep both pipes open")
    return BotError("crash", _exit_report(launch, status))


def _exit_report(launch: Launch, status: int) -> str:
    launch.end_after_failure()
    report = f"it {describe_exit(status)}"
    if launch.error_summary:
        return f"{report}: {launch.error_summary}"
    if status == 0:
        return f"{report}; a bot must keep running, and answer line after line"
    return report


def check_start(entrants: Sequence[Entrant], conditions: BotConditions) -> None:
    """Refuse all the bots that cannot be run, or that exit before they are asked anything."""
    bots = [BotProcess(entrant, conditions) for entrant in entrants if not entrant.built_in]
    if bots:
        _run_probe(conditions)
    launches: dict[BotProcess, Launch] = {}
    errors: dict[BotProcess, str] = {}
    with ExitStack() as running:
        for bot in bots:
            running.callback(bot.close)
            try:
                launches[bot] = bot.start()
                launches[bot].await_host()
            except CannotRun as error:
                errors[bot] = _explain_cannot_run(bot, str(error))
        deadline = Deadline(_SECONDS_TO_EXIT)
        for bot, launch in launches.items():
            if problem := _start_problem(bot, launch, deadline):
                errors[bot] = problem
                bot.stop()  # This raises SystemFailure if the system was the cause.
                if log := bot.save_stderr():
                    errors[bot] += f". Its standard error is in {shell_quoted(log)}"
    lines = [
        f"the bot {bot.entrant.name} cannot start: {errors[bot]}" for bot in bots if bot in errors
    ]
    if lines:
        raise BadInput("\n".join(lines))


def _run_probe(conditions: BotConditions) -> None:
    """Run a trivial bot of yak's own, whose failure cannot be blamed on any entrant."""
    try:
        with closing(BotProcess(_PROBE, conditions)) as probe:
            probe.ask(b"\n")
    except (BotError, SystemFailure) as error:
        if isinstance(error, BotError) and error.cause == "timeout":
            raise BadInput(
                "--timeout and --startup leave too little time for any bot to start"
            ) from None
        raise SystemFailure(f"not even a trivial bot of yak's own can run: {error}") from None


def _start_problem(bot: BotProcess, launch: Launch, deadline: Deadline) -> str | None:
    if bot.entrant.kind != "python":
        status = launch.exit_status(deadline)
        return None if status is None else _exit_report(launch, status)
    limit = bot.conditions.timeout + bot.conditions.startup
    bot.end_input()  # Its host then loads it and exits with 0.
    if (status := launch.exit_status(Deadline(limit))) is None:
        return f"it did not load in {limit:g} s; see --startup"
    return _exit_report(launch, status) if status else None


def _explain_cannot_run(bot: BotProcess, reason: str) -> str:
    program = bot.entrant.command[0]
    if program.endswith(".toml"):
        return f"{reason}; a roster needs --roster before it"
    if path := bot.entrant.files_in(bot.conditions.directory).get(program):
        return f"{quoted(program)} cannot be run; {_how_to_run(program, path)}"
    guess = nearest(program, NAMES)
    return f"{reason}; did you mean {guess}?" if guess else reason


def _how_to_run(program: str, path: str) -> str:
    """Advise on a file that exists, but that the system would not run."""
    try:
        with open(path, "rb") as file:
            start = file.read(256)
    except OSError:
        return "check its permissions"
    is_script, is_binary = start.startswith(b"#!"), b"\0" in start
    if not (is_script or is_binary):
        return (
            "it is source code with no #! line, so compile it, "
            "or give the command that runs it, as in 'node bot.js'"
        )
    steps = []
    if not os.access(path, os.X_OK):
        steps.append("make it executable with chmod +x")
    if os.sep not in program:
        steps.append("put ./ before it")
    if steps:
        return ", and ".join(steps)
    return "check its #! line" if is_script else "check that it was built for this machine"
