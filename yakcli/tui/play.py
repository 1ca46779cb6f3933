"""The loop of one-key play draws the screen, and hands each key to the session."""

from yakcli.engine.game import Game
from yakcli.service import GameService
from yakcli.tui.chances import BackgroundChances
from yakcli.tui.keyboard import Keyboard
from yakcli.tui.session import Session
from yakcli.views.terminal import open_console, render_options


def play_by_keys(service: GameService, game: Game, greeting: str) -> tuple[Game, bool]:
    """Return the game as the player left it, and whether they asked for its review."""
    chances = BackgroundChances()
    console, session, key = open_console(), Session(service, game, greeting, chances), ""
    with Keyboard(console) as keyboard:
        keyboard.draw(session.lines(render_options(console), console.height))
        for key in keyboard.presses(chances.take_news):
            if key == "q" or (key == "r" and session.game.over):
                break
            session.press(key)
            keyboard.draw(session.lines(render_options(console), console.height))
    return session.game, key == "r" and session.game.over
