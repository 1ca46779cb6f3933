"""Entering bots in a tournament, and checking their folders and files.

Bots run in the folder where their tournament was started, which the settings call `directory`.
A bot's files are hashed when it is entered, so that one name never stands for two bots.
"""

import os
from collections.abc import Callable, Sequence
from hashlib import file_digest

from msgspec.structs import replace

from yakcli.bots.entrants import Entrant, read_entrants, read_roster
from yakcli.bots.launch import working_folder
from yakcli.bots.strategies import NAMES
from yakcli.core.errors import BadFile, BadInput, SystemFailure
from yakcli.core.text import check_names, find_name, listed, shell_quoted
from yakcli.tournament.folder import Folder
from yakcli.tournament.settings import TournamentSettings


def first_entrants(
    arguments: Sequence[str], roster: str | None, out: str
) -> tuple[tuple[Entrant, ...], str]:
    """Return the entrants of a new tournament, and the directory that they run from."""
    bots = [*read_entrants(arguments), *([] if roster is None else read_roster(roster))]
    here = _folder_to_start_in(bots, out)
    return tuple(_to_stored(bot, here, here) for bot in bots), here


def late_entrants(
    settings: TournamentSettings,
    arguments: Sequence[str],
    roster: str | None,
    folder: Folder,
    moved_to: str | None,
    warn: Callable[[str], None],
) -> list[Entrant]:
    """Return the bots that are named, and those of the roster that are new or have changed."""
    known = {bot.name: bot for bot in settings.bots}
    reentered = [
        name for argument in arguments if (name := _find_entrant(argument, settings.names))
    ]
    named = read_entrants(
        [argument for argument in arguments if not _find_entrant(argument, settings.names)]
    )
    in_roster = [] if roster is None else read_roster(roster)
    directory = folder_to_resume_in(settings, moved_to)
    here = _folder_to_start_in([*named, *in_roster], str(folder.path))
    entrants = [_to_stored(bot, directory, here) for bot in named]
    for bot in entrants:
        if bot.name not in known and (
            sharing := _entrants_sharing_files(bot, settings.field, directory)
        ):
            warn(f"{bot.name} is a new bot, although it runs a file of {listed(sharing)}")
    for bot in (_to_stored(entry, directory, here) for entry in in_roster):
        if bot.name in reentered:
            reentered.remove(bot.name)
            entrants.append(bot)
        elif bot.name in known and bot.name not in settings.phases[-1].field:
            warn(f"{bot.name} was dropped, and stays out unless it is named beside --roster")
        # Version 1.0 stored no digests, so its bots count as unchanged.
        elif bot not in settings.field and replace(bot, digests={}) not in settings.field:
            entrants.append(bot)
    entrants += [_with_digests(known[name], directory) for name in reentered]
    check_names([bot.name for bot in entrants])
    return entrants


def _find_entrant(argument: str, names: Sequence[str]) -> str | None:
    """Return the entrant that an argument names, if any. A built-in name must match exactly."""
    return None if argument in NAMES and argument not in names else find_name(argument, names)


def _entrants_sharing_files(bot: Entrant, field: Sequence[Entrant], directory: str) -> list[str]:
    """Return the names of the entrants that run one of this bot's files."""

    def scripts(entrant: Entrant) -> set[str]:
        files = entrant.files_in(directory)
        return {os.path.realpath(files[word]) for word in entrant.digests if word in files}

    return [other.name for other in field if scripts(other) & scripts(bot)]


def _to_stored(bot: Entrant, directory: str, here: str) -> Entrant:
    """Return a bot as it is stored. `here` is the working folder in which it was named."""
    if bot.built_in:
        return bot
    folder = bot.folder or here
    if directory and (folder + os.sep).startswith(directory.rstrip(os.sep) + os.sep):
        folder = folder[len(directory) :].lstrip(os.sep)  # So that it moves with the directory.
    return _with_digests(replace(bot, folder=folder), directory)


def _with_digests(bot: Entrant, directory: str) -> Entrant:
    """Return a bot with the present digests of the files that its command names."""
    files = bot.files_in(directory)
    if len(files) > 1:
        files.pop(bot.command[0], None)  # That is an interpreter, which may well be upgraded.
    digests = {word: digest for word, path in files.items() if (digest := _digest(path))}
    return replace(bot, digests=digests)


def _digest(path: str) -> str | None:
    try:
        with open(path, "rb") as file:
            return file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


def require_unchanged(
    bots: Sequence[Entrant], directory: str, advice: Callable[[Sequence[str]], str]
) -> None:
    """Refuse bots whose files have changed. A missing file is reported when the bot starts.

    `advice` takes the names of the changed bots, and returns the error's hint.
    """
    changed = [
        (bot.name, word)
        for bot in bots
        for word, path in bot.files_in(directory).items()
        if word in bot.digests and _digest(path) not in (None, bot.digests[word])
    ]
    if changed:
        files = listed(f"{shell_quoted(word)} of {name}" for name, word in changed)
        verb = "have" if len(changed) > 1 else "has"
        names = list(dict.fromkeys(name for name, _ in changed))
        raise BadFile(f"{files} {verb} changed since being entered", advice(names))


def _any_needs_folder(bots: Sequence[Entrant]) -> bool:
    return not all(bot.built_in for bot in bots)


def _folder_to_start_in(bots: Sequence[Entrant], out: str) -> str:
    """Return the working folder, or "" if it cannot be stored and no bot needs it."""
    try:
        here = working_folder()
    except SystemFailure:
        if _any_needs_folder(bots) or not os.path.isabs(out):
            raise
        return ""
    try:
        here.encode()
    except UnicodeEncodeError:
        if _any_needs_folder(bots):
            raise BadInput(
                f"the name of the working folder, {shell_quoted(here)}, is not UTF-8, so the "
                "tournament cannot record it",
                "Rename it, or start from another",
            ) from None
        return ""
    return here


def folder_to_resume_in(settings: TournamentSettings, chosen: str | None) -> str:
    """Return the chosen folder, or else the stored one. A guess could find other bots."""
    if chosen is not None:
        if not os.path.isdir(chosen):
            raise BadInput(f"--directory must name a folder, and {shell_quoted(chosen)} is not one")
        return os.path.realpath(chosen)
    relative = [bot for bot in settings.field if not os.path.isabs(bot.folder)]
    if _any_needs_folder(relative) and not os.path.isdir(settings.directory):
        raise BadFile(
            f"the bots' folder {shell_quoted(settings.directory)} has moved or gone",
            "Put it back, or give this command its new place, with --directory FOLDER",
        )
    return settings.directory


def require_own_folders(bots: Sequence[Entrant], directory: str) -> None:
    """Refuse a bot that has a folder of its own, if that folder is missing."""
    for bot in bots:
        if bot.folder and not os.path.isdir(folder := bot.folder_in(directory) or ""):
            raise BadFile(
                f"the folder {shell_quoted(folder)} of the bot {bot.name} has moved or gone",
                "Put it back or leave a link there, or else drop the bot or add it again",
            )
