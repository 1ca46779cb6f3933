"""Running the full-screen modes, and what is printed after them. Only this imports Textual."""

import os
from collections.abc import Callable

import typer

from yakcli.cli import EXIT_BUG
from yakcli.cli.current_game import describe_location, print_history_news, service_for
from yakcli.cli.output import print_board, warn
from yakcli.engine.store import GameFile
from yakcli.lessons.play import Start
from yakcli.lessons.practice import Practice
from yakcli.lessons.replay import Replay
from yakcli.lessons.tutor import Tutor
from yakcli.service import GameService
from yakcli.tui import app
from yakcli.tui.play import PlayScreen
from yakcli.tui.screen import BaseScreen
from yakcli.views.terminal import open_console, render_options


def _run(first: Callable[[], BaseScreen], animates: bool = True) -> app.YakApp:
    animates = animates and os.environ.get("YAK_ANIMATION", "").lower() != "off"
    yak = app.YakApp(first, render_options(open_console()), animates)
    if not app.run(yak):
        raise typer.Exit(EXIT_BUG)
    return yak


def play(
    place: GameFile,
    file: str | None,
    tutor: Tutor,
    begin: Callable[..., Start],
    *,
    is_pad: bool = False,
    asks_first: bool = False,
    animates: bool = True,
) -> None:
    """Play the game in a file until the player quits. `file` is the -f option, as it was typed.

    `begin` takes a service, and resumes or starts the game. With `asks_first`, it also takes the
    start screen's choices, as keywords.
    """
    warnings: list[str] = []  # These are printed on leaving, since the screen would erase them.
    service = service_for(place, warnings.append)
    started: list[tuple[PlayScreen, str]] = []

    def screen_for(start: Start, is_pad: bool) -> PlayScreen:
        screen = PlayScreen(service, service.load(), tutor, is_pad or start.is_pad)
        location = describe_location(place, start.backup)
        screen.say("" if start.game.last else location)
        screen.warn(start.warnings)
        started.append((screen, location))
        return screen

    if asks_first:
        _run(lambda: _start_screen(service, begin, screen_for, is_pad), animates)
    else:
        start = begin(service)
        _run(lambda: screen_for(start, is_pad), animates)
    for screen, location in started:
        print_board(screen.game, file, news=location)
        print_history_news(screen.news)
        warnings += [shown.text(file) for shown in screen.warnings]
    for warning in dict.fromkeys(warnings):
        warn(warning)


def _start_screen(
    service: GameService,
    begin: Callable[..., Start],
    screen_for: Callable[[Start, bool], PlayScreen],
    is_pad: bool,
) -> BaseScreen:
    from yakcli.tui.start import Choices, StartScreen

    def start(chosen: Choices) -> PlayScreen:
        service.show_progress = screen.yak.show_progress
        options = {"players": chosen.players, "rules": chosen.rules, "settings": chosen.settings}
        return screen_for(begin(service, **options), chosen.is_pad)

    screen = StartScreen(start, is_pad)
    return screen


def replay(cursor: Replay) -> None:
    """Show a replay, and then play on from it if the player asks to."""
    from yakcli.tui.lessons import ReplayScreen

    screen = ReplayScreen(cursor)
    _run(lambda: screen)
    if path := screen.new_file:
        play(GameFile(path, warn), path, cursor.tutor, lambda service: Start(service.load(), False))


def practice(session: Practice) -> None:
    from yakcli.tui.lessons import PracticeScreen

    _run(lambda: PracticeScreen(session))
