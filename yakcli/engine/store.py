"""Where the game is: a file that is updated in place, or a pipe."""

import os
import re
import stat
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, nullcontext, suppress
from typing import IO, Any, BinaryIO

from yakcli.core import limits
from yakcli.core.errors import BadFile, BadInput
from yakcli.core.text import pastable
from yakcli.engine import files
from yakcli.engine.document import looks_like_a_game, read_game, write_game
from yakcli.engine.game import Game

DEFAULT_FILE = "yak.json"
_ONLY_AT_A_TERMINAL = f"yak new writes {DEFAULT_FILE} by itself only at a terminal"

Warn = Callable[[str], None]
Change = Callable[[Game], Game]
Waiting = Callable[[str], AbstractContextManager[object]]  # Told what a wait may be for.


class GameFile:
    def __init__(self, path: str, warn: Warn, waiting: Waiting = nullcontext) -> None:
        self.path = path
        self.name = pastable(path)
        self.overrules_pipe = False  # Whether $YAK_FILE named it, though there was a pipe.
        self._warn, self._waiting = warn, waiting
        self._known: tuple[bytes, Game] | None = None  # So that the same bytes are replayed once.

    def load(self) -> Game:
        return self._parse(self._read())

    def update(self, change: Change, prepare: Callable[[Game], None]) -> tuple[Game, Game]:
        """Change the game under the file's lock. Slow work belongs in `prepare`, before it."""
        prepare(self.load())
        with files.failing_to("save", self.name), ExitStack() as held:
            file = self._lock(held)
            before = self._parse(file.read(limits.GAME_BYTES + 1))
            after = change(before)
            files.replace(os.path.realpath(self.path), self._written(after), like=file)
        return before, after

    def create(self, game: Game, force: bool) -> str | None:
        """Save a new game. If a file made way for it, return the name of its backup."""
        data = self._written(game)
        with files.failing_to("save", self.name), ExitStack() as held:
            target = os.path.realpath(self.path)
            with suppress(FileExistsError):
                if not os.path.exists(self.path):
                    files.create(target, data)
                    return None
            file = self._lock(held)
            old = file.read(-1 if force else limits.GAME_BYTES + 1)
            if not force:
                self._check_finished(old)
            files.replace(f"{self.path}.bak", old, like=file)
            files.replace(target, data, like=file)
        return f"{self.name}.bak"

    def _lock(self, held: ExitStack) -> BinaryIO:
        with self._waiting(f"another program to let go of its lock on {self.name}"):
            return held.enter_context(files.locked(self.path))

    def _check_finished(self, old: bytes) -> None:
        try:
            if read_game(old, lambda _: None).over:
                return
            what = "holds an unfinished game"
        except BadFile as error:
            what = f"is in the way: {error}"
        raise BadFile(
            f"{self.name} {what}",
            "Name another file with -f, or replace it with --force, which keeps it as "
            f"{self.name}.bak",
        )

    def _read(self) -> bytes:
        with files.failing_to("read", self.name), self._waiting(f"a game to come from {self.name}"):
            if files.exists(self.path):
                with open(self.path, "rb") as file:
                    return file.read(limits.GAME_BYTES + 1)
        flag = "" if self.path == DEFAULT_FILE else f" -f {self.name}"
        raise BadFile(
            f"no game at {self.name}", f"Start one with: yak new{flag}\n({_ONLY_AT_A_TERMINAL})"
        )

    def _parse(self, data: bytes) -> Game:
        if self._known is None or self._known[0] != data:
            try:
                game = read_game(data, lambda message: self._warn(f"{self.name}: {message}"))
            except BadFile as error:
                raise BadFile(f"cannot open {self.name}: {error.message}", error.hint) from None
            self._known = data, game
        return self._known[1]

    def _written(self, game: Game) -> bytes:
        self._known = write_game(game, with_undone=True), game
        return self._known[0]


class GamePipe:
    """A filter's game, which comes in on standard input. The caller prints the new one."""

    def __init__(self, warn: Warn, waiting: Waiting = nullcontext) -> None:
        self._warn, self._waiting = warn, waiting

    def load(self) -> Game:
        wanted = "a game on standard input; to use a file instead, give -f FILE"
        with files.failing_to("read", "standard input"), self._waiting(wanted):
            data = sys.stdin.buffer.read(limits.GAME_BYTES + 1)
        try:
            return read_game(data, self._warn)
        except BadFile as error:
            if re.search(rb"(?m)^Next: yak ", data):
                raise BadFile(
                    "standard input holds a board, not a game: the yak before this one worked on "
                    "a file, and any move that it made is saved there",
                    "Give this command that file with -f FILE, or add --json to the one before it",
                ) from None
            raise BadFile(
                f"no game on standard input: {error}",
                "Pipe one in from yak new, or name its "
                f"file with -f FILE, as a loop must ({_ONLY_AT_A_TERMINAL})",
            ) from None

    def update(self, change: Change, prepare: Callable[[Game], None]) -> tuple[Game, Game]:
        before = self.load()
        prepare(before)
        return before, change(before)

    def create(self, game: Game, force: bool) -> None:
        """There is nothing to save."""


def _kind_of(stream: IO[Any] | None) -> int:
    try:
        return stat.S_IFMT(os.fstat(stream.fileno()).st_mode) if stream else 0
    except (OSError, ValueError):
        return 0


def is_piped(stream: IO[Any] | None) -> bool:
    """Whether a stream is a pipe or a redirected file, rather than a terminal or /dev/null."""
    return _kind_of(stream) in (stat.S_IFIFO, stat.S_IFSOCK, stat.S_IFREG)


def _input_is_a_game() -> bool:
    """The file is read without moving its offset, since it may be the list of a shell's loop."""
    with files.failing_to("read", "standard input"):
        descriptor = sys.stdin.fileno()
        if b"{" not in os.pread(descriptor, 4096, 0):  # So that a long list is not read whole.
            return False
        return looks_like_a_game(os.pread(descriptor, limits.GAME_BYTES, 0))


def named_file(option: str | None) -> str | None:
    if option == "":
        raise BadInput("-f needs a file's name, and was given an empty one")
    return option or os.environ.get("YAK_FILE") or None


def locate(
    option: str | None, stream: IO[Any] | None, warn: Warn, waiting: Waiting
) -> GameFile | GamePipe:
    """The game's place. `stream` is the one that would carry the game if it were a filter."""
    path, piped = named_file(option), is_piped(stream)
    redirected = stream is sys.stdin and _kind_of(stream) == stat.S_IFREG
    if path == "-" or (path is None and piped):
        return GamePipe(warn, waiting)
    if option is None and redirected and _input_is_a_game():
        return GamePipe(warn, waiting)
    if path is None and not any(s.isatty() for s in (sys.stdin, sys.stdout, sys.stderr)):
        raise BadFile(
            "no game file is named, and this is not a terminal",
            "Name it with -f FILE or YAK_FILE.\nStart a game with: yak new -f FILE "
            f"({_ONLY_AT_A_TERMINAL})",
        )
    file = GameFile(path or DEFAULT_FILE, warn, waiting)
    file.overrules_pipe = option is None and piped and not redirected
    return file
