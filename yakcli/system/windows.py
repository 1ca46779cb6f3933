"""Child processes on Windows. posix.py has the same names, and documents them."""

import ctypes
import errno
import os
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, wait
from contextlib import ExitStack
from ctypes import wintypes
from functools import partial
from queue import SimpleQueue
from subprocess import PIPE
from threading import Lock, Thread
from typing import IO, Any, cast

import psutil

from yakcli.system.children import PIPE_BYTES, SECONDS_TO_END, Deadline, exit_status
from yakcli.system.platforms import program_file

assert sys.platform == "win32"  # For mypy.

TRIVIAL_BOT = sys.executable, "-I", "-S", "-u", "-c", "input(); print('ok'); input()"
HOW_TO_RUN = "compile it for this machine"
MAX_WORKERS = 61  # Windows can wait for 64 handles at once, and Python needs a few.

_CREATE_SUSPENDED = 0x4
_EXTENDED_LIMIT_INFORMATION = 9
_KILL_ON_JOB_CLOSE, _DIE_ON_UNHANDLED_EXCEPTION = 0x2000, 0x400
_PROCESS_SET_QUOTA, _PROCESS_TERMINATE = 0x100, 0x1
_kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)


class _JobLimits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are set."""

    _fields_ = (
        ("times", ctypes.c_int64 * 2),
        ("flags", wintypes.DWORD),
        ("working_set", ctypes.c_size_t * 2),
        ("processes", wintypes.DWORD),
        ("affinity", ctypes.c_size_t),
        ("priority", wintypes.DWORD * 2),
        ("io_counters", ctypes.c_uint64 * 6),
        ("memory", ctypes.c_size_t * 4),
    )


def _call(function: str, *arguments: object) -> int:
    """Call the Windows API, and raise OSError on failure. Every handle fits in a C int."""
    if not (result := getattr(_kernel32, function)(*arguments)):
        raise ctypes.WinError(ctypes.get_last_error())
    return int(result)


class _Job:
    """A job object: processes, and all that they start. They die with it, however yak ends."""

    def __init__(self) -> None:
        self._handle, self._lock = _call("CreateJobObjectW", None, None), Lock()
        limits = _JobLimits(flags=_KILL_ON_JOB_CLOSE | _DIE_ON_UNHANDLED_EXCEPTION)
        arguments = _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits)
        _call("SetInformationJobObject", self._handle, *arguments)

    def add(self, pid: int) -> None:
        process = _call("OpenProcess", _PROCESS_SET_QUOTA | _PROCESS_TERMINATE, False, pid)
        try:
            with self._lock:  # Once it is killed, its handle's number may be another job's.
                _call("AssignProcessToJobObject", self._handle, process)
        finally:
            _call("CloseHandle", process)

    def kill(self) -> None:
        with self._lock:  # Another thread may be doing this too.
            if self._handle:
                _call("TerminateJobObject", self._handle, 1)  # Closing alone would exit with 0.
                _call("CloseHandle", self._handle)
                self._handle = 0


class _Caller:
    """A thread that makes blocking calls, one after another.

    Unlike a ThreadPoolExecutor's thread, it starts at once and cannot keep Python from exiting.
    """

    def __init__(self, cleanup: ExitStack) -> None:
        self._calls: SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None] = SimpleQueue()
        self._thread = Thread(target=self._serve, daemon=True)
        self._thread.start()
        cleanup.callback(self._finish)

    def submit(self, function: Callable[..., Any], *arguments: object) -> Future[Any]:
        future: Future[Any] = Future()
        self._calls.put((future, partial(function, *arguments)))
        return future

    def _serve(self) -> None:
        for future, function in iter(self._calls.get, None):
            try:
                future.set_result(function())
            except Exception as error:
                future.set_exception(error)

    def _finish(self) -> None:
        self._calls.put(None)
        self._thread.join(SECONDS_TO_END)


class Program:
    """A bot's process in a job object. A pipe cannot be polled, so a thread waits on each."""

    def __init__(self, rules_file: str, cleanup: ExitStack) -> None:
        self._reader, self._writer = _Caller(cleanup), _Caller(cleanup)
        self._job = _Job()
        cleanup.callback(self._kill_all)

    def start(self, command: Sequence[str], folder: str | None, env: Mapping[str, str]) -> None:
        # Ctrl-C interrupts only the main thread. There it could come before the process is in the
        # job, which would leave it suspended for ever.
        self._writer.submit(self._start, command, folder, env).result()
        self._reading = self._reader.submit(self._output.read, PIPE_BYTES)

    def _start(self, command: Sequence[str], folder: str | None, env: Mapping[str, str]) -> None:
        # The protocol is UTF-8. Names ignore case, so a roster's Path must replace PATH.
        env = {"PYTHONUTF8": "1"} | {name.upper(): value for name, value in env.items()}
        try:
            program = _find_program(command[0], folder or "", env)
            process = subprocess.Popen(
                # cmd runs a batch file, and would split its path at an & that is not in quotes.
                f'"{program}" {subprocess.list2cmdline(command[1:])}',
                bufsize=0,
                stdin=PIPE,
                stdout=PIPE,
                stderr=PIPE,
                cwd=folder,
                env=env,
                # It must start nothing before it is in the job. A hidden console of its own keeps
                # Ctrl-C from it.
                creationflags=_CREATE_SUSPENDED | subprocess.CREATE_NO_WINDOW,
            )
        except OSError as error:
            error.filename = command[0]
            raise
        try:
            self._job.add(process.pid)
            psutil.Process(process.pid).resume()
        except (OSError, psutil.Error) as error:
            with process:
                process.kill()
            raise OSError(None, f"Windows would not run it in a job object ({error})") from None
        self._input = cast(IO[bytes], process.stdin)
        self._output = cast(IO[bytes], process.stdout)
        self.process = process

    def send(self, data: bytes, deadline: Deadline) -> bool:
        writing = self._writer.submit(self._input.write, data)
        if not deadline.wait(lambda seconds: wait([writing], seconds).done):
            return False
        if writing.exception():  # A closed pipe may be reported as EINVAL.
            raise BrokenPipeError
        return True

    def end_input(self) -> None:
        self._writer.submit(self._input.close)  # Closing waits for any unfinished write.

    def is_readable(self, seconds: float) -> bool:
        return bool(wait([self._reading], seconds).done)

    def receive(self, deadline: Deadline) -> bytes | None:
        if not deadline.wait(self.is_readable):
            return None
        data: bytes = self._reading.result()
        if data:
            self._reading = self._reader.submit(self._output.read, PIPE_BYTES)
        return data

    def kill(self) -> None:
        self._job.kill()

    def _kill_all(self) -> None:
        self.kill()
        if hasattr(self, "process"):  # It has started.
            self.end_input()
            self._reader.submit(self._output.close)
            exit_status(self.process, Deadline(SECONDS_TO_END))


def _find_program(name: str, folder: str, env: Mapping[str, str]) -> str:
    """Look in the bot's folder and its PATH, as cmd would. Windows would look in yak's own."""
    for place in [""] if os.path.dirname(name) else ["", *os.get_exec_path(env)]:
        if os.path.isfile(path := program_file(os.path.join(folder, place, name))):
            return os.path.abspath(path)
    raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT))


def start_worker(command: Sequence[str], handle: int, **options: Any) -> subprocess.Popen[bytes]:
    os.set_handle_inheritable(handle, True)
    inheriting = subprocess.STARTUPINFO(lpAttributeList={"handle_list": [handle]})
    return subprocess.Popen(
        command, startupinfo=inheriting, creationflags=subprocess.CREATE_NO_WINDOW, **options
    )


def connect_worker(handle: int) -> Any:
    from multiprocessing.connection import PipeConnection

    _Job().add(os.getpid())  # If it is killed while it starts a bot, that bot dies too.
    return PipeConnection(handle)
