"""The line protocol with a bot's process.

Every wait has a deadline, so no bot can block yak.
"""

import os
import tempfile
from contextlib import closing, suppress

from msgspec import Struct

from yakcli.bots.answers import USE_STDERR, BotError, parse_answer
from yakcli.bots.entrants import Entrant
from yakcli.bots.host import STUCK
from yakcli.bots.launch import CannotRun, Launch
from yakcli.bots.referee import Driver
from yakcli.core import limits
from yakcli.core.errors import BadInput, SystemFailure, option
from yakcli.core.moves import Moves
from yakcli.core.text import printable, quoted
from yakcli.engine.bot_position import position_line
from yakcli.engine.game import Game
from yakcli.system.children import Deadline, describe_exit

MAX_STDERR_BYTES = 2**20
_MAX_SECONDS = 86_400
SECONDS_TO_EXIT = 0.5  # How long to wait for a bot that may be exiting.
_SECONDS_TO_LOCATE = 1  # How long to wait for a host to say where its bot is stuck.
# Advice on the errors that come from how yak runs a FILE.py, by their first words.
_HOST_ADVICE = {
    "EOFError: EOF when reading": "a bot has no keyboard, and must choose from its position",
    "ModuleNotFoundError": "a FILE.py finds only the files beside it and what yak's Python has",
}


class BotConditions(Struct, frozen=True):
    """What bots play under: rules and time limits. A first answer gets `startup` extra."""

    rules: bytes
    timeout: float
    startup: float
    directory: str | None = None

    def __post_init__(self) -> None:
        if not 0 < self.timeout <= _MAX_SECONDS:
            raise BadInput(f"{option('timeout')} must be over 0 and at most {_MAX_SECONDS} seconds")
        if not 0 <= self.startup <= _MAX_SECONDS:
            raise BadInput(f"{option('startup')} must be from 0 to {_MAX_SECONDS} seconds")


class BotProcess:
    """A bot's process, which starts on the first `ask`, and again after `stop`."""

    def __init__(
        self,
        entrant: Entrant,
        conditions: BotConditions,
        run: str | None = None,
        keeps_end: bool = False,
    ) -> None:
        self.run = run
        self.entrant, self.conditions, self._keeps_end = entrant, conditions, keeps_end
        # Its first MAX_STDERR_BYTES bytes over all restarts, or with `keeps_end` its last ones.
        self.stderr = bytearray()
        self.seconds_taken = 0.0  # For its last answer.
        self._launch: Launch | None = None
        self._answer: bytes | None = None  # The last one since it started.

    def __enter__(self) -> "BotProcess":
        return self

    def __exit__(self, error: object, *_: object) -> None:
        with closing(self):
            if error is None and self._launch:
                self.end_input()
                self._launch.exit_status(Deadline(SECONDS_TO_EXIT))

    def start(self, host: str = "yakcli.bots.host") -> Launch:
        """Start the program, or raise CannotRun or SystemFailure."""
        rules, directory = self.conditions.rules, self.conditions.directory
        self._launch = Launch(self.entrant, rules, directory, self._store_stderr, host, self.run)
        self._answer = None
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
        program, limit = launch.program, self.conditions.timeout
        if self._answer is None:  # This is its first.
            launch.await_host()
            limit += self.conditions.startup
        elif self.entrant.kind == "command" and program.is_readable(0):  # A host prints elsewhere.
            extra = program.receive(Deadline(0))
            raise self._flood_error(extra) if extra else self._closed_pipe_error(launch, "output")
        deadline = Deadline(limit)
        try:
            is_sent = program.send(line, deadline)
        except BrokenPipeError:
            raise self._closed_pipe_error(launch, "input") from None
        if not is_sent:
            self._require_running(launch)
            raise BotError("timeout", "it stopped reading its input")
        return self._read_answer(launch, deadline).decode(errors="replace").strip()

    def _read_answer(self, launch: Launch, deadline: Deadline) -> bytes:
        answer = line_end = extra = b""
        while not line_end:
            if (data := launch.program.receive(deadline)) is None:
                self._require_running(launch)
                why = self._explain_silence(launch, answer)
                raise BotError("timeout", f"it gave no answer in {deadline.seconds:g} s{why}")
            if not data:
                raise self._closed_pipe_error(launch, "output")
            part, line_end, extra = data.partition(b"\n")
            answer += part
            if len(answer) > limits.MAX_LINE_BYTES:
                raise BotError("flood", "its answer was over the limit of 64 KiB")
        self._answer, self.seconds_taken = answer, deadline.used
        if extra:
            raise self._flood_error(extra)
        return answer

    def _require_running(self, launch: Launch) -> None:
        if launch.exit_status(Deadline(0)) is not None:
            raise self._closed_pipe_error(launch, "output")

    def _flood_error(self, extra: bytes) -> BotError:
        lines = f"{_first_line(self._answer or b'')} and then {_first_line(extra)}"
        return BotError("flood", f"it wrote more than one line, {lines}; {USE_STDERR}")

    def _closed_pipe_error(self, launch: Launch, pipe: str) -> BotError:
        status = launch.exit_status(Deadline(SECONDS_TO_EXIT))
        if status is None:
            return BotError("closed-pipe", f"it closed its {pipe}; a bot must keep both pipes open")
        return BotError("crash", self.explain_exit(launch, status))

    def _explain_silence(self, launch: Launch, partial_answer: bytes) -> str:
        """Find out why a bot that is running has not answered, as the end of a sentence."""
        if self.entrant.kind == "python":
            return where_stuck(launch)
        if partial_answer:
            return f"; it wrote {_first_line(partial_answer)}, with no newline to end it"
        self.end_input()  # A program that was only waiting then exits, which flushes its output.
        if Deadline(SECONDS_TO_EXIT).wait(launch.program.is_readable):
            return "; unless it is slow, it must read one line at a time, and flush its output"
        return "; it was still busy, so it is too slow or in an endless loop"

    def explain_exit(self, launch: Launch, status: int) -> str:
        """End what is left of a bot that has exited, and say what its author should do."""
        launch.end_after_failure()
        report = f"it {describe_exit(status)}"
        if summary := launch.error_summary:
            report += f": {summary}"
        if self.entrant.kind == "python":
            return report + _host_advice(status, summary)
        if status:
            return report
        if self._answer is not None:
            return f"{report}; a bot must keep running, and answer line after line"
        advice = "a command needs an input loop, as at the end of the starter from yak bot new"
        if any(word.endswith(".py") for word in self.entrant.command):
            advice += ", or else give its FILE.py alone, and yak calls choose"
        return f"{report}; it never answered: {advice}"


def _first_line(output: bytes) -> str:
    return quoted(output[:80].decode(errors="replace").partition("\n")[0].strip())


def _host_advice(status: int, error_summary: str) -> str:
    """Advise on the exit of a FILE.py's host, as the end of a sentence."""
    if status == 0:
        return "; choose must return a move, and not exit"
    for error, advice in _HOST_ADVICE.items():
        if error_summary.startswith(error):
            return f"; {advice}"
    return ""


def where_stuck(launch: Launch) -> str:
    """Ask a FILE.py's host where its bot is, and return that as the end of a sentence.

    The bot cannot play on afterwards. No answer comes during a long call that holds the GIL.
    """
    deadline, received = Deadline(_SECONDS_TO_LOCATE), b""
    with suppress(OSError):
        os.truncate(launch.rules_file, 0)  # See `host._watch`.
    while received.count(STUCK) < 2 and len(received) < MAX_STDERR_BYTES:
        if not (data := launch.program.receive(deadline)):
            break
        received += data
    place = received.partition(STUCK)[2].partition(STUCK)[0][:300].decode(errors="replace")
    return f"; it was still in {printable(place)}" if place else "; it is too slow, or stuck"


def process_driver(bot: BotProcess) -> Driver:
    """Return a driver that asks a bot's process, and stops the process if it fails."""
    is_command = bot.entrant.kind == "command"

    def drive(game: Game, moves: Moves) -> int:
        try:
            return parse_answer(bot.ask(position_line(game, moves)), game, moves, is_command)
        except BotError:
            bot.stop()
            raise

    return drive
