"""A bot's files are noted when it is entered, so that one name never stands for two bots."""

import os
from collections.abc import Callable, Sequence
from hashlib import file_digest

from msgspec.structs import replace

from yakcli.bots.entrants import Entrant
from yakcli.core.errors import BadFile
from yakcli.core.text import listed, pastable


def entered(bot: Entrant, directory: str, here: str) -> Entrant:
    """Return a bot that was named in the folder `here`, as a tournament in `directory` keeps it."""
    if bot.built_in:
        return bot
    folder = bot.folder or here
    if directory and (folder + os.sep).startswith(directory.rstrip(os.sep) + os.sep):
        folder = folder[len(directory) :].lstrip(os.sep)  # So that it moves with the directory.
    return with_digests(replace(bot, folder=folder), directory)


def with_digests(bot: Entrant, directory: str) -> Entrant:
    files = bot.files_in(directory)
    if len(files) > 1:
        files.pop(bot.command[0], None)  # That is an interpreter, which may well be upgraded.
    return replace(
        bot, digests={w: digest for w, path in files.items() if (digest := _digest(path))}
    )


def _digest(path: str) -> str | None:
    try:
        with open(path, "rb") as file:
            return file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


def require_unchanged(
    bots: Sequence[Entrant], directory: str, advice: Callable[[Sequence[str]], str]
) -> None:
    """`advice` gets the names of the changed bots. A missing file is left for the start check."""
    changed = [
        (bot.name, word)
        for bot in bots
        for word, path in bot.files_in(directory).items()
        if word in bot.digests and _digest(path) not in (None, bot.digests[word])
    ]
    if changed:
        files = listed(f"{pastable(word)} of {name}" for name, word in changed)
        verb = "have" if changed[1:] else "has"
        raise BadFile(f"{files} {verb} changed since being entered", advice([*dict(changed)]))
