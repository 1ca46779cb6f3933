"""The command `yak play`."""

import os
import re
import sys
from io import BufferedIOBase
from typing import cast

import typer

from yakcli.cli.find_game import find_game
from yakcli.cli.notices import where_it_is
from yakcli.cli.options import (
    SOLO_PLAYER,
    File,
    Force,
    Players,
    Rounds,
    RulesName,
    Seed,
    SetOption,
    ruleset_of,
)
from yakcli.cli.output import complain, print_board, progress_bar
from yakcli.cli.signals import ending_cleanly
from yakcli.core.errors import BadInput, IllegalMove
from yakcli.core.move_request import parse_request
from yakcli.engine import store
from yakcli.engine.game import Game, new_game
from yakcli.rollfiles.lines import TOO_LONG, TOO_LONG_MESSAGE, read_lines
from yakcli.service import Change, GameService, set_up


def play(
    players: Players = None,
    rules: RulesName = None,
    settings: SetOption = None,
    seed: Seed = None,
    rounds: Rounds = None,
    force: Force = False,
    file: File = None,
) -> None:
    """Play on one screen, a key a move.

    It resumes the game in the file, or else starts one as yak new does; after a finished game,
    a rematch. It saves after every move, so you can quit, go on with single commands, and come
    back.

    Space throws, 1-5 hold and release a die, arrows choose a trick, h gives a hint, and Enter does
    what the screen says. u undoes, y redoes, ? explains the keys and q quits. Without a terminal,
    it reads one move (or undo, or redo) a line; a refused line is reported and sets the exit code.

    Examples:
        yak play
        yak play Ann bot:optimal -r zazz-combat
        printf 'roll\\nscore chance\\n' | yak play -f game.json
    """
    place = find_game(file, None)
    if isinstance(place, store.GamePipe):
        raise BadInput("yak play keeps its game in a file: name one with -f FILE")
    service = GameService(place, progress_bar)
    game = service.load() if place.exists() and not force else None
    backup = None
    if game is None or players or rules or settings or (seed, rounds) != (None, None):
        opening = set_up(ruleset_of(rules, settings, rounds), players or [SOLO_PLAYER], seed)
    elif game.over:
        opening = new_game(game.ruleset, game.setup.seats)
    else:
        opening = game
    if game is None or game.over or not _is_same_game(game, opening, seed):
        game, backup = service.start(opening, force)
    news = where_it_is(place, backup)
    if sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb":
        _play_by_keys(service, game, file, news)
    else:
        print_board(game, file, news=news, suggest=False)
        _play_by_lines(service, game)


def _is_same_game(game: Game, asked: Game, seed: int | None) -> bool:
    """The command that started a game also resumes it."""
    ours, theirs = game.setup, asked.setup
    same_table = (ours.seats, ours.ruleset.rules) == (theirs.seats, theirs.ruleset.rules)
    return same_table and seed in (None, ours.seed)


def _play_by_keys(service: GameService, game: Game, file: str | None, news: str) -> None:
    from yakcli.tui.play import play_by_keys

    with ending_cleanly():
        game, wants_review = play_by_keys(service, game, "" if game.last else news)
    print_board(game, file, news=news, suggest=not wants_review)
    if wants_review:
        from yakcli.analysis.review import review_game
        from yakcli.views.review import review_text
        from yakcli.views.text import print_blocks

        with progress_bar() as progress:
            players = review_game(game, progress)
        print()
        print_blocks(review_text(players, most=5))


def _play_by_lines(service: GameService, game: Game) -> None:
    code = 0
    lines = read_lines(cast(BufferedIOBase, sys.stdin.buffer), sys.stdout.flush)
    for number, line in enumerate(() if game.over else lines, 1):
        if line.strip() in ("q", "quit"):
            break
        if not line.strip() or line.startswith("#"):
            continue
        try:
            change = _obey(service, line.strip())
        except (BadInput, IllegalMove) as error:
            complain(f"line {number}: {error}")
            code = error.exit_code
            continue
        print()
        print_board(change.after, None, None if change.undone else change.before, suggest=False)
        if change.after.over:
            break
    raise typer.Exit(code)


def _obey(service: GameService, line: str) -> Change:
    if line == TOO_LONG:
        raise BadInput(TOO_LONG_MESSAGE)
    if found := re.fullmatch(r"(undo|redo)(?:\s+([0-9]{1,9}))?", line):
        return (service.undo if found[1] == "undo" else service.redo)(int(found[2] or 1))
    return service.play(parse_request(line))
