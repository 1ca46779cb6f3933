"""A notice tells a person where their game went, when that may surprise them.

These lines go to standard error. Except for news of the history, they need it to be a terminal.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from yakcli.cli.output import complain
from yakcli.engine.game import Game, by_people
from yakcli.engine.store import DEFAULT_FILE, GameFile, GamePipe

_PATIENCE = 2.0  # Seconds. Most pipelines deliver their game sooner.


def _tell(message: str) -> None:
    if sys.stderr.isatty():
        complain(message)


@contextmanager
def waiting(wanted: str) -> Iterator[None]:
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
    """Return the command that takes a change back."""
    made = len(by_people(after.steps())) - len(by_people(before.steps()))
    return f"yak {'undo' if made > 0 else 'redo'} {abs(made)}"


def name_the_file(store: GameFile | GamePipe, way_back: str = "") -> None:
    if isinstance(store, GameFile) and store.overrules_pipe:
        back = f" To take this change back: {way_back} -f {store.name}" if way_back else ""
        _tell(f"$YAK_FILE is set, so this used {store.name}; for the pipe, give -f -.{back}")


def say_if_unsaved(store: GameFile | GamePipe) -> None:
    if isinstance(store, GamePipe) and sys.stdout.isatty():
        _tell("this game came from standard input, so nothing is saved. To save moves: -f FILE")


def say_if_kept(news: str) -> None:
    """Report a change to the history. Scripts get this line too, since it can name a backup."""
    if news:
        sys.stdout.flush()
        print(news, file=sys.stderr)


def _has_older_game() -> bool:
    """Tell whether yak.json holds a game. An empty one may be awaiting this command's output."""
    return os.path.isfile(DEFAULT_FILE) and os.path.getsize(DEFAULT_FILE) > 0


def where_it_is(store: GameFile | GamePipe, backup: str | None) -> str:
    """Return the news above a new game's board."""
    if isinstance(store, GamePipe):
        return ""
    return f"The game is in {store.name}." + (f" The old one is {backup}." if backup else "")


def after_new(store: GameFile | GamePipe, file: str | None, backup: str | None) -> None:
    if isinstance(store, GameFile):
        if store.overrules_pipe:
            back = f"mv -- {backup} {store.name}" if backup else f"rm -- {store.name}"
            _tell(
                f"$YAK_FILE is set, so the new game is in {store.name}; to print it instead, "
                f"give -f -. To take this change back: {back}"
            )
    elif file is None and _has_older_game():
        _tell(
            f"the new game is printed and not saved, so a plain yak roll still moves in the older "
            f"{DEFAULT_FILE}. To save it, add -f FILE"
        )
