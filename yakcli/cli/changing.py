"""A change to a game, followed by the moves of its seated bots."""

from collections.abc import Callable

from yakcli.engine.game import Game
from yakcli.engine.store import GameFile, GamePipe


def _has_bots(game: Game) -> bool:
    return any(seat.bot for seat in game.setup.seats)


def prepare_bots(game: Game, *others: str) -> None:
    if others or _has_bots(game):  # People alone pay nothing for the bots' code.
        from yakcli.bots import seated
        from yakcli.views.progress import progress_bar

        with progress_bar() as progress:
            seated.prepare(game.ruleset, [*others, *seated.seated_bots(game)], progress)


def let_bots_move(game: Game) -> Game:
    if not _has_bots(game):
        return game
    from yakcli.bots.seated import play_seated

    return play_seated(game)


def change_game(
    place: GameFile | GamePipe, change: Callable[[Game], Game], *helpers: str
) -> tuple[Game, Game]:
    """The game before and after. `helpers` are further bots that the change will ask."""
    return place.update(
        lambda game: let_bots_move(change(game)), lambda game: prepare_bots(game, *helpers)
    )
