"""The runner plays what is left of a tournament, and logs its games in order."""

from collections.abc import Iterator
from functools import partial
from uuid import uuid4

from yakcli.analysis.families import simulator_for
from yakcli.analysis.progress import Progress, silent
from yakcli.arena.chunks import Chunk, call_off, cut, play_chunk
from yakcli.arena.folder import LogWriter, read_record
from yakcli.arena.pool import Pool
from yakcli.arena.schedule import Match, games_in_all
from yakcli.arena.settings import TournamentSettings
from yakcli.arena.tally import Tally
from yakcli.bots import seated
from yakcli.bots.process import check_start
from yakcli.games.build import ruleset_from


def get_ready(settings: TournamentSettings, pool: Pool, progress: Progress) -> None:
    """Fail now, wherever the games will be played, if a bot cannot play."""
    pool.on_each_machine(partial(_get_ready, settings, silent if pool.is_remote else progress))


def _get_ready(settings: TournamentSettings, progress: Progress) -> None:
    conditions = settings.conditions()
    check_start(settings.bots, conditions)
    built_in = [bot.built_in for bot in settings.bots if bot.built_in]
    seated.prepare(ruleset_from(conditions.rules), built_in, progress)


def play_rest(tally: Tally, log: LogWriter, pool: Pool, progress: Progress) -> None:
    run, total = uuid4().hex, games_in_all(tally.settings)
    pool.when_closing(partial(call_off, run))
    while tally.upcoming:
        progress("Playing", tally.games, total)
        chunks = _chunks(run, tally.settings, tally.rest_of_stage(), tally.games)
        for played in pool.map(play_chunk, chunks):
            new = []
            for line in played.lines:
                record = read_record(line)
                # A resumed chunk repeats logged games, and an SPRT may end within one.
                if record.game > tally.games and tally.upcoming:
                    tally.add(record)
                    new.append(line)
            log.append(new)
            for entrant, text in played.stderr.items():
                log.keep_stderr(entrant, tally.names[entrant], text)
            progress("Playing", tally.games, total)
            if not tally.upcoming:
                return


def _chunks(
    run: str, settings: TournamentSettings, matches: Iterator[Match], logged: int
) -> Iterator[Chunk]:
    conditions = settings.conditions()
    ruleset = ruleset_from(conditions.rules)
    for match in matches:
        all_solo = all(settings.bots[each].solo for each in match.lineup)
        batched = bool(simulator_for(ruleset)) and (all_solo or not ruleset.has_decisions)
        for games in cut(match, batched):
            if match.games_before + games.stop > logged:
                yield Chunk(run, conditions, settings.bots, settings.seed, match, games)
