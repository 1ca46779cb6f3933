"""Where the game is: a file that is updated in place, or a pipe."""

import os
import stat
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any

from yakcli.core import limits
from yakcli.core.errors import BadFile, BadInput
from yakcli.core.text import pastable
from yakcli.engine import files
from yakcli.engine.document import read_game, write_game
from yakcli.engine.game import Game

DEFAULT_FILE = "yak.json"
_ONLY_AT_A_TERMINAL = f"yak new writes {DEFAULT_FILE} by itself only at a terminal"

Warn = Callable[[str], None]
Change = Callable[[Game], Game]


class GameFile:
    def __init__(self, path: str, warn: Warn) -> None:
        self.path = path
        self.name = pastable(path)
        self._warn = warn
        self._known: tuple[bytes, Game] | None = None  # So that the same bytes are replayed once.

    def load(self) -> Game:
        return self._parse(self._read())

    def update(self, change: Change, prepare: Callable[[Game], None]) -> tuple[Game, Game]:
        """Change the game under the file's lock. Slow work belongs in `prepare`, before it."""
        prepare(self.load())
        with files.failing_to("save", self.name), files.locked(self.path) as file:
            before = self._parse(file.read(limits.GAME_BYTES + 1))
            after = change(before)
            files.replace(os.path.realpath(self.path), self._written(after), like=file)
        return before, after

    def create(self, game: Game, force: bool) -> str | None:
        """Save a new game. If a file made way for it, return the name of its backup."""
        data, target = self._written(game), os.path.realpath(self.path)
        with files.failing_to("save", self.name):
            with suppress(FileExistsError):
                if not os.path.exists(self.path):
                    files.create(target, data)
                    return None
            with files.locked(self.path) as file:
                old = file.read(-1 if force else limits.GAME_BYTES + 1)
                if not force:
                    self._check_finished(old)
                files.replace(f"{self.path}.bak", old, like=file)
                files.replace(target, data, like=file)
        return f"{self.name}.bak"

    def _check_finished(self, old: bytes) -> None:
        try:
            if read_game(old, lambda _: None).over:
                return
            what = "holds an unfinished game"
        except BadFile as error:
            what = f"is in the way: {error}"
        raise BadFile(
            f"{self.name} {what}.\nName another file with -f, or replace it with "
            f"--force, which keeps it as {self.name}.bak"
        )

    def _read(self) -> bytes:
        if not os.path.exists(self.path):
            flag = "" if self.path == DEFAULT_FILE else f" -f {self.name}"
            raise BadFile(
                f"no game at {self.name}. Start one with: yak new{flag}\n({_ONLY_AT_A_TERMINAL})"
            )
        with files.failing_to("read", self.name), open(self.path, "rb") as file:
            return file.read(limits.GAME_BYTES + 1)

    def _parse(self, data: bytes) -> Game:
        if self._known is None or self._known[0] != data:
            try:
                game = read_game(data, lambda message: self._warn(f"{self.name}: {message}"))
            except BadFile as error:
                raise BadFile(f"cannot open {self.name}: {error}") from None
            self._known = data, game
        return self._known[1]

    def _written(self, game: Game) -> bytes:
        self._known = write_game(game, with_undone=True), game
        return self._known[0]


class GamePipe:
    """A filter's game, which comes in on standard input. The caller prints the new one."""

    def __init__(self, warn: Warn) -> None:
        self._warn = warn

    def load(self) -> Game:
        try:
            return read_game(sys.stdin.buffer.read(limits.GAME_BYTES + 1), self._warn)
        except (BadFile, OSError) as error:
            raise BadFile(
                f"no game on standard input: {error}\nPipe one in from yak new, or name its "
                f"file with -f FILE, as a loop must ({_ONLY_AT_A_TERMINAL})"
            ) from None

    def update(self, change: Change, prepare: Callable[[Game], None]) -> tuple[Game, Game]:
        before = self.load()
        prepare(before)
        return before, change(before)

    def create(self, game: Game, force: bool) -> None:
        """There is nothing to save."""


def is_piped(stream: IO[Any]) -> bool:
    """Whether a stream is a pipe or a redirected file, rather than a terminal or /dev/null."""
    try:
        mode = os.fstat(stream.fileno()).st_mode
    except (OSError, ValueError):
        return False
    return stat.S_ISFIFO(mode) or stat.S_ISREG(mode) or stat.S_ISSOCK(mode)


def named_file(option: str | None) -> str | None:
    if option == "":
        raise BadInput("-f needs a file's name, and was given an empty one")
    return option or os.environ.get("YAK_FILE") or None


def locate(option: str | None, warn: Warn, piped: bool) -> GameFile | GamePipe:
    path = named_file(option)
    if path == "-" or (path is None and piped):
        return GamePipe(warn)
    if path is None and not any(s.isatty() for s in (sys.stdin, sys.stdout, sys.stderr)):
        raise BadFile(
            "no game file is named, and this is not a terminal. Name it with -f FILE or "
            f"YAK_FILE.\nStart a game with: yak new -f FILE ({_ONLY_AT_A_TERMINAL})"
        )
    return GameFile(path or DEFAULT_FILE, warn)
