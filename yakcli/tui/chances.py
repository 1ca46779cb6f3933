"""The chances to win are worked out in the background, so that no key waits for them."""

from contextlib import suppress
from queue import SimpleQueue
from threading import Thread

from yakcli.analysis.coach import WinChances
from yakcli.analysis.hints import win_chances
from yakcli.analysis.jobs import limited_to
from yakcli.analysis.progress import silent
from yakcli.engine.game import Game


class BackgroundChances:
    def __init__(self) -> None:
        self._asked: Game | None = None
        self._queue: SimpleQueue[Game] = SimpleQueue()
        self._answer: tuple[Game, WinChances | None] | None = None
        self._has_news = False

    def take_news(self) -> bool:
        """Tell whether an answer has come since this was last asked."""
        had_news = self._has_news
        if had_news:
            self._has_news = False
        return had_news

    def of(self, game: Game) -> WinChances | None:
        """Return the game's chances if they are ready, and otherwise ask for them."""
        if self._asked is None:
            Thread(target=self._work, daemon=True).start()
        if game is not self._asked:
            self._asked = game
            self._queue.put(game)
        answer = self._answer
        return answer[1] if answer and answer[0] is game else None

    def _work(self) -> None:
        while True:
            game, chances = self._queue.get(), None
            if self._queue.empty():  # Otherwise the player has already moved on.
                # Whatever goes wrong here, the game goes on, and yak odds says what it is.
                with suppress(Exception), limited_to(1):
                    chances = win_chances(game.ruleset, game.position, silent)
                self._answer, self._has_news = (game, chances), True
