"""Statistics come from the history, or from game files, folders of them and tournaments."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from yakcli.analysis.progress import Progress, silent
from yakcli.core.text import pastable, printable
from yakcli.engine.endings import Endings, distinct_games, endings_of
from yakcli.history.folder import history_path, read_file, require_history
from yakcli.history.index import GameFolder, finished_game
from yakcli.history.stats import Result
from yakcli.history.summary import PlayerSummary, Summary, grade, summarise, variant_of


class _Found(NamedTuple):
    endings: Endings
    result: Result


def results_from(
    sources: Sequence[str], sample: int, warn: Callable[[str], None], progress: Progress
) -> Iterator[Result]:
    """Yield each game once, in its newest version.

    Of a tournament, `sample` games of each bot are graded.
    """
    paths = {os.path.realpath(each): each for each in sources or [require_history().path]}.values()
    found = {
        path: list(_folder(path, warn, progress))
        if os.path.isdir(path) or not sources
        else [_file(path)]
        for path in paths
        if not os.path.isfile(os.path.join(path, "tournament.json"))
    }
    counted = {id(each) for each in distinct_games(list(chain.from_iterable(found.values())))}
    for path in paths:
        if path in found:
            yield from (each.result for each in found[path] if id(each) in counted)
        else:
            yield from _tournament(path, sample, progress)


def _file(path: str) -> _Found:
    game = finished_game(read_file(path), pastable(path))
    summary = summarise(game)
    grade(summary, game, silent)
    return _Found(endings_of(game), Result(summary, printable(path)))


def _folder(path: str, warn: Callable[[str], None], progress: Progress) -> Iterator[_Found]:
    is_history = os.path.realpath(path) == os.path.realpath(history_path() or os.devnull)
    games = GameFolder(path, warn, is_history).games(progress, graded=True)
    for number, kept in enumerate(games, 1):
        where = f"game {number}" if is_history else printable(kept.name)
        yield _Found(kept.endings, Result(kept.summary, where, kept.local_date.date().isoformat()))


def _tournament(path: str, sample: int, progress: Progress) -> Iterator[Result]:
    from yakcli.games.families import build_ruleset
    from yakcli.tournament.folder import Folder
    from yakcli.tournament.replay import replay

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
