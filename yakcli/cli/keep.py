"""The commands let the history follow their games. That never fails a move."""

import sys
from collections.abc import Callable

from yakcli.cli.output import progress_bar, warn
from yakcli.core.errors import BadFile
from yakcli.engine.game import Game
from yakcli.engine.store import GameFile, GamePipe
from yakcli.service import GameService


def service_for(store: GameFile | GamePipe, warn: Callable[[str], None] = warn) -> GameService:
    def keep(before: Game, after: Game, by_bot: bool) -> str:
        from yakcli.history.follow import follow

        is_saved = isinstance(store, GameFile)
        is_at_terminal = sys.stdin.isatty() and sys.stdout.isatty()
        has_people = not all(seat.bot for seat in after.setup.seats)
        try:
            return follow(
                before, after, is_saved and is_at_terminal and has_people and not by_bot, is_saved
            )
        except (BadFile, OSError) as error:
            warn(f"the history is not up to date: {error}")
            return ""

    return GameService(store, progress_bar, keep)
