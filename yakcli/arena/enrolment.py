"""Bots are enrolled from the command line and from a roster, at the start or later."""

from collections.abc import Sequence

from msgspec.structs import replace

from yakcli.arena.bots_files import entered, with_digests
from yakcli.arena.bots_folder import folder_to_resume_in, folder_to_start_in
from yakcli.arena.folder import Folder
from yakcli.arena.settings import TournamentSettings
from yakcli.bots.entrants import Entrant, read_entrants
from yakcli.bots.roster import read_roster
from yakcli.core.text import check_names


def first_entrants(
    specs: Sequence[str], roster: str | None, out: str
) -> tuple[tuple[Entrant, ...], str]:
    """Return the entrants of a new tournament, and the directory that they run from."""
    bots = [*read_entrants(specs), *([] if roster is None else read_roster(roster))]
    here = folder_to_start_in(bots, out)
    return tuple(entered(bot, here, here) for bot in bots), here


def late_entrants(
    settings: TournamentSettings,
    specs: Sequence[str],
    roster: str | None,
    folder: Folder,
    moved_to: str | None,
) -> list[Entrant]:
    """Return the bots that are named, and those of the roster that are new or have changed."""
    known = {bot.name: bot for bot in settings.bots}
    named = read_entrants([spec for spec in specs if spec not in known])
    listed = [] if roster is None else read_roster(roster)
    directory = folder_to_resume_in(settings, folder, moved_to)
    here = folder_to_start_in([*named, *listed], str(folder.path))
    entrants = [
        *(with_digests(known[spec], directory) for spec in specs if spec in known),
        *(entered(bot, directory, here) for bot in named),
    ]
    for bot in (entered(each, directory, here) for each in listed):
        # Version 1.0 noted no digests, so its bots are taken to be as they were.
        if bot not in settings.field and replace(bot, digests={}) not in settings.field:
            entrants.append(bot)
    check_names([bot.name for bot in entrants])
    return entrants
