"""Where a tournament's games are played, and what is said when they stop."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING

from yakcli.cli.output import complain, warn
from yakcli.core.errors import BadFile, BadInput, MachineFault
from yakcli.core.text import pastable

if TYPE_CHECKING:
    from yakcli.arena.folder import Folder
    from yakcli.arena.pool import Pool
    from yakcli.arena.settings import TournamentSettings
    from yakcli.bots.entrants import Entrant


def open_pool(
    jobs: int | None, scheduler: str | None, bots_folder: str
) -> AbstractContextManager[Pool]:
    from yakcli.arena.pool import local_pool, usable_cores

    if scheduler is not None:
        from yakcli.arena.cluster import cluster_pool

        return cluster_pool(scheduler, bots_folder, warn)
    return local_pool(usable_cores() if jobs is None else jobs)


def _need_a_folder(bots: Sequence[Entrant]) -> bool:
    return not all(bot.built_in for bot in bots)


def folder_to_start_in(bots: Sequence[Entrant], out: str) -> str:
    """Return the working folder as the settings keep it. It is empty if unfit and not needed."""
    from yakcli.bots.machine_faults import working_folder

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


def folder_to_resume_in(settings: TournamentSettings, folder: Folder, chosen: str | None) -> str:
    """Return the bots' folder. Any other might hold different bots under the same names."""
    if chosen is not None:
        if not os.path.isdir(chosen):
            raise BadInput(f"--directory must name a folder, and {pastable(chosen)} is none")
        return os.path.realpath(chosen)
    if _need_a_folder(settings.bots) and not os.path.isdir(settings.directory):
        raise BadFile(
            f"the bots' folder {pastable(settings.directory)} has moved or gone",
            f"Put it back, or name its new place: yak tournament resume {folder.name} --directory "
            "FOLDER",
        )
    return settings.directory


@contextmanager
def resumable(folder: Folder, bots_folder: str | None = None) -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, Exception):
        if os.path.isdir(folder.path):  # It may be what was removed.
            option = f" --directory {pastable(bots_folder)}" if bots_folder else ""
            complain(f"stopped. To go on: yak tournament resume {folder.name}{option}")
        raise
