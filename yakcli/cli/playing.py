"""The command that plays a whole game."""

import os
import re
import sys
from functools import partial
from io import BufferedIOBase
from typing import cast

import typer

from yakcli.cli.changing import change_game, let_bots_move, prepare_bots
from yakcli.cli.notices import find_game
from yakcli.cli.options import File, RulesName, Seed, SetOption
from yakcli.cli.output import complain, print_board
from yakcli.cli.signals import ending_cleanly
from yakcli.cli.starting import Force, Players, Rounds, announce, set_up
from yakcli.core.errors import BadInput, IllegalMove
from yakcli.core.move_request import parse_request
from yakcli.engine import store
from yakcli.engine.game import Game, new_game
from yakcli.rollfiles.lines import TOO_LONG, TOO_LONG_MESSAGE, read_lines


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
    game = place.load() if os.path.exists(place.path) and not force else None
    backup = None
    if game is None or players or rules or settings or (seed, rounds) != (None, None):
        opening = set_up(players, rules, settings, seed, rounds)
    elif game.over:
        opening = new_game(game.ruleset, game.setup.seats)
    else:
        opening = game
    if game is None or game.over or not _is_same_game(game, opening, seed):
        prepare_bots(opening)
        game = let_bots_move(opening)
        backup = place.create(game, force)
    news = announce(place, backup)
    if sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb":
        _play_by_keys(place, game, file, news)
    else:
        print_board(game, file, news=news, suggest=False)
        _play_by_lines(place, game)


def _is_same_game(game: Game, asked: Game, seed: int | None) -> bool:
    """So that the command that started a game also resumes it."""
    ours, theirs = game.setup, asked.setup
    same_table = (ours.seats, ours.ruleset.rules) == (theirs.seats, theirs.ruleset.rules)
    return same_table and seed in (None, ours.seed)


def _play_by_keys(place: store.GameFile, game: Game, file: str | None, news: str) -> None:
    from yakcli.tui.keyboard import Keyboard
    from yakcli.tui.session import Session
    from yakcli.views.terminal import open_console, render_options

    console, session, key = open_console(), Session(place, game, "" if game.last else news), ""
    with ending_cleanly(), Keyboard(console) as keyboard:
        keyboard.draw(session.lines(render_options(console), console.height))
        for key in keyboard.presses():
            if key == "q" or (key == "r" and session.game.over):
                break
            session.press(key)
            keyboard.draw(session.lines(render_options(console), console.height))
    print_board(session.game, file, news=news, suggest=key != "r")
    if key == "r":
        from yakcli.analysis.review import review
        from yakcli.views.progress import progress_bar
        from yakcli.views.review import review_text
        from yakcli.views.text import print_blocks

        with progress_bar() as progress:
            players = review(session.game, progress)
        print()
        print_blocks(review_text(players, most=5))


def _play_by_lines(place: store.GameFile, game: Game) -> None:
    code = 0
    lines = read_lines(cast(BufferedIOBase, sys.stdin.buffer), sys.stdout.flush)
    for number, line in enumerate(() if game.over else lines, 1):
        if line.strip() in ("q", "quit"):
            break
        if not line.strip() or line.startswith("#"):
            continue
        try:
            before, game = change_game(place, partial(_obey, line.strip()))
        except (BadInput, IllegalMove) as error:
            complain(f"line {number}: {error}")
            code = error.exit_code
            continue
        print()
        print_board(game, None, None if line.split()[0] == "undo" else before, suggest=False)
        if game.over:
            break
    raise typer.Exit(code)


def _obey(line: str, game: Game) -> Game:
    if line == TOO_LONG:
        raise BadInput(TOO_LONG_MESSAGE)
    if found := re.fullmatch(r"(undo|redo)(?:\s+([0-9]{1,9}))?", line):
        return (game.undo if found[1] == "undo" else game.redo)(int(found[2] or 1))
    return game.play(parse_request(line))
