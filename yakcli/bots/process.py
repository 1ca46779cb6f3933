"""A bot's process: one line in, one line out, and no way for it to hold up the runner."""

import os
import select
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from subprocess import DEVNULL, PIPE
from typing import IO, cast

from msgspec import Struct

from yakcli.bots.builtin import BOTS
from yakcli.bots.entrants import Entrant
from yakcli.bots.patience import Patience
from yakcli.core import limits
from yakcli.core.errors import BadInput
from yakcli.core.text import nearest, printable, quoted

CAUSES = ("timeout", "crash", "closed-pipe", "flood", "illegal-move")
MOST_STDERR = 2**20
_MOST_SECONDS = 86_400
_GRACE = 0.5  # Seconds for a bot to be seen to exit.

# Each bot has a guard that waits on a pipe from us. However we end, even by kill -9, the pipe
# closes, and the guard ends the bot's process group and removes its copy of the rules.
_GUARD = 'read -r group; read -r _; [ -n "$group" ] && kill -s KILL -- "-$group"; rm -f "$0"'


class Conditions(Struct, frozen=True):
    """What bots play under. A process's first answer has `startup` on top of `timeout`."""

    rules: bytes
    timeout: float
    startup: float
    directory: str | None = None

    def __post_init__(self) -> None:
        if not 0 < self.timeout <= _MOST_SECONDS:
            raise BadInput(f"--timeout must be over 0 and at most {_MOST_SECONDS} seconds")
        if not 0 <= self.startup <= _MOST_SECONDS:
            raise BadInput(f"--startup must be from 0 to {_MOST_SECONDS} seconds")


class Fault(Exception):
    """Why a bot forfeits a game."""

    def __init__(self, cause: str, detail: str) -> None:
        super().__init__(detail)
        self.cause = cause


class BotProcess:
    """Starts when first asked, and again after `stop`."""

    def __init__(self, entrant: Entrant, conditions: Conditions) -> None:
        self.entrant, self.conditions = entrant, conditions
        self.stderr = bytearray()  # Its first MOST_STDERR bytes, over all restarts.
        self.seconds_taken = 0.0  # For its last answer.
        self._last_stderr = b""
        self._process: subprocess.Popen[bytes] | None = None
        self._cleanup = ExitStack()

    def __enter__(self) -> "BotProcess":
        return self

    def __exit__(self, error: object, *_: object) -> None:
        if error is None:
            self.hang_up(Patience(_GRACE))
        self.stop()

    @property
    def last_words(self) -> str:
        lines = self._last_stderr.decode(errors="replace").strip().splitlines()
        return printable(lines[-1].strip()[:300]) if lines else ""

    def start(self) -> None:
        """Raises OSError if the program cannot be run."""
        command, directory = list(self.entrant.command), self.conditions.directory
        if self.entrant.kind == "python":
            command = [sys.executable, "-P", "-m", "yakcli.bots.host", *command]
        with ExitStack() as cleanup:
            with tempfile.NamedTemporaryFile(prefix="yak-", suffix=".json", delete=False) as rules:
                rules.write(self.conditions.rules)
            guard = subprocess.Popen(
                ["/bin/sh", "-c", _GUARD, rules.name],
                stdin=PIPE,
                stdout=DEVNULL,
                stderr=DEVNULL,
                bufsize=0,
                start_new_session=True,
            )
            cleanup.enter_context(guard)
            process = subprocess.Popen(
                command,
                bufsize=0,
                stdin=PIPE,
                stdout=PIPE,
                stderr=PIPE,
                cwd=directory if directory and os.path.isdir(directory) else None,
                env={**os.environ, "YAK_RULES": rules.name},
                start_new_session=True,
            )
            cast(IO[bytes], guard.stdin).write(b"%d\n" % process.pid)
            self._cleanup = cleanup.pop_all()
        self._process, self._is_fresh, self._last_stderr = process, True, b""
        self._input, self._output = cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)
        os.set_blocking(self._input.fileno(), False)
        self._readable, self._writable = select.poll(), select.poll()
        self._readable.register(self._output, select.POLLIN)
        self._writable.register(self._input, select.POLLOUT)
        self._drain = threading.Thread(target=self._keep_stderr, args=[process.stderr], daemon=True)
        self._drain.start()

    def _keep_stderr(self, stream: IO[bytes]) -> None:
        with stream:
            while data := stream.read(65536):
                self.stderr += data[: MOST_STDERR - len(self.stderr)]
                self._last_stderr = (self._last_stderr + data)[-4096:]

    def exit_status(self, patience: Patience) -> int | None:
        if (process := self._process) is None:
            return 0

        def exits_within(seconds: float) -> bool:
            with suppress(subprocess.TimeoutExpired):
                process.wait(seconds)
            return process.returncode is not None

        return process.returncode if patience.wait(exits_within) else None

    def hang_up(self, patience: Patience) -> int | None:
        """End its input, and let it finish by itself."""
        if self._process:
            self._input.close()
        return self.exit_status(patience)

    def kill(self) -> None:
        """For another thread. The one that is asking sees a crash, and cleans up."""
        if process := self._process:
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)

    def stop(self) -> None:
        process, self._process = self._process, None
        self._cleanup.close()
        if process:
            process.kill()
            process.wait()
            self._input.close()
            self._output.close()
            self._drain.join(_GRACE)

    def ask(self, line: bytes) -> str:
        if self._process is None:
            try:
                self.start()
            except OSError as error:
                raise Fault("crash", f"it could not be started again: {error.strerror}") from None
        elif not self._is_fresh and self._readable.poll(0):
            raise self._flooded(self._receive())
        allowance = self.conditions.timeout + self.conditions.startup * self._is_fresh
        patience, self._is_fresh = Patience(allowance), False
        self._send(line, patience)
        answer = b""
        while b"\n" not in answer and len(answer) <= limits.LINE_BYTES:
            if not patience.wait(lambda seconds: self._readable.poll(seconds * 1000)):
                raise self._late(
                    f"it gave no answer in {allowance:g} s; "
                    "a bot must end its answer with a newline, and flush its output"
                )
            answer += self._receive()
        self.seconds_taken = patience.used
        answer, _, extra = answer.partition(b"\n")
        if len(answer) > limits.LINE_BYTES:
            raise Fault("flood", "its answer was over the limit of 64 KiB")
        if extra:
            raise self._flooded(extra)
        return answer.decode(errors="replace").strip()

    def _send(self, line: bytes, patience: Patience) -> None:
        while line:
            try:
                line = line[os.write(self._input.fileno(), line) :]
            except BrokenPipeError:
                raise self._gone("input") from None
            except BlockingIOError:
                if not patience.wait(lambda seconds: self._writable.poll(seconds * 1000)):
                    raise self._late("it stopped reading its input") from None

    def _receive(self) -> bytes:
        if data := os.read(self._output.fileno(), limits.LINE_BYTES):
            return data
        raise self._gone("output")

    def _flooded(self, extra: bytes) -> Fault:
        text = quoted(extra[:80].decode(errors="replace").partition("\n")[0])
        return Fault("flood", f"it wrote more than one line, {text}; send other text to stderr")

    def _late(self, detail: str) -> Fault:
        is_running = self.exit_status(Patience(0)) is None
        return Fault("timeout", detail) if is_running else self._gone("output")

    def _gone(self, pipe: str) -> Fault:
        status = self.exit_status(Patience(_GRACE))
        if status is None:
            return Fault("closed-pipe", f"it closed its {pipe}; a bot must keep both pipes open")
        return Fault("crash", self.obituary(status))

    def obituary(self, status: int) -> str:
        self.stop()
        how = f"was killed by signal {-status}" if status < 0 else f"exited with {status}"
        advice = "" if status else "; a bot must keep running, and answer line after line"
        return f"it {how}" + (f": {self.last_words}" if self.last_words else advice)


def check_start(entrants: Sequence[Entrant], conditions: Conditions) -> None:
    """Refuse any bot that cannot be run, or that exits before it has been asked anything."""
    with ExitStack() as running:
        bots = [BotProcess(each, conditions) for each in entrants if not each.built_in]
        for bot in bots:
            running.callback(bot.stop)
            try:
                bot.start()
            except OSError as error:
                raise _cannot_start(bot, _why_not(bot.entrant.command[0], error)) from None
        grace = Patience(_GRACE)
        for bot in bots:
            if bot.entrant.kind == "python":  # With no input, its host loads it and exits with 0.
                allowance = conditions.timeout + conditions.startup
                if (status := bot.hang_up(Patience(allowance))) is None:
                    raise _cannot_start(bot, f"it did not load in {allowance:g} s; see --startup")
                if status:
                    raise _cannot_start(bot, bot.obituary(status))
            elif (status := bot.exit_status(grace)) is not None:
                raise _cannot_start(bot, bot.obituary(status))


def _why_not(program: str, error: OSError) -> str:
    why = f"{quoted(program)}: {error.strerror}"
    if isinstance(error, PermissionError):
        return f"{why}; make it executable with chmod +x"
    if os.path.isfile(program):
        return f"{why}; " + ("check its #! line" if os.sep in program else "put ./ before it")
    guess = nearest(program, BOTS)
    return f"{why}; did you mean {guess}?" if guess else why


def _cannot_start(bot: BotProcess, why: str) -> BadInput:
    return BadInput(f"the bot {bot.entrant.name} cannot start: {why}")
