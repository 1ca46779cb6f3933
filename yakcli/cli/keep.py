"""Updates of the history after a change to a game file. A failed update never fails the move."""

import sys
from collections.abc import Callable

from yakcli.cli.output import progress_bar, warn
from yakcli.core.errors import BadFile
from yakcli.core.text import pastable
from yakcli.engine.game import Game
from yakcli.engine.store import GameFile, GamePipe
from yakcli.service import GameService


def service_for(store: GameFile | GamePipe, warn: Callable[[str], None] = warn) -> GameService:
    """Return the service for a command's game. A game in a pipe never touches the history."""
    if isinstance(store, GamePipe):
        return GameService(store, progress_bar)

    def keep(before: Game, after: Game, by_bot: bool) -> str:
        is_at_terminal = sys.stdin.isatty() and sys.stdout.isatty()
        has_people = not all(seat.bot for seat in after.setup.seats)
        by_person = is_at_terminal and has_people and not by_bot
        try:
            return _update_history(store, before, after, by_person)
        except (BadFile, OSError) as error:
            warn(f"the history is not up to date: {error}")
            return ""

    return GameService(store, progress_bar, keep)


def _update_history(file: GameFile, before: Game, after: Game, by_person: bool) -> str:
    """Return the message for the player, if any.

    Only a person adds a game, but anyone may correct one that is kept.
    """
    from yakcli.history.store import History, Outcome, history_path

    if (path := history_path()) is None:
        return ""
    history = History(path)
    if not after.over:
        if history.has(before):
            return "The history keeps the old result until this game is finished again."
        return ""
    # Playing an old copy to another end makes another game. Amending an old copy does not.
    outcome, backup = history.update(
        after, may_add=by_person, may_add_beside=by_person and not before.over
    )
    messages = {
        Outcome.ADDED: "The game is kept in the history. See: yak history, yak stats",
        Outcome.ADDED_BESIDE: "The game is kept in the history, beside another ending of it.",
        Outcome.REPLACED: "The history now has this version of the game. "
        f"The old one is in {pastable(backup)}",
        Outcome.OUTDATED: "The history is unchanged, since it has a newer version of this game.",
        Outcome.CONFLICTING: "The history is unchanged, since it has this game with other changes "
        f"than this copy has. To keep both: yak history add {file.name}",
    }
    return messages.get(outcome, "")
