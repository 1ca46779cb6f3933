"""Why a bot loses is found by grading a sample of its games against best play."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from yakcli.analysis.losses import BotLosses, LossFinder, whole_decisions
from yakcli.analysis.progress import Progress, silent
from yakcli.analysis.review import Decision
from yakcli.arena.folder import Folder
from yakcli.arena.records import GameRecord
from yakcli.arena.replay import replay
from yakcli.games.build import build_ruleset


def sampled(folder: Folder, sample: int, progress: Progress) -> Iterator[tuple[GameRecord, bool]]:
    """Yield each game of the standings, and whether it is among some bot's first whole ones."""
    taken = Counter[str]()
    for record in folder.standing_games(progress):
        is_sampled = not record.forfeits and min(taken[name] for name in record.players) < sample
        if is_sampled:
            taken.update(record.players)
        yield record, is_sampled


def tournament_losses(folder: Folder, sample: int, progress: Progress) -> dict[str, BotLosses]:
    settings = folder.settings()
    ruleset = build_ruleset(settings.rules)
    finders = {bot.name: LossFinder(bot.name) for bot in settings.field}
    for record, is_sampled in sampled(folder, sample, silent) if ruleset.has_decisions else ():
        if not is_sampled:
            continue
        graded = whole_decisions(replay(ruleset, record), progress)
        command = partial(_command, folder, record.game)
        for name, decisions in zip(record.players, graded, strict=True):
            finders[name].add(decisions or [], record.game, command)
        done = sum(min(sample, finder.games) for finder in finders.values())
        progress("Grading", done, sample * len(finders))
        if done == sample * len(finders):
            break
    return {name: finder.result() for name, finder in finders.items() if finder.games}


def game_command(folder: str, game: int) -> str:
    """Return the command that replays a game, whatever $YAK_FILE is."""
    return f"yak tournament game {folder} {game} | yak replay -f -"


def _command(folder: Folder, game: int, decision: Decision) -> str:
    return f"{game_command(folder.name, game)} --at {decision.number}"
