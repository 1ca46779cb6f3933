"""Bots run in the folder where their tournament was started."""

import os
from collections.abc import Sequence

from yakcli.bots.entrants import Entrant
from yakcli.bots.launch import working_folder
from yakcli.core.errors import BadFile, BadInput, MachineFault
from yakcli.core.text import pastable
from yakcli.tournament.settings import TournamentSettings


def _need_a_folder(bots: Sequence[Entrant]) -> bool:
    return not all(bot.built_in for bot in bots)


def folder_to_start_in(bots: Sequence[Entrant], out: str) -> str:
    """Return the working folder as the settings keep it. It is empty if unfit and not needed."""
    try:
        here = working_folder()
    except MachineFault:
        if _need_a_folder(bots) or not os.path.isabs(out):
            raise
        return ""
    try:
        here.encode()
    except UnicodeEncodeError:
        if _need_a_folder(bots):
            raise BadInput(
                f"the name of the working folder, {pastable(here)}, is not UTF-8, so the "
                "tournament cannot record it",
                "Rename it, or start from another",
            ) from None
        return ""
    return here


def folder_to_resume_in(settings: TournamentSettings, chosen: str | None) -> str:
    """Return the bots' folder. Any other might hold different bots under the same names."""
    if chosen is not None:
        if not os.path.isdir(chosen):
            raise BadInput(f"--directory must name a folder, and {pastable(chosen)} is none")
        return os.path.realpath(chosen)
    within = [bot for bot in settings.field if not os.path.isabs(bot.folder)]
    if _need_a_folder(within) and not os.path.isdir(settings.directory):
        raise BadFile(
            f"the bots' folder {pastable(settings.directory)} has moved or gone",
            "Put it back, or give this command its new place, with --directory FOLDER",
        )
    return settings.directory


def require_own_folders(bots: Sequence[Entrant], directory: str) -> None:
    for bot in bots:
        if bot.folder and not os.path.isdir(folder := bot.folder_in(directory) or ""):
            raise BadFile(
                f"the folder {pastable(folder)} of the bot {bot.name} has moved or gone",
                "Put it back or leave a link there, or else drop the bot or add it anew",
            )
