"""The history follows each change that ends a game, alters a finished one, or reopens it."""

from yakcli.engine.game import Game
from yakcli.history.folder import History, history_path

_NEWS = {
    "kept": "The game is kept in the history. See: yak history, yak stats",
    "replaced": "The history now has this version of the game.",
    "reopened": "The history keeps the old result until this game is finished again.",
}


def follow(before: Game, after: Game, is_by_a_person: bool, is_saved: bool) -> str:
    """Return any news for the player. Only a person adds a game, but anyone may mend a kept one."""
    if (path := history_path()) is None:
        return ""
    history = History(path)
    if not after.over:
        return _NEWS["reopened"] * history.reopen(before)
    if is_by_a_person or (is_saved and (before.over or history.is_reopened(after))):
        return _NEWS.get(history.keep(after, only_if_kept=not is_by_a_person) or "", "")
    return ""
