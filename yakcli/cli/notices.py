"""Where a command finds its game, and what a person is told when that may surprise them.

These lines go to standard error, and only when it is a terminal, so scripts never see them.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from yakcli.cli.output import complain, warn
from yakcli.engine import store
from yakcli.engine.game import Game, by_people
from yakcli.engine.store import GameFile, GamePipe

_PATIENCE = 2.0  # Seconds. Most pipelines deliver their game sooner.


def find_game(file: str | None, stream: IO[Any] | None) -> GameFile | GamePipe:
    return store.locate(file, stream, warn, _waiting)


def load_game(file: str | None) -> Game:
    place = find_game(file, sys.stdin)
    name_the_file(place)
    return place.load()


def _tell(message: str) -> None:
    if sys.stderr.isatty():
        complain(message)


@contextmanager
def _waiting(wanted: str) -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    import signal

    def say_so(*_: object) -> None:
        complain(f"waiting for {wanted}. Ctrl-C stops")

    before = signal.signal(signal.SIGALRM, say_so)
    signal.setitimer(signal.ITIMER_REAL, _PATIENCE)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


def way_back(before: Game, after: Game) -> str:
    """The command that takes a change back."""
    made = len(by_people(after.steps())) - len(by_people(before.steps()))
    return f"yak {'undo' if made > 0 else 'redo'} {abs(made)}"


def name_the_file(place: GameFile | GamePipe, way_back: str = "") -> None:
    if isinstance(place, GameFile) and place.overrules_pipe:
        back = f" To take this change back: {way_back} -f {place.name}" if way_back else ""
        _tell(f"$YAK_FILE is set, so this used {place.name}; for the pipe, give -f -.{back}")


def say_if_unsaved(place: GameFile | GamePipe) -> None:
    if isinstance(place, GamePipe) and sys.stdout.isatty():
        _tell("this game came from standard input, so nothing is saved. To save moves: -f FILE")


def _has_older_game() -> bool:
    """An empty yak.json is the one that this command's output is on its way to."""
    return os.path.isfile(store.DEFAULT_FILE) and os.path.getsize(store.DEFAULT_FILE) > 0


def after_new(place: GameFile | GamePipe, file: str | None, backup: str | None) -> None:
    if isinstance(place, GameFile):
        if place.overrules_pipe:
            back = f"mv -- {backup} {place.name}" if backup else f"rm -- {place.name}"
            _tell(
                f"$YAK_FILE is set, so the new game is in {place.name}; to print it instead, "
                f"give -f -. To take this change back: {back}"
            )
    elif file is None and _has_older_game():
        _tell(
            f"the new game is printed and not saved, so a plain yak roll still moves in the older "
            f"{store.DEFAULT_FILE}. To save it, add -f FILE"
        )
