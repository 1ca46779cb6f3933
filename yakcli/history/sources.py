"""Statistics come from the history, or from game files, folders of them and tournaments."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from yakcli.analysis.progress import Progress, silent
from yakcli.core.text import pastable, printable
from yakcli.history.folder import history_path, identity, require_history
from yakcli.history.index import GameFolder, finished_game, read_file
from yakcli.history.stats import Result
from yakcli.history.summary import PlayerSummary, Summary, grade, summarise, variant_of


def results_from(
    sources: Sequence[str], sample: int, warn: Callable[[str], None], progress: Progress
) -> Iterator[Result]:
    """Yield each game once. Of a tournament, `sample` games of each bot are graded."""
    seen: set[str] = set()
    for source in {
        os.path.realpath(each): each for each in sources or [require_history().path]
    }.values():
        if os.path.isfile(os.path.join(source, "tournament.json")):
            yield from _tournament(source, sample, progress)
            continue
        is_folder = os.path.isdir(source) or not sources
        for own, result in _folder(source, warn, progress) if is_folder else [_file(source)]:
            if own not in seen:
                seen.add(own)
                yield result


def _file(path: str) -> tuple[str, Result]:
    game = finished_game(read_file(path), pastable(path))
    summary = summarise(game)
    grade(summary, game, silent)
    return identity(game), Result(summary, printable(path))


def _folder(
    path: str, warn: Callable[[str], None], progress: Progress
) -> Iterator[tuple[str, Result]]:
    is_history = os.path.realpath(path) == os.path.realpath(history_path() or os.devnull)
    games = GameFolder(path, warn, is_history).games(progress, graded=True)
    for number, kept in enumerate(games, 1):
        where = f"game {number}" if is_history else printable(kept.name)
        yield kept.identity, Result(kept.summary, where, kept.date.astimezone().date().isoformat())


def _tournament(path: str, sample: int, progress: Progress) -> Iterator[Result]:
    from yakcli.arena.folder import Folder
    from yakcli.arena.replay import replay
    from yakcli.games.build import build_ruleset

    folder = Folder(path)
    ruleset = build_ruleset(folder.settings().rules)
    rules, graded = (ruleset.rules.name, variant_of(ruleset)), Counter[str]()
    for record in folder.standing_games(progress):
        if not record.forfeits and min(graded[name] for name in record.players) < sample:
            graded.update(record.players)
            game = replay(ruleset, record)
            summary = summarise(game)
            grade(summary, game, silent)
        else:
            share, totals = 1 / len(record.winners), record.totals
            players = [
                PlayerSummary(
                    name, None if record.forfeits else total, share * (name in record.winners)
                )
                for name, total in zip(record.players, totals, strict=True)
            ]
            summary = Summary(*rules, players)
        yield Result(summary, f"game {record.game}")
