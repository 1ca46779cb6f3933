"""Bots are enrolled from the command line and from a roster, at the start or later."""

import os
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from yakcli.bots.entrants import Entrant, read_entrants
from yakcli.bots.roster import read_roster
from yakcli.bots.strategies.registry import NAMES
from yakcli.core.text import check_names, listed, name_meant
from yakcli.tournament.bots_files import entered, with_digests
from yakcli.tournament.bots_folder import folder_to_resume_in, folder_to_start_in
from yakcli.tournament.folder import Folder
from yakcli.tournament.settings import TournamentSettings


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
    say: Callable[[str], None],
) -> list[Entrant]:
    """Return the bots that are named, and those of the roster that are new or have changed."""
    known = {bot.name: bot for bot in settings.bots}
    again = [name for spec in specs if (name := _known_as(spec, settings.names))]
    named = read_entrants([spec for spec in specs if not _known_as(spec, settings.names)])
    in_roster = [] if roster is None else read_roster(roster)
    directory = folder_to_resume_in(settings, moved_to)
    here = folder_to_start_in([*named, *in_roster], str(folder.path))
    entrants = [entered(bot, directory, here) for bot in named]
    for bot in entrants:
        if bot.name not in known and (owners := _owners(bot, settings.field, directory)):
            say(f"{bot.name} is a new bot, although it runs a file of {listed(owners)}")
    for bot in (entered(each, directory, here) for each in in_roster):
        if bot.name in again:
            again.remove(bot.name)
            entrants.append(bot)
        elif bot.name in known and bot.name not in settings.phases[-1].field:
            say(f"{bot.name} was dropped, and stays out unless it is named beside --roster")
        # Version 1.0 noted no digests, so its bots are taken to be as they were.
        elif bot not in settings.field and replace(bot, digests={}) not in settings.field:
            entrants.append(bot)
    entrants += [with_digests(known[name], directory) for name in again]
    check_names([bot.name for bot in entrants])
    return entrants


def _known_as(spec: str, names: Sequence[str]) -> str | None:
    """The name of a built-in bot never stands for an entrant's that only looks like it."""
    return None if spec in NAMES and spec not in names else name_meant(spec, names)


def _owners(bot: Entrant, field: Sequence[Entrant], directory: str) -> list[str]:
    def scripts(each: Entrant) -> set[str]:
        files = each.files_in(directory)
        return {os.path.realpath(files[word]) for word in each.digests if word in files}

    return [other.name for other in field if scripts(other) & scripts(bot)]
