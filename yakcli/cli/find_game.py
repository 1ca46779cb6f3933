"""A command finds its game here: in a file that is named or implied, or in a pipe."""

import os
import stat
import sys
from typing import IO, Any

from yakcli.cli import notices
from yakcli.cli.output import warn
from yakcli.core import limits
from yakcli.core.errors import BadFile, BadInput
from yakcli.engine import files
from yakcli.engine.document import looks_like_a_game, looks_like_a_position
from yakcli.engine.game import Game
from yakcli.engine.store import DEFAULT_FILE, ONLY_AT_A_TERMINAL, GameFile, GamePipe


def _kind_of(stream: IO[Any] | None) -> int:
    try:
        return stat.S_IFMT(os.fstat(stream.fileno()).st_mode) if stream else 0
    except (OSError, ValueError):
        return 0


def is_piped(stream: IO[Any] | None) -> bool:
    """Tell whether a stream is a pipe or a redirected file, rather than a terminal or /dev/null."""
    return _kind_of(stream) in (stat.S_IFIFO, stat.S_IFSOCK, stat.S_IFREG)


def _input_is_a_game() -> bool:
    """Look without moving the file's offset, since it may be the list of a shell's loop."""
    with files.failing_to("read", "standard input"):
        descriptor = sys.stdin.fileno()
        if b"{" not in os.pread(descriptor, 4096, 0):  # So that a long list is not read whole.
            return False
        data = os.pread(descriptor, limits.GAME_BYTES, 0)
    return looks_like_a_game(data) or looks_like_a_position(data)


def named_file(option: str | None) -> str | None:
    if option == "":
        raise BadInput("-f needs a file's name, and was given an empty one")
    return option or os.environ.get("YAK_FILE") or None


def find_game(option: str | None, stream: IO[Any] | None) -> GameFile | GamePipe:
    """Return the game's store. `stream` is the one that would carry a filter's game."""
    path, piped = named_file(option), is_piped(stream)
    redirected = stream is sys.stdin and _kind_of(stream) == stat.S_IFREG
    if path == "-" or (path is None and piped):
        return GamePipe(warn, notices.waiting)
    if option is None and redirected and _input_is_a_game():
        return GamePipe(warn, notices.waiting)
    if path is None and not any(s.isatty() for s in (sys.stdin, sys.stdout, sys.stderr)):
        raise BadFile(
            "no game file is named, and this is not a terminal",
            "Name it with -f FILE or YAK_FILE.\nStart a game with: yak new -f FILE "
            f"({ONLY_AT_A_TERMINAL})",
        )
    file = GameFile(path or DEFAULT_FILE, warn, notices.waiting)
    file.overrules_pipe = option is None and piped and not redirected
    return file


def load_game(option: str | None) -> Game:
    store = find_game(option, sys.stdin)
    notices.name_the_file(store)
    return store.load()
