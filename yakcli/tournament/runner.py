"""The runner plays what is left of a tournament, and logs its games in order."""

from collections.abc import Iterator
from functools import partial
from uuid import uuid4

import numpy as np

from yakcli.analysis.families import simulator_for
from yakcli.analysis.progress import Progress, silent
from yakcli.bots import seated
from yakcli.bots.process import check_start
from yakcli.games.families import ruleset_from
from yakcli.tournament.chunks import Chunk, call_off, play_chunk
from yakcli.tournament.folder import LogWriter
from yakcli.tournament.pools import Pool
from yakcli.tournament.schedule import Schedule, Turn, chunk_end, games_of, games_planned
from yakcli.tournament.settings import TournamentSettings

# Games of a chunk that batches play, and that may span matches. They grow, so results come soon.
FEWEST_BATCHED, MOST_BATCHED = 1000, 8000
_QUICKER_THAN_A_START = 100_000  # Seats of batched games, against starting worker processes.


def _is_batched(settings: TournamentSettings) -> list[bool]:
    """Tell by entrant whether batches play its seat."""
    ruleset = ruleset_from(settings.conditions().rules)
    has_batches = bool(simulator_for(ruleset))
    return [has_batches and bool(bot.solo or not ruleset.has_decisions) for bot in settings.bots]


def is_quick(settings: TournamentSettings) -> bool:
    """Tell whether one process plays it all before others could start."""
    is_small = games_planned(settings) * settings.seats <= _QUICKER_THAN_A_START
    return is_small and all(_is_batched(settings))


def prepare(settings: TournamentSettings, pool: Pool, progress: Progress) -> None:
    """Fail now, wherever the games will be played, if a bot cannot play."""
    pool.on_each_machine(partial(_prepare_here, settings, silent if pool.is_remote else progress))


def _prepare_here(settings: TournamentSettings, progress: Progress) -> None:
    conditions = settings.conditions()
    check_start(settings.field, conditions)
    built_in = [bot.built_in for bot in settings.field if bot.built_in]
    seated.prepare(ruleset_from(conditions.rules), built_in, progress)


def play_rest(log: LogWriter, settings: TournamentSettings, pool: Pool, progress: Progress) -> None:
    """`settings` are the log's, but may have the bots in another directory."""
    run, tally, total = uuid4().hex, log.tally, games_planned(settings)
    pool.when_closing(partial(call_off, run))
    while not tally.is_complete:  # A knockout has a schedule for each match.
        progress("Playing", tally.games, total)
        for played in pool.map(play_chunk, _chunks(run, settings, tally.schedule)):
            log.append(played.lines[tally.logged - played.games_before :])
            for entrant, text in played.stderr.items():
                log.keep_stderr(entrant, text)
            progress("Playing", tally.games, total)
            if tally.is_complete:
                return


def _chunks(run: str, settings: TournamentSettings, schedule: Schedule) -> Iterator[Chunk]:
    conditions, matches = settings.conditions(), schedule.matches
    is_batched = np.array(_is_batched(settings))[matches.lineups].min(axis=1)

    def chunk(turns: list[Turn]) -> Chunk:
        fixtures = matches.fixtures(*games_of(turns))
        return Chunk(run, conditions, settings.bots, turns[0].games_before, fixtures)

    waiting: list[Turn] = []
    for part in _parts(schedule):
        if waiting:
            size = min(max(FEWEST_BATCHED, waiting[0].games_before), MOST_BATCHED)
            has_room = part.games_before - waiting[0].games_before < size
            if not (has_room and is_batched[part.row] and is_batched[waiting[0].row]):
                yield chunk(waiting)
                waiting = []
        waiting.append(part)
    if waiting:
        yield chunk(waiting)


def _parts(schedule: Schedule) -> Iterator[Turn]:
    """Cut the rest where bots start afresh. A part that is logged in part is played whole again."""
    size, logged = schedule.matches.games_a_deal, schedule.games
    for turn in schedule.rest():
        start = turn.start
        while start < turn.stop:
            stop = min(turn.stop, chunk_end(start // size) * size)
            before = turn.games_before + start - turn.start
            if before + stop - start > logged:
                yield Turn(turn.row, start, stop, before)
            start = stop
