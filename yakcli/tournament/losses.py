"""Why a bot loses is found by grading a sample of its games against best play."""

from functools import partial

from yakcli.analysis.losses import BotLosses, LossFinder, whole_decisions
from yakcli.analysis.progress import Progress, silent
from yakcli.analysis.review import Decision
from yakcli.games.families import build_ruleset
from yakcli.tournament.folder import Folder
from yakcli.tournament.records import GameRecord
from yakcli.tournament.replay import replay


def tournament_losses(folder: Folder, sample: int, progress: Progress) -> dict[str, BotLosses]:
    settings = folder.settings()
    ruleset = build_ruleset(settings.rules)
    finders = {bot.name: LossFinder(bot.name) for bot in settings.field}
    done, most = 0, sample * len(finders)
    for record in folder.standing_games(silent) if ruleset.has_decisions else ():
        if not (wanted := [name for name in _finishers(record) if finders[name].games < sample]):
            continue
        graded = whole_decisions(replay(ruleset, record), progress)
        command = partial(_command, folder, record.game)
        for name in wanted:
            finders[name].add(graded[record.players.index(name)] or [], record.game, command)
        progress("Grading", done := done + len(wanted), most)
        if done == most:
            break
    return {name: finder.result() for name, finder in finders.items() if finder.games}


def _finishers(record: GameRecord) -> list[str]:
    """Return the bots that played a game to its end. One that is left alone does not."""
    out = [forfeit.player for forfeit in record.forfeits]
    left = [name for name in record.players if name not in out]
    return left if len(left) > 1 else []


def game_command(folder: str, game: int) -> str:
    """Return the command that replays a game, whatever $YAK_FILE is."""
    return f"yak tournament game {folder} {game} | yak replay -f -"


def _command(folder: Folder, game: int, decision: Decision) -> str:
    return f"{game_command(folder.name, game)} --at {decision.number}"
