"""The command `yak replay`."""

import os
import sys
from contextlib import suppress
from typing import Annotated

import typer
from rich.text import Text
from typer import Option

from yakcli.analysis.goals import parse_goal, require_rivals
from yakcli.cli.dialogue import has_keys, obey_lines
from yakcli.cli.find_game import find_game
from yakcli.cli.notices import name_the_file
from yakcli.cli.options import File, GoalOption
from yakcli.cli.output import progress_bar, warn
from yakcli.cli.playing import play_by_keys
from yakcli.cli.signals import ending_cleanly
from yakcli.core.errors import BadInput
from yakcli.core.moves import typed_points
from yakcli.core.text import pastable, quoted
from yakcli.engine.game import Game
from yakcli.engine.log import branch
from yakcli.engine.store import GameFile, GamePipe
from yakcli.service import GameService
from yakcli.tui.replay import Replay, ReplayScreen
from yakcli.tui.tutor import Tutor
from yakcli.views.board import board
from yakcli.views.terminal import open_console, print_lines, render_options

_LINES = "next [N], back [N], mistake, go N, start, end, play FILE or quit"


def replay(
    at: Annotated[
        int | None, Option(metavar="N", help="Start before this move of the log.")
    ] = None,
    out: Annotated[
        str | None, Option(metavar="FILE", help="Only save that point in a new file, to play on.")
    ] = None,
    goal: GoalOption = None,
    file: File = None,
) -> None:
    """Step through a game, with each move's grade.

    Arrows step back and forth, m jumps to the next mistake and b to the last one, and p plays on
    from that point in a new file. The game itself never changes.

    Without a terminal it reads a line at a time: next [N], back [N], mistake, go N, start, end or
    play FILE. A game that is piped in leaves no lines to read, so then every move is printed, or
    just that of --at.

    Examples:
        yak replay
        yak history show 3 | yak replay --goal win
        yak replay --at 17 --out again.json
    """
    place = find_game(file, sys.stdin)
    name_the_file(place)
    game, tutor = place.load(), Tutor(parse_goal(goal))
    require_rivals(tutor.goal, len(game.names))
    frames = Replay(game, tutor)
    frames.go_to(1 if at is None else at)
    if out is not None:
        _save_and_say(frames.shown, out)
        return
    tutor.evaluator(game)
    if isinstance(place, GamePipe) and sys.stdout.isatty():
        _take_keys_from_the_terminal()
    if has_keys():
        _by_keys(frames, tutor)
        return
    _print(frames)
    if isinstance(place, GameFile):
        raise typer.Exit(obey_lines(lambda line: _obey(frames, line)))
    while at is None and not frames.is_at_end:
        _obey(frames, "next")


def _take_keys_from_the_terminal() -> None:
    with suppress(OSError):
        os.dup2(os.open("/dev/tty", os.O_RDONLY), sys.stdin.fileno())


def _by_keys(frames: Replay, tutor: Tutor) -> None:
    from yakcli.tui.keyboard import run

    screen = ReplayScreen(frames, _save)
    with ending_cleanly():
        run(screen)
    if screen.new_file:
        place = GameFile(screen.new_file, warn)
        play_by_keys(place, screen.new_file, f"The game is in {place.name}.", tutor, is_pad=False)


def _obey(frames: Replay, line: str) -> bool:
    verb, _, rest = line.partition(" ")
    number = typed_points(rest.strip() or "1") or None
    if verb == "play" and rest:
        _save_and_say(frames.shown, rest.strip())
        return True
    if verb in ("next", "n", "back", "b") and number is not None:
        frames.step(number if verb[0] == "n" else -number)
    elif verb == "go" and rest and number is not None:
        frames.go_to(number)
    elif line in ("start", "end"):
        frames.step(sys.maxsize if line == "end" else -sys.maxsize)
    elif line in ("mistake", "m"):
        frames.find_mistake(1)
    else:
        raise BadInput(f"{quoted(line)} means nothing in a replay", f"give {_LINES}")
    print()
    _print(frames)
    return True


def _print(frames: Replay) -> None:
    console = open_console()
    render = frames.render(render_options(console))
    print_lines(console, [*board(frames.drawn, render), Text(), *frames.commentary(render)])


def _save(game: Game, path: str) -> None:
    game.require_in_progress()
    if path in ("", "-") or os.path.lexists(path):
        raise BadInput(f"{quoted(path)} is not free", "name a new file to play on in")
    GameService(GameFile(path, warn), progress_bar).start(branch(game))


def _save_and_say(game: Game, path: str) -> None:
    _save(game, path)
    print(f"Saved. To play on: yak play -f {pastable(path)}")
