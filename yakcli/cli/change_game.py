"""Every command that changes a game goes through here, in place or as a filter."""

import sys
from collections.abc import Callable

from yakcli.cli import notices
from yakcli.cli.find_game import find_game
from yakcli.cli.keep import service_for
from yakcli.cli.output import print_game, warn
from yakcli.core.errors import YakError
from yakcli.core.moves import MoveRequest
from yakcli.core.text import counted
from yakcli.service import Change, GameService


def change_game(file: str | None, as_json: bool, ask: Callable[[GameService], Change]) -> None:
    """Find the game, ask the service for the change, and print the result."""
    store = find_game(file, sys.stdin)
    try:
        change = ask(service_for(store))
    except YakError:
        notices.name_the_file(store)
        raise
    notices.name_the_file(store, notices.way_back(change.before, change.after))
    for warning in change.warnings:
        warn(warning.text(file))
    if change.undone:
        first, *later = change.undone
        others = f" and {counted(len(later), 'later move')}" if later else ""
        print_game(change.after, store, file, as_json, None, f"Undid {first.move.text}{others}.")
    else:
        print_game(change.after, store, file, as_json, change.before)
    notices.say_if_unsaved(store)
    notices.say_if_kept(change.news)


def play_move(request: MoveRequest, file: str | None, as_json: bool) -> None:
    change_game(file, as_json, lambda service: service.play(request))
