"""Bots' errors as a public page may show them: with no absolute path, and no secret seed."""

import os
import re
from pathlib import PurePath

from yakcli.bots.entrants import Entrant
from yakcli.tournament.settings import TournamentSettings

GUESSABLE_SEEDS = 2**32  # Each seed below this can be tried.

_SEPARATOR = r"[\\/]+"  # Python doubles a backslash when it quotes a path.
_NOT_IN_A_WORD = r"(?<![\w.\\/~-])"
_ROOT = r"(?:/|[A-Za-z]:[\\/]|\\\\)"
# Each matches the folders of a path, up to its last name. Only a quoted path can have spaces.
_QUOTED_FOLDERS = re.compile(rf"""(?<=(['"])){_ROOT}(?:(?!\1).)+[\\/]""")
_FOLDERS = re.compile(rf"""{_NOT_IN_A_WORD}(?:file://|(?!//)){_ROOT}[^\s'",;]+[\\/]""")


def public_error(text: str, bot: Entrant, settings: TournamentSettings) -> str:
    """Make the league's paths relative to the bot's folder, and cut others to their last name."""
    folder = bot.folder_in(settings.directory) or ""
    folders = [folder]
    if bot.folder and not os.path.isabs(bot.folder):
        folders.append(settings.directory)
    for known in folders:
        if known.strip("/"):
            text = _relative(text, known, os.path.relpath(known, folder).replace(os.sep, "/"))
    for above in map(str, PurePath(folder).parents):  # Their spaces do not end a path.
        text = re.sub(_any_spelling(above), lambda found: found[0].replace(" ", "_"), text)
    text = _FOLDERS.sub(".../", _QUOTED_FOLDERS.sub(".../", text))
    # A bot may have read the seed and printed it. A small one is no secret, and may be any number.
    if (seed := settings.current_seed) is not None and seed >= GUESSABLE_SEEDS:
        text = text.replace(str(seed), "...")
    return text


def _any_spelling(folder: str) -> str:
    """Return a pattern for a path with either kind of slash."""
    return _SEPARATOR.join(map(re.escape, re.split(_SEPARATOR, folder)))


def _relative(text: str, folder: str, relative: str) -> str:
    """Replace a folder's path, alone or at the start of a longer path."""
    path = _NOT_IN_A_WORD + _any_spelling(folder)
    text = re.sub(path + _SEPARATOR, "" if relative == "." else f"{relative}/", text)
    return re.sub(rf"{path}(?![\w-])", relative, text)
