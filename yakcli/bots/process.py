"""A bot's process takes one line and gives one line, and has no way to hold up the runner."""

import os
import select
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack, closing

from msgspec import Struct

from yakcli.bots.children import Patience, how_it_ended
from yakcli.bots.entrants import Entrant
from yakcli.bots.launch import CannotRun, Launch
from yakcli.bots.strategies import NAMES
from yakcli.core import limits
from yakcli.core.errors import BadInput, MachineFault
from yakcli.core.text import nearest, pastable, quoted

CAUSES = ("timeout", "crash", "closed-pipe", "flood", "illegal-move")
MOST_STDERR = 2**20
_MOST_SECONDS = 86_400
_GRACE = 0.5  # Seconds for a bot to be seen to exit.
# The least that a bot might do: start a child process, read a line and answer it.
_PROBE = Entrant("probe", "command", ("/bin/sh", "-c", "(read -r _; echo ok); read -r _"), "/")


class Conditions(Struct, frozen=True):
    """Conditions are what bots play under. A first answer has `startup` on top of `timeout`."""

    rules: bytes
    timeout: float
    startup: float
    directory: str | None = None

    def __post_init__(self) -> None:
        if not 0 < self.timeout <= _MOST_SECONDS:
            raise BadInput(f"--timeout must be over 0 and at most {_MOST_SECONDS} seconds")
        if not 0 <= self.startup <= _MOST_SECONDS:
            raise BadInput(f"--startup must be from 0 to {_MOST_SECONDS} seconds")


class BotFault(Exception):
    """A bot's fault is the reason why it forfeits a game."""

    def __init__(self, cause: str, detail: str, is_unplayed: bool = False) -> None:
        super().__init__(detail)
        self.cause, self.is_unplayed = cause, is_unplayed


class BotProcess:
    """A bot's process starts when it is first asked, and again after `stop`."""

    def __init__(self, entrant: Entrant, conditions: Conditions) -> None:
        self.entrant, self.conditions = entrant, conditions
        self.stderr = bytearray()  # Its first MOST_STDERR bytes, over all restarts.
        self.seconds_taken = 0.0  # For its last answer.
        self._launch: Launch | None = None

    def __enter__(self) -> "BotProcess":
        return self

    def __exit__(self, error: object, *_: object) -> None:
        with closing(self):
            if error is None and self._launch:
                self._launch.hang_up(Patience(_GRACE))

    def start(self) -> Launch:
        """Start the program, or raise CannotRun or MachineFault."""
        rules, directory = self.conditions.rules, self.conditions.directory
        self._launch = launch = Launch(self.entrant, rules, directory, self._keep_stderr)
        self._is_fresh = True
        os.set_blocking(launch.input.fileno(), False)
        self._readable, self._writable = select.poll(), select.poll()
        self._readable.register(launch.output, select.POLLIN)
        self._writable.register(launch.input, select.POLLOUT)
        return launch

    def warm_up(self) -> None:
        """Start a FILE.py's Python before it is needed, so that several can start at once."""
        if self.entrant.kind == "python":
            self.start()

    def end_input(self) -> None:
        if self._launch:
            self._launch.input.close()

    def _keep_stderr(self, data: bytes) -> None:
        self.stderr += data[: MOST_STDERR - len(self.stderr)]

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
        """End a bot that has failed, and raise MachineFault if that was not its own fault."""
        launch, self._launch = self._launch, None
        if launch:
            launch.end_after_failure()

    def ask(self, line: bytes) -> str:
        if (launch := self._launch) is None:
            try:
                launch = self.start()
            except CannotRun as refusal:  # It passed the start check, so something has changed.
                why = f"{quoted(self.entrant.command[0])}: {refusal.error.strerror}"
                raise MachineFault(
                    f"the bot {self.entrant.name} can no longer be run: {why}"
                ) from None
        if self._is_fresh:
            launch.await_host()
        elif self._readable.poll(0):
            raise _flooded(_receive(launch))
        allowance = self.conditions.timeout + self.conditions.startup * self._is_fresh
        patience, self._is_fresh = Patience(allowance), False
        self._send(launch, line, patience)
        answer = b""
        while b"\n" not in answer and len(answer) <= limits.LINE_BYTES:
            if not patience.wait(lambda seconds: self._readable.poll(seconds * 1000)):
                raise _late(
                    launch,
                    f"it gave no answer in {allowance:g} s; "
                    "a bot must end its answer with a newline, and flush its output",
                )
            answer += _receive(launch)
        self.seconds_taken = patience.used
        answer, _, extra = answer.partition(b"\n")
        if len(answer) > limits.LINE_BYTES:
            raise BotFault("flood", "its answer was over the limit of 64 KiB")
        if extra:
            raise _flooded(extra)
        return answer.decode(errors="replace").strip()

    def _send(self, launch: Launch, line: bytes, patience: Patience) -> None:
        while line:
            try:
                line = line[os.write(launch.input.fileno(), line) :]
            except BrokenPipeError:
                raise _gone(launch, "input") from None
            except BlockingIOError:
                if not patience.wait(lambda seconds: self._writable.poll(seconds * 1000)):
                    raise _late(launch, "it stopped reading its input") from None


def _receive(launch: Launch) -> bytes:
    if data := os.read(launch.output.fileno(), limits.LINE_BYTES):
        return data
    raise _gone(launch, "output")


def _flooded(extra: bytes) -> BotFault:
    text = quoted(extra[:80].decode(errors="replace").partition("\n")[0])
    return BotFault("flood", f"it wrote more than one line, {text}; send other text to stderr")


def _late(launch: Launch, detail: str) -> BotFault:
    is_running = launch.exit_status(Patience(0)) is None
    return BotFault("timeout", detail) if is_running else _gone(launch, "output")


def _gone(launch: Launch, pipe: str) -> BotFault:
    status = launch.exit_status(Patience(_GRACE))
    if status is None:
        return BotFault("closed-pipe", f"it closed its {pipe}; a bot must keep both pipes open")
    return BotFault("crash", _exit_report(launch, status))


def _exit_report(launch: Launch, status: int) -> str:
    launch.end_after_failure()
    advice = "" if status else "; a bot must keep running, and answer line after line"
    return f"it {how_it_ended(status)}" + (
        f": {launch.error_summary}" if launch.error_summary else advice
    )


def check_start(entrants: Sequence[Entrant], conditions: Conditions) -> None:
    """Refuse all the bots that cannot be run, or that exit before they are asked anything."""
    bots = [BotProcess(each, conditions) for each in entrants if not each.built_in]
    if bots:
        _check_limits(conditions)
    launches: dict[BotProcess, Launch] = {}
    faults: dict[BotProcess, str] = {}
    with ExitStack() as running:
        for bot in bots:
            running.callback(bot.close)
            try:
                launches[bot] = bot.start()
                launches[bot].await_host()
            except CannotRun as refusal:
                faults[bot] = _why_not(bot, refusal.error)
        grace = Patience(_GRACE)
        for bot, launch in launches.items():
            if fault := _start_fault(bot, launch, grace):
                faults[bot] = fault
                bot.stop()  # This raises the machine's fault instead, if there is one.
                if log := bot.save_stderr():
                    faults[bot] += f". Its standard error is in {pastable(log)}"
    lines = [f"the bot {b.entrant.name} cannot start: {faults[b]}" for b in bots if b in faults]
    if lines:
        raise BadInput("\n".join(lines))


def _check_limits(conditions: Conditions) -> None:
    """Run a trivial bot of yak's own, whose failure cannot be any entrant's fault."""
    try:
        with closing(BotProcess(_PROBE, conditions)) as probe:
            probe.ask(b"\n")
    except (BotFault, MachineFault) as error:
        if isinstance(error, BotFault) and error.cause == "timeout":
            raise BadInput(
                "--timeout and --startup leave too little time for any bot to start"
            ) from None
        raise MachineFault(f"not even a trivial bot of yak's own can run: {error}") from None


def _start_fault(bot: BotProcess, launch: Launch, grace: Patience) -> str | None:
    if bot.entrant.kind != "python":
        status = launch.exit_status(grace)
        return None if status is None else _exit_report(launch, status)
    allowance = bot.conditions.timeout + bot.conditions.startup
    # With no input, its host loads it and exits with 0.
    if (status := launch.hang_up(Patience(allowance))) is None:
        return f"it did not load in {allowance:g} s; see --startup"
    return _exit_report(launch, status) if status else None


def _why_not(bot: BotProcess, error: OSError) -> str:
    program = bot.entrant.command[0]
    why = f"{quoted(program)}: {error.strerror}"
    if program.endswith(".toml"):
        return f"{why}; a roster needs --roster before it"
    if path := bot.entrant.files_in(bot.conditions.directory).get(program):
        return f"{quoted(program)} cannot be run; {_how_to_run(program, path)}"
    guess = nearest(program, NAMES)
    return f"{why}; did you mean {guess}?" if guess else why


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
